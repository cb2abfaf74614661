import sys
import time

from srllib.core.parallel import run_tasks


def test_a_replaced_worker_loses_nothing_and_goes_unremarked(recwarn):
    def grow(task):
        if task == 8:
            # loky replaces a worker that has grown by 300 MB, and checks once a second.
            sys.kept = b"x" * 400_000_000
            time.sleep(1.1)
        time.sleep(0.1)
        return task

    assert list(run_tasks(grow, range(40), jobs=2)) == list(range(40))
    assert not [warning for warning in recwarn if warning.category is UserWarning]
