# Freezes Python and the libraries, for any system. freezing.py writes the request and runs this.
# dam_gui is added afterwards as plain files, so that this is seldom run again.
import json
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.compat import PY3_BASE_MODULES
from PyInstaller.utils.hooks import collect_submodules

request = json.loads((Path(DISTPATH) / "request.json").read_text())
here = Path(SPECPATH)
imported_from_c = ["numba._devicearray", "numba.mviewbuf", *collect_submodules("chardet")]
imported_from_c += ["scipy.linalg.cython_blas", "scipy.linalg.cython_lapack"]
analysis = Analysis(
    [str(here / "launch_gui.py"), str(here / "launch_cli.py")],
    hiddenimports=request["imports"] + imported_from_c,
    # It opens docx/parts/../templates, which on Linux needs the folder of its modules.
    module_collection_mode={"docx.parts": "pyz+py"},
    excludes=[
        *("dam_gui", "ssl", "_ssl", "PySide6.QtNetwork"),
        *("PyInstaller", "setuptools", "pkg_resources", "distutils", "pip"),
        *("tkinter", "curses", "readline", "pydoc_data", "pytest"),
        *("numba.cuda", "numba.tests", "pandas.plotting._matplotlib", "pandas.io.formats.style"),
        *("PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtUiTools", "PySide6.QtSql"),
    ],
)


def wanted(entry):
    path = Path(entry[0])
    # Windows 10 has the universal C runtime, and would ignore a copy.
    if path.name.lower().startswith(("api-ms-win-", "ucrtbase")):
        return False
    if path.parts[:2] == ("qtawesome", "fonts"):
        return path.name.startswith("materialdesignicons6")
    if path.parts[:2] == ("sklearn", "datasets") or "tests" in path.parts:
        return False
    return path.suffix not in (".pyx", ".pxd", ".pxi", ".pyi", ".tp", ".lib", ".h", ".cpp", ".c")


def version_resource(name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, request["version"].split(".")), 0)
    texts = {
        "ProductName": "Dam Workbench",
        "FileDescription": "Dam Workbench",
        "ProductVersion": request["version"],
        "FileVersion": request["version"],
        "OriginalFilename": f"{name}.exe",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language]
    )


def program(name, launcher, console):
    scripts = [s for s in analysis.scripts if s[0] == launcher or not s[0].startswith("launch_")]
    looks = {}
    if sys.platform == "win32":
        looks = {"icon": request["icon"], "version": version_resource(name)}
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, **looks)


archive = PYZ(analysis.pure)
binaries = list(filter(wanted, analysis.binaries))
COLLECT(
    program("dam-gui", "launch_gui", console=False),
    program("dam-cli", "launch_cli", console=True),
    binaries,
    list(filter(wanted, analysis.datas)),
    name="program",
)
elsewhere = [name for name in sys.stdlib_module_names if not find_spec(name)]
frozen = {
    # Importing one of these is no reason to freeze again.
    "modules": [
        *(name for name, _, _ in analysis.pure),
        *(*request["imports"], *PY3_BASE_MODULES, *sys.builtin_module_names, *elsewhere),
    ],
    "binaries": [source for _, source, kind in binaries if kind == "BINARY"],
}
(Path(DISTPATH) / "frozen.json").write_text(json.dumps(frozen))
