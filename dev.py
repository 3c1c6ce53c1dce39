"""Sets up a fresh checkout, then runs the window, the tests, or the checks of source or wheel.

python dev.py run [PROJECT]
python dev.py test [PYTEST ARGUMENTS]
python dev.py lint
python dev.py wheel [--git]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# What Qt's wheels expect of a Linux system, and fonts for English and Chinese.
DEBIAN_PACKAGES = [
    "fonts-dejavu-core",
    "fonts-liberation",
    "fonts-wqy-microhei",
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libgl1",
    "libglib2.0-bin",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-xkb1",
    "libxkbcommon-x11-0",
]


def run(*command: str | Path) -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(code)


def install_system_packages() -> None:
    if not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "--show", "--showformat=${Package}:${db:Status-Status} "]
    installed = subprocess.check_output(query, text=True).split()
    if missing := [name for name in DEBIAN_PACKAGES if f"{name}:installed" not in installed]:
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        run(*as_root, "apt-get", "update")
        run(*as_root, "apt-get", "install", "--yes", "--no-install-recommends", *missing)


def install_python_packages(target: str) -> None:
    """Does nothing once done, until pyproject.toml changes."""
    wanted = hashlib.sha256(target.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    done = ENVIRONMENT / f"installed-{wanted[:16]}"
    if not done.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        run(PROGRAMS / "python", "-m", "pip", "install", "--editable", target)
        done.touch()


def main() -> None:
    action, *arguments = sys.argv[1:] or [""]
    if action not in ("run", "test", "lint", "wheel"):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Dam Workbench needs Python 3.11 or newer.")
    install_system_packages()
    install_python_packages("." if action == "run" else ".[dev]")
    if action == "run":
        run(PROGRAMS / "dam-gui", *(Path(name).resolve() for name in arguments))
    elif action == "test":
        run(PROGRAMS / "pytest", "--numprocesses=2", "--dist=loadfile", *arguments)
    elif action == "wheel":
        run(PROGRAMS / "python", "packaging/check_wheel.py", *arguments)
    else:
        run(PROGRAMS / "ruff", "check")
        run(PROGRAMS / "ruff", "format", "--check")
        run(PROGRAMS / "mypy")
        run(PROGRAMS / "lint-imports")
        run(PROGRAMS / "python", "packaging/translations.py", "--check")


if __name__ == "__main__":
    main()
