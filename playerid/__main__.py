"""`python -m playerid`."""

import sys

from playerid.cli import main

sys.exit(main())
