"""Installs the project as a user would, and runs both jobs and the window outside the checkout.

python packaging/check_wheel.py          from a wheel built from the files here
python packaging/check_wheel.py --git    from the last commit, by its git URL
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from steps import ROOT, copy, run

_WINDOW = """
import sys
from PySide6.QtWidgets import QApplication
from dam_gui.ui import manual, style, window, workspace

style.prepare(application := QApplication([]))
shown = window.Window()
shown.help_menu.show_manual("install.md")
assert manual.FOLDER.is_relative_to(sys.prefix), "this is not the installed copy"
assert "self-test" in shown.help_menu.manual.text.toPlainText(), "the manual is missing"
assert not application.windowIcon().pixmap(32).isNull(), "the icon is missing"
for page in workspace.PAGES.values():
    page.load()
"""


def build_wheel(folder: Path) -> Path:
    """From a copy, so that nothing left by an earlier build can stand in for a missing file."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            copy(ROOT / name, folder / "source" / name)
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, folder / "source")
    (wheel,) = folder.glob("*.whl")
    return wheel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true")
    from_git = parser.parse_args().git
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        source = f"git+{ROOT.as_uri()}" if from_git else build_wheel(Path(scratch, "wheel"))
        venv.create("environment", with_pip=True, symlinks=True)
        programs = Path(scratch, "environment", "Scripts" if os.name == "nt" else "bin")
        run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", source)
        run(programs / "dam-cli", "self-test")
        run(programs / "dam-gui", "--help")
        run(programs / "python", "-c", _WINDOW, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
