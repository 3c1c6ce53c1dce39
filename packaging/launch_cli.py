import multiprocessing
import sys

multiprocessing.freeze_support()

from dam_gui.cli import main  # noqa: E402

sys.exit(main())
