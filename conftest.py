"""Settings that the tests and the notebooks under nbval share."""

import os

# nbval compares stderr, and a bar appears only when a step happens to be slow.
os.environ["SRLLIB_PROGRESS"] = "0"
