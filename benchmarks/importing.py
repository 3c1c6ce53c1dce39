"""Times a CSV import against pandas.read_csv plus a bulk SQLite insert of the same file.

Run `python -m benchmarks.importing`. Times are CPU seconds, the best of five.
"""

import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.project import Project, records
from dam_gui.workflows.importing import import_file

ROWS = 1_000_000


def write_files(folder: Path, rows: int) -> dict[str, tuple[str, Path, dict[str, str]]]:
    """By title: the kind, the file, and what pandas must be told to read it."""
    chance = np.random.default_rng(0)

    def walk(start: float = 0) -> np.ndarray:
        return np.round(start + chance.normal(0, 0.05, rows).cumsum(), 3)

    minutes = pd.date_range("2010-01-01", periods=rows, freq="5min")
    fixes = pd.date_range("2024-05-01", periods=rows, freq="200ms")
    long = {"point": [f"P{n % 50}" for n in range(rows)], "date": minutes[np.arange(rows) // 50]}
    track = {"time": fixes, "x": walk(5e5), "y": walk(3e6), "z": walk(800)}
    gappy = np.where(chance.random(rows) < 0.01, "/", walk().astype(str))
    tables = {
        "one point": ("readings", {"date": minutes, "P1": walk()}),
        "eight points, wide": ("readings", {"date": minutes} | {f"P{n}": walk() for n in range(8)}),
        "with / for no reading": ("readings", {"date": minutes, "P1": gappy}),
        "fifty points, long": ("readings", long | {"value": walk()}),
        "day first, decimal commas": ("environment", {"date": minutes, "level": walk(200)}),
        "roller log": (
            "roller",
            track | {"vibration": np.arange(rows) // 500 % 2, "machine": "R1"},
        ),
    }
    files = {}
    for number, (title, (kind, columns)) in enumerate(tables.items()):
        path, foreign = folder / f"{rows}-{number}.csv", title.startswith("day")
        style = {"sep": ";", "decimal": ","} if foreign else {}
        spelling = "%d/%m/%Y %H:%M" if foreign else None
        pd.DataFrame(columns).to_csv(path, index=False, date_format=spelling, **style)
        files[title] = kind, path, style
    return files


def best(*works: Callable[[], object]) -> list[float]:
    """Taken in turns, so that a busy spell on the machine falls on all alike."""
    times = np.zeros((5, len(works)))
    for turn, number in np.ndindex(times.shape):
        start = time.process_time()
        works[number]()
        times[turn, number] = time.process_time() - start
    return list(times.min(0))


def plain_import(path: Path, style: dict[str, str]) -> None:
    """Leaves dates as text, which is the quickest that pandas can do."""
    frame, target = pd.read_csv(path, **style), path.with_suffix(".db")
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(target)) as db, db:
        db.execute(f"CREATE TABLE data ({', '.join(frame.columns)})")
        rows = zip(*(frame[name].tolist() for name in frame.columns), strict=True)
        db.executemany(f"INSERT INTO data VALUES ({', '.join('?' * frame.shape[1])})", rows)


def our_import(kind: str, path: Path) -> None:
    (target := path.with_suffix(".damproj")).unlink(missing_ok=True)
    import_file(Project.create(target), kind, path)


def load(kind: str, path: Path) -> None:
    with Project.open(path.with_suffix(".damproj")).read() as db:
        records.load(db, kind)


def main() -> None:
    print(f"{'file':26} {'ours':>6} {'plain':>6} {'ratio':>6} {'growth':>6} {'load':>6}")
    with tempfile.TemporaryDirectory() as folder:
        tenths = write_files(Path(folder), ROWS // 10)
        for title, (kind, path, style) in write_files(Path(folder), ROWS).items():
            ours, plain, tenth, loading = best(
                partial(our_import, kind, path),
                partial(plain_import, path, style),
                partial(our_import, kind, tenths[title][1]),
                partial(load, kind, path),
            )
            figures = (ours, plain, ours / plain, ours / tenth, loading)
            print(f"{title:26}", *(f"{figure:6.2f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
