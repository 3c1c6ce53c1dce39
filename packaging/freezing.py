"""The runtime: the two programs, Python and the libraries, without dam_gui itself."""

import ast
import json
from pathlib import Path, PureWindowsPath

from steps import PACKAGING, ROOT, cached, copy, remove
from toolchain import Toolchain

_RECIPE = ("runtime.spec", "launch_gui.py", "launch_cli.py")
_VC_RUNTIME = ("msvcp140*.dll", "vcruntime140*.dll", "vcomp140.dll", "concrt140.dll")


def freeze(tools: Toolchain, version: str, icon: Path) -> Path:
    """Kept until a pin or the spec changes, or the source imports a module that it lacks."""
    imports = imported_modules(ROOT / "dam_gui", tools.libraries)
    folder = tools.work / "runtime"
    record = folder / "frozen.json"
    if record.exists() and (new := imports - set(json.loads(record.read_text())["modules"])):
        print("Newly imported:", *sorted(new))
        remove(folder)

    def make(folder: Path) -> None:
        folder.mkdir()
        request = {"imports": sorted(imports), "version": version, "icon": str(icon)}
        (folder / "request.json").write_text(json.dumps(request))
        places = ("--distpath", folder, "--workpath", folder / "analysis")
        tools.python("-m", "PyInstaller", "--log-level=WARN", *places, PACKAGING / "runtime.spec")

    return cached(folder, make, tools.stamp, version, icon, *(PACKAGING / n for n in _RECIPE))


def imported_modules(package: Path, libraries: Path) -> set[str]:
    """Every module from outside the package that it imports anywhere."""
    names: set[str] = set()
    for file in package.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                members = [f"{node.module}.{alias.name}" for alias in node.names]
                names.update([node.module, *(m for m in members if _is_module(m, libraries))])
    return {name for name in names if name.partition(".")[0] != package.name}


def _is_module(name: str, libraries: Path) -> bool:
    path = libraries.joinpath(*name.split("."))
    return path.is_dir() or any(path.parent.glob(f"{path.name}.*"))


def compile_sources(tools: Toolchain, folder: Path) -> None:
    """Unchecked, because installing changes the files' times and an upgrade replaces them all."""
    # The part of each path that is stripped must be written with the system's own separator.
    own = (PureWindowsPath if tools.work.name == "windows" else Path)(folder)
    options = ("-q", "-f", "--invalidation-mode=unchecked-hash", "-s", own.parent)
    tools.python("-m", "compileall", *options, own)


def add_vc_runtime(python: Path, internal: Path) -> None:
    """Windows loads one DLL of a name, so every library's copy is replaced by the newest."""
    newest = {file.name: file for pattern in _VC_RUNTIME for file in python.glob(pattern)}
    copies = [file for file in internal.rglob("*.[dD][lL][lL]") if file.name.lower() in newest]
    for file in copies:
        file.unlink()
        if file.parent != internal:
            copy(newest[file.name.lower()], file)
    for name, file in newest.items():
        copy(file, internal / name)
