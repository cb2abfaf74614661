"""Sides for the benchmarks' timer. Its new processes must be able to import them."""

import time

from srlbook.benchmarks.timing import Work


def growing():
    held = []

    def run():
        held.append(b"x" * 350_000_000 if not held else b"")
        time.sleep(1.1)  # loky looks at a worker's memory once a second
        return len(held)

    return Work(run, factor=2)


def idle():
    return Work(int)
