"""Builds the Windows setup file (on Windows, or on Linux under Wine) or the Linux bundle.

python packaging/build.py windows
python packaging/build.py linux
"""

import argparse
import os
import re
import shutil
from pathlib import Path

from freezing import add_vc_runtime, compile_sources, freeze
from notices import all_notices
from steps import PACKAGING, PINS, ROOT, cached, conda, copy, digest, remove, require, run, timed
from toolchain import Toolchain, for_linux, for_windows

_ASSETS = PACKAGING / "assets.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=["windows", "linux"])
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "installers", help="caches")
    parser.add_argument("--output", type=Path, default=ROOT / "dist")
    parser.add_argument("--quick", action="store_true", help="a larger file, for trials")
    options = parser.parse_args()
    windows, work, output = options.system == "windows", options.work.resolve(), options.output
    require("micromamba", "makensis" if windows else "xz")
    output.mkdir(parents=True, exist_ok=True)
    (version,) = re.findall(r'__version__ = "(.+)"', (ROOT / "dam_gui/__init__.py").read_text())

    with timed("The whole build"):
        tools = (for_windows if windows else for_linux)(work / options.system)
        icons = cached(
            tools.work / "icons",
            lambda folder: tools.python(_ASSETS, "icon", folder),
            _ASSETS,
            ROOT / "resources" / "icon.svg",
        )
        program = stage(tools, freeze(tools, version, icons / "icon.ico"), work)
        with timed("Compressing"):
            pack = pack_windows if windows else pack_linux
            made = pack(program, icons, version, output.resolve(), options.quick)
    print(f"{made}: {made.stat().st_size / 1e6:.1f} MB")


def stage(tools: Toolchain, runtime: Path, work: Path) -> Path:
    """The program's folder as it will be installed."""
    program = tools.work / "stage" / "dam-workbench"
    remove(program.parent)
    shutil.copytree(runtime / "program", program, symlinks=True, copy_function=os.link)
    add_vc_runtime(tools.work / "python", program / "_internal")
    package = program / "_internal" / "dam_gui"
    for source, target in {"dam_gui": "", "resources": "resources", "docs": "manual"}.items():
        shutil.copytree(ROOT / source, package / target, ignore=lambda *_: ["__pycache__"])
    sources = sorted(package.rglob("*.py"))
    (package / "resources" / "build.txt").write_text(digest(tools.stamp, *sources))
    compile_sources(tools, package)

    pins = PINS / "fonts.txt"
    source = cached(work / "font-source", lambda to: conda(to, pins.name, "--no-deps"), pins)
    variable = source / "fonts" / "NotoSansCJKsc-VF.ttf"
    fonts = cached(work / "fonts", lambda to: tools.python(_ASSETS, "font", variable, to), pins)
    for file in fonts.glob("*.ttf"):
        copy(file, package / "resources" / "fonts" / file.name)
    licences = all_notices(tools, runtime, source)
    for folder in (program, package / "resources"):
        (folder / "licences.txt").write_text(licences, "utf-8")
    return program


def pack_windows(program: Path, icons: Path, version: str, output: Path, quick: bool) -> Path:
    setup = output / f"dam-workbench-{version}-setup.exe"
    removal = program.parent / "removal.nsh"
    removal.write_text(removal_script(program), "utf-8-sig")
    defined = {"PROGRAM": program, "REMOVAL": removal, "ICON": icons / "icon.ico"}
    switches = [f"-D{name}={value}" for name, value in defined.items()]
    switches += [f"-DVERSION={version}", f"-DSETUP={setup}", *(["-DQUICK"] if quick else [])]
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *switches, PACKAGING / "setup.nsi")
    return setup


def removal_script(program: Path) -> str:
    """Names each file, so that uninstalling cannot take a user's own with it."""
    lines = []
    for path in sorted(program.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(program).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def pack_linux(program: Path, icons: Path, version: str, output: Path, quick: bool) -> Path:
    archive = output / f"dam-workbench-{version}-linux.tar.xz"
    copy(icons / "icon.png", program / "icon.png")
    copy(PACKAGING / "desktop-entry.sh", program / "desktop-entry.sh")
    packer = f"--use-compress-program=xz --threads=0 -{0 if quick else 3}"
    owner = ("--owner=0", "--group=0", "--numeric-owner")
    run("tar", "--create", packer, *owner, "--file", archive, "-C", program.parent, program.name)
    return archive


if __name__ == "__main__":
    main()
