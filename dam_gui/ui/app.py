"""dam-gui. Workers import this module too, so Qt is loaded only inside `main`."""

import argparse
import multiprocessing
import sys
from pathlib import Path

from dam_gui.support.streams import guard_streams


def main() -> int:
    guard_streams()
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="dam-gui", description="Opens Dam Workbench.")
    parser.add_argument("project", nargs="?", type=Path, metavar="PROJECT")
    options = parser.parse_args()

    from PySide6.QtWidgets import QApplication

    from dam_gui.ui.faults import FaultReporter
    from dam_gui.ui.languages import speak_chosen_language
    from dam_gui.ui.style import prepare
    from dam_gui.ui.window import Window

    application = QApplication(sys.argv[:1])
    FaultReporter(application).install()
    prepare(application)
    speak_chosen_language()
    window = Window()
    window.show()
    if options.project:
        window.open_project(options.project)
    return application.exec()


if __name__ == "__main__":
    sys.exit(main())
