"""`python -m tain`."""

import sys

from tain.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
