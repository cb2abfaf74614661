import sys

from srllib.core.plugins import PARTS

sys.exit(PARTS["command"]())
