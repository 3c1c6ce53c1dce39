import sys

from dam_gui.cli import main

sys.exit(main())
