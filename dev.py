"""Sets up a fresh checkout, then runs the window, the tests, or the checks of source or wheel.

python dev.py run [PROJECT]
python dev.py test [PYTEST ARGUMENTS]
python dev.py test-oldest [PYTEST ARGUMENTS]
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
OLDEST_PYTHON = (3, 14)
"""That of the installers."""
STORAGE_TEST_TOOLS = ["hypothesis", "openpyxl", "psutil", "pypdf", "pytest", "pytest-qt"]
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


def stamp(environment: Path, *wanted: str) -> Path:
    """A file that says that `wanted` is installed, until pyproject.toml changes."""
    digest = hashlib.sha256(" ".join(wanted).encode() + (ROOT / "pyproject.toml").read_bytes())
    return environment / f"installed-{digest.hexdigest()[:16]}"


def install_python_packages(target: str) -> None:
    if not (done := stamp(ENVIRONMENT, sys.version, target)).exists():
        # An environment of another Python would keep its interpreter, so it is made anew.
        own = ENVIRONMENT / "python-{}.{}".format(*sys.version_info)
        venv.create(ENVIRONMENT, clear=not own.exists(), with_pip=True, symlinks=os.name != "nt")
        own.touch()
        run(PROGRAMS / "python", "-m", "pip", "install", "--editable", target)
        done.touch()


def oldest_libraries() -> list[str]:
    """Exactly the stated lower bounds."""
    import tomllib  # not before the version of Python has been checked

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [each.replace(">=", "==") for each in project["dependencies"]]


def test_oldest(arguments: list[str]) -> None:
    """Runs the storage tests on the oldest Python and libraries, in an environment of its own."""
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first: it fetches that Python.")
    environment = ROOT / "build" / "python-oldest"
    python = environment / ("python.exe" if os.name == "nt" else "bin/python")
    version = "python={}.{}".format(*OLDEST_PYTHON)
    libraries = [*oldest_libraries(), *STORAGE_TEST_TOOLS]
    if not (done := stamp(environment, version, *libraries)).exists():
        shutil.rmtree(environment, ignore_errors=True)
        create = ("micromamba", "create", "--yes", "--quiet", "--prefix", environment)
        run(*create, "--override-channels", "--channel=conda-forge", version, "pip")
        install = (python, "-m", "pip", "install", "--quiet", "--no-compile")
        run(*install, *libraries)
        run(*install, "--no-deps", "--editable", ".")
        done.touch()
    run(python, "-m", "pytest", *(arguments or ["tests/project"]))


def main() -> None:
    action, *arguments = sys.argv[1:] or [""]
    if action not in ("run", "test", "test-oldest", "lint", "wheel"):
        sys.exit(__doc__)
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Dam Workbench needs Python {}.{} or newer.".format(*OLDEST_PYTHON))
    install_system_packages()
    if action == "test-oldest":
        test_oldest(arguments)
        return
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
