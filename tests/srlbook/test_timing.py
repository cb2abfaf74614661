from benchmark_sides import growing, idle
from srlbook.benchmarks.timing import measure


def test_a_side_keeps_its_process_however_much_it_grows():
    large, small = measure([growing, idle], repeats=2, seconds=0)
    assert large.answer == len(large.seconds) == len(small.seconds) == 2
    assert sum(large.seconds) == 2 * large.spent
    assert large.megabytes > small.megabytes + 300
