"""The Python that gets frozen, with the pinned libraries and nothing else."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from steps import PINS, cached, conda, digest, remove, run
from wine import Wine

_PYTHON = "3.14"
# Qt's plug-ins bring in the libraries that they link, so the unused ones go before freezing.
_PLUGINS = (
    "iconengines/*svg*",
    "imageformats/*gif*",
    "imageformats/*ico*",
    "imageformats/*jpeg*",
    "imageformats/*svg*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "platforms/*offscreen*",
    "platforms/*windows*",
    "platforms/*xcb*",
    "platformthemes/*xdgdesktopportal*",
)
_NEVER_LOADED = (
    "PySide6/opengl32sw.dll",
    "numba/np/ufunc/tbbpool*",
    "numba/np/ufunc/omppool*",
    "pyqtgraph/examples",
    "pyqtgraph/opengl",
)
# `platform` does without it, and Wine 8 ends any program that calls it.
_WMI = "DLLs/_wmi.pyd"


@dataclass(frozen=True)
class Toolchain:
    work: Path
    libraries: Path
    python: Callable[..., None]
    """Runs that Python with the given arguments."""
    stamp: str


def for_linux(work: Path) -> Toolchain:
    if sys.platform != "linux":
        sys.exit("The Linux bundle is built on Linux.")
    python = work / "python" / "bin" / "python"
    libraries = work / "python" / "lib" / f"python{_PYTHON}" / "site-packages"

    def make(folder: Path) -> None:
        conda(folder, "linux-python.txt", platform="linux-64")
        remove(libraries)
        _install(libraries, "linux.txt")

    stamp = _stamp("linux.txt", "linux-python.txt")
    cached(work / "python", make, stamp)
    # One library of a name is frozen, and Python's own, such as expat, are newer than Debian's.
    env = {**os.environ, "LD_LIBRARY_PATH": str(work / "python" / "lib")}
    return Toolchain(work, libraries, lambda *given: run(python, *given, env=env), stamp)


def for_windows(work: Path) -> Toolchain:
    home = work / "python"
    python, libraries = home / "python.exe", home / "Lib" / "site-packages"

    def make(folder: Path) -> None:
        conda(folder, "windows-python.txt")
        if os.name != "nt":  # Linux's layout of pip, which would hide Lib from Wine
            remove(folder / "lib")
        remove(libraries)
        remove(folder / _WMI)
        _install(libraries, "windows.txt", "--platform=win_amd64")

    stamp = _stamp("windows.txt", "windows-python.txt")
    cached(home, make, stamp)
    dlls = f"{home};{home / 'Library' / 'bin'}"
    if os.name == "nt":
        # A short PATH, so that no other program's DLL is frozen by mistake.
        env = {**os.environ, "PATH": f"{dlls};{os.environ['SYSTEMROOT']}\\System32"}
        return Toolchain(work, libraries, lambda *given: run(python, *given, env=env), stamp)
    wine = Wine(work / "prefix", {"WINEPATH": dlls})
    cached(wine.prefix, lambda _: wine.create(work), PINS.parent / "wine.py")
    return Toolchain(work, libraries, lambda *given: wine.run(python, *given), stamp)


def _stamp(*pins: str) -> str:
    files = (PINS / name for name in ("shipped.txt", "tools.txt", *pins))
    return digest(*files, *_PLUGINS, *_NEVER_LOADED, _WMI)


def _install(libraries: Path, pins: str, *options: str) -> None:
    install = (sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade")
    wheels = ("--only-binary=:all:", f"--python-version={_PYTHON}", "--no-compile")
    run(*install, *wheels, "--target", libraries, "-r", PINS / pins, *options)
    qt = libraries / "PySide6"
    unused = [path for pattern in _NEVER_LOADED for path in libraries.glob(pattern)]
    unused += [p for p in qt.glob("**/plugins/*/*") if not any(map(p.match, _PLUGINS))]
    unused += [p for p in qt.glob("**/translations/*") if p.name != "qtbase_zh_CN.qm"]
    for path in unused:
        remove(path)
