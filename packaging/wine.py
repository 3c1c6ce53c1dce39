"""A Wine prefix that stands in for Windows 10. Nothing in here is shipped."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from steps import PINS, cached, conda, copy, require, run

# Without these, Wine would hide a missing VC++ runtime behind its own.
_BUNDLED_ONLY = ("msvcp140", "msvcp140_1", "msvcp140_2", "msvcp140_atomic_wait")
_BUNDLED_ONLY += ("vcruntime140", "vcruntime140_1", "vcomp140", "concrt140")
_OVERRIDES = "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;ucrtbase,mscms=n,b;"
# Qt asks for the screen's colour profile; a function that returns 0 means "there is none".
_NO_PROFILE = "kernel32.IsDebuggerPresent"
_COLOUR_FUNCTIONS = (
    "CloseColorProfile",
    "GetColorProfileFromHandle",
    "OpenColorProfileW",
    "WcsCreateIccProfile",
)


@dataclass
class Wine:
    prefix: Path
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def environment(self) -> dict[str, str]:
        return {
            **{name: value for name, value in os.environ.items() if "PYTHON" not in name},
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{_OVERRIDES}{','.join(_BUNDLED_ONLY)}=n",
            "KMP_AFFINITY": "disabled",  # or the torch of release 0.1.0 fails under Wine
            "LC_ALL": "C.UTF-8",
            **self.variables,
        }

    def call(self, *command: str | Path) -> int:
        """Python does not start under Wine unless its output is a pipe."""
        streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        with subprocess.Popen(
            ["wine", *command], env=self.environment, stdout=subprocess.PIPE, **streams
        ) as process:
            for line in process.stdout or ():
                print(line.decode(errors="replace").rstrip(), flush=True)
        return process.returncode

    def run(self, *command: str | Path) -> None:
        if code := self.call(*command):
            sys.exit(f"{command[0]} failed under Wine with exit code {code}.")

    def wait(self) -> None:
        """Until every program in the prefix has ended."""
        run("wineserver", "--wait", env=self.environment)

    def create(self, work: Path) -> None:
        """`work` is the Windows build's folder, whose Python has Microsoft's C runtime."""
        require("wine", "wineserver", "ld", "objdump")
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        self.wait()
        system = self.prefix / "drive_c" / "windows" / "system32"
        copy(work / "python" / "ucrtbase.dll", system / "ucrtbase.dll")
        _forward(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
        _forward(system / "mscms.dll", dict.fromkeys(_COLOUR_FUNCTIONS, _NO_PROFILE))
        icu = cached(work / "icu", lambda to: conda(to, "wine.txt", "--no-deps"), PINS / "wine.txt")
        _add_icu(icu / "Library" / "bin", system)


def _add_icu(source: Path, system: Path) -> None:
    """Windows' ICU has the same functions as the library's own, without their version suffix."""
    (common,), (data,) = source.glob("icuuc[0-9]*.dll"), source.glob("icudt[0-9]*.dll")
    for file in (common, data):
        copy(file, system / file.name)
    version = common.stem.removeprefix("icuuc")
    table = subprocess.check_output(["objdump", "-p", common], text=True)
    names = re.findall(rf"\s(ucnv_\w+)_{version}$", table, re.MULTILINE | re.IGNORECASE)
    _forward(system / "icuuc.dll", {name: f"{common.stem}.{name}_{version}" for name in names})


def _forward(library: Path, exports: dict[str, str]) -> None:
    """Links a DLL that holds no code, and only passes each call on."""
    definition = library.with_suffix(".def")
    lines = [f"{name} = {target}" for name, target in exports.items()]
    definition.write_text("\n".join([f"LIBRARY {library.name}", "EXPORTS", *lines, ""]))
    library.unlink(missing_ok=True)
    run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, definition)
    definition.unlink()
