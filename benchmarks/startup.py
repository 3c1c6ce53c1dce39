"""Seconds until the window appears, against a bare PySide6 and pyqtgraph program.

xvfb-run -a python benchmarks/startup.py                 this Python's dam-gui
xvfb-run -a python benchmarks/startup.py linux|windows   the bundle that packaging/ last built

The bare program is frozen by the same Python and PyInstaller as the bundle. The clock stops when
the X server shows the window (`xev`, from x11-utils); the first start of each is not counted.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "packaging"))

from toolchain import for_linux, for_windows  # noqa: E402
from wine import Wine  # noqa: E402

BARE = """
from PySide6.QtWidgets import QApplication
import pyqtgraph

application = QApplication([])
window = pyqtgraph.PlotWidget()
window.plot([1, 3, 2])
window.resize(1300, 700)
window.show()
application.exec()
"""


def seconds_to_window(command: list[str | Path], environment: dict[str, str]) -> float:
    watch = ["stdbuf", "-oL", "xev", "-root", "-event", "substructure"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(watch, stdout=subprocess.PIPE, text=True) as events:
        time.sleep(0.5)
        began = time.perf_counter()
        with subprocess.Popen(command, env=environment, **quiet) as program:
            lines = events.stdout or iter(())
            for line in lines:
                seconds = time.perf_counter() - began
                if line.startswith("MapNotify") and _is_large(next(lines)):
                    break
            program.kill()
        events.kill()
    return seconds


def _is_large(event: str) -> bool:
    """Under Wine, a short-lived window comes before the main one."""
    window = event.split("window ")[1].split(",")[0]
    shown = subprocess.run(["xwininfo", "-id", window], capture_output=True, text=True)
    return shown.returncode == 0 and int(shown.stdout.split("Width:")[1].split()[0]) > 1200


def programs(system: str | None, work: Path, bare: Path) -> dict[str, list[str | Path]]:
    if system is None:
        return {"bare": [sys.executable, bare], "ours": [Path(sys.executable).with_name("dam-gui")]}
    tools = (for_windows if system == "windows" else for_linux)(work / system)
    launcher, ending = (["wine"], ".exe") if system == "windows" else ([], "")
    frozen = tools.work / "bare" / "bare" / f"bare{ending}"
    if not frozen.exists():
        places = ("--distpath", frozen.parents[1], "--workpath", bare.parent)
        unused = (f"--exclude-module={name}" for name in ("numba", "scipy", "pandas"))
        tools.python("-m", "PyInstaller", "-w", *places, "--specpath", bare.parent, *unused, bare)
    ours = tools.work / "stage" / "dam-workbench" / f"dam-gui{ending}"
    return {"bare": [*launcher, frozen], "ours": [*launcher, ours]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", nargs="?", choices=["linux", "windows"])
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "installers")
    parser.add_argument("--starts", type=int, default=7)
    options = parser.parse_args()
    work, environment = options.work.resolve(), dict(os.environ)
    with tempfile.TemporaryDirectory() as scratch:
        (bare := Path(scratch, "bare.py")).write_text(BARE)
        commands = programs(options.system, work, bare)
        if options.system == "windows":
            environment = Wine(work / "windows" / "prefix").environment
            # Or each start would include Wine's own.
            subprocess.call(["wineserver", "--persistent=15"], env=environment)
        runs = {
            "bare": (commands["bare"], environment),
            "English": (commands["ours"], environment | {"DAM_LANGUAGE": "en"}),
            "Chinese": (commands["ours"], environment | {"DAM_LANGUAGE": "zh"}),
        }
        # An X server resets when its last client leaves, and refuses the next meanwhile.
        watcher = subprocess.Popen(["xev", "-root"], stdout=subprocess.DEVNULL)
        rounds = [[seconds_to_window(*r) for r in runs.values()] for _ in range(options.starts + 1)]
        watcher.kill()
    medians = [statistics.median(column) for column in zip(*rounds[1:], strict=True)]
    for name, seconds in zip(runs, medians, strict=True):
        print(f"{name:8} {seconds:5.2f} s  {seconds / medians[0]:4.2f} x")


if __name__ == "__main__":
    main()
