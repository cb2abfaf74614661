"""Settings that the tests and the notebooks under nbval share."""

import os
import sys

# nbval compares stderr, and a bar appears only when a step happens to be slow.
os.environ["SRLLIB_PROGRESS"] = "0"


def pytest_addoption(parser):
    parser.addoption("--papers-only", action="store_true", help="block srlextras and srlbook")


def pytest_configure(config):
    if config.getoption("--papers-only"):
        sys.modules.update(srlextras=None, srlbook=None)
