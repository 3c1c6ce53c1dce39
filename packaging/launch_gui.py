import sys

from dam_gui.ui.app import main

sys.exit(main())
