import sys

from srllib.cli import main

sys.exit(main())
