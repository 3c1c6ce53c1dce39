"""Times every feature, through the command line and the window: `python -m benchmarks`.

Each size is compared with the one a tenth as large. `--peers` adds the comparisons with other
libraries. Without a display, run it under `xvfb-run -a`.
"""

import argparse
import multiprocessing
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

PEERS = (
    "settlement_speed",
    "paper_speed",
    "compaction_speed",
    "importing",
    "optimizers",
    "startup",
)
# The window's clock cannot tell shorter times apart.
_FINEST = 0.01


def in_new_program(work: Callable[..., Any], *arguments: object) -> Any:
    """So that the window meets every import and every first use, as it does for a user."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def show(title: str, results: dict[str, dict[str, Any]], fields: dict[str, str]) -> None:
    import pandas as pd

    columns, sizes = {}, list(results)
    for field, unit in fields.items():
        for size, found in results.items():
            columns[unit, size] = pd.Series({name: getattr(v, field) for name, v in found.items()})
        if len(sizes) > 1:
            smaller, larger = (columns[unit, size].clip(_FINEST) for size in sizes[-2:])
            columns[unit, "growth"] = larger / smaller
    print(f"\n{title}\n{pd.DataFrame(columns).round(3).to_string()}", flush=True)


def main() -> None:
    from benchmarks import window
    from benchmarks.commands import time_commands
    from benchmarks.sites import SIZES, build_site
    from dam_gui.project import Project

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", action="append", choices=SIZES, help="default: all three")
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    commands, felt = {}, {}
    for name in options.size or SIZES:
        with TemporaryDirectory() as scratch:
            site = build_site(folder := Path(scratch), SIZES[name]).path
            commands[name] = time_commands(folder, SIZES[name])
            empty, full = (
                min(in_new_program(window.opening_seconds, path) for _ in range(3))
                for path in (Project.create(folder / "empty.damproj").path, site)
            )
            print(f"Opening the {name} site: {full:.2f} s, {full / empty:.2f} times an empty one")
            felt[name] = in_new_program(window.time_window, folder)
    show("The command line", commands, {"seconds": "s", "cpu_seconds": "CPU s", "megabytes": "MB"})
    show("The window", felt, {"seconds": "s", "stall": "longest stall, s"})
    print(
        f"Panning a million samples: {in_new_program(window.frames_a_second):.0f} frames a second"
    )
    for module in PEERS if options.peers else ():
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], check=True)


if __name__ == "__main__":
    main()
