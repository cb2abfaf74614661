import time

from srlbook.benchmarks.timing import Work, measure


def growing():
    held = []

    def run():
        held.append(b"x" * 350_000_000 if not held else b"")
        time.sleep(1.1)  # loky looks at a worker's memory once a second
        return len(held)

    return Work(run, factor=2)


def idle():
    return Work(int)


def test_a_side_keeps_its_process_however_much_it_grows():
    large, small = measure([growing, idle], repeats=2, seconds=0)
    assert large.answer == len(large.seconds) == len(small.seconds) == 2
    assert sum(large.seconds) == 2 * large.spent
    assert large.megabytes > small.megabytes + 300
