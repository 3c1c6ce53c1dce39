"""Kills the program at random moments and checks what is left.

Each victim is forked once everything is imported, and so are its workers. So a kill falls in the
work itself, anywhere from its start to its end. It needs a POSIX system.
"""

import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import closing, redirect_stderr, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil

from dam_gui import cli
from dam_gui.presentation.table import Column, Table
from dam_gui.project import Project, backups, fits, records
from dam_gui.project.reports import Subject
from dam_gui.report.spreadsheet import export_table
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.files import replacing
from dam_gui.support.locks import Lock
from dam_gui.support.progress import Step, silent
from dam_gui.workflows import fitting
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.publishing import write_report

Done = Callable[[str], object]
"""Tells the killer that the user has been told "stored"."""

BRIEF = Settings(tune=False, modes=2, epochs=6)
OLD = b"last month's file"
EXPORTS = {"table.csv": b"2999\r\n", "table.xlsx": b"PK\5\6", "report.pdf": b"%%EOF"}
"""Each with what its last bytes hold."""
PROJECT = "site.damproj"
_random = np.random.default_rng(0)
FILES = {
    f"{name}.csv": pd.DataFrame(
        {f"{name}{k}": _random.normal(50, 9, 2000).round(2) for k in range(8)},
        pd.date_range("2010-01-01", periods=2000, name="date"),
    )
    for name in "ABC"
}


def importing(folder: Path, done: Done) -> None:
    """Through the command line, which also backs up; the last file starts a new project."""
    for name, project in zip(FILES, (PROJECT, PROJECT, "new.damproj"), strict=True):
        if cli.main(["import", str(folder / project), "readings", str(folder.parent / name)]):
            raise RuntimeError(name)
        done(name)


def training(folder: Path, done: Done) -> None:
    def note(step: Step) -> None:
        if isinstance(step.detail, fitting.Live) and step.detail.event is None:
            done(step.detail.point)

    fitting.fit_points(Project.open(folder / PROJECT), ["T1", "T2"], None, BRIEF, 0, note)


def exporting(folder: Path, done: Done) -> None:
    for name in ("table.csv", "table.xlsx"):
        export_table(Table([Column("number", range(3000))]), folder / name)
        done(name)
    backups.save_copy(Project.open(folder / PROJECT), folder / "copy.damproj")
    done("copy.damproj")


def reporting(folder: Path, done: Done) -> None:
    write_report(
        Project.open(folder / PROJECT), Subject("settlement", points=("T0",)), folder / "report.pdf"
    )
    done("report.pdf")


JOBS = [importing, exporting] * 2 + [training, importing] * 2 + [training, reporting]


def prepare(scratch: Path) -> None:
    for name, frame in FILES.items():
        frame.to_csv(scratch / name)
    (scratch / "before").mkdir()
    for name in EXPORTS:
        (scratch / "before" / name).write_bytes(OLD)
    project, age = Project.create(scratch / "before" / PROJECT), np.arange(8)
    points = {f"T{k}": 9 * np.log1p(age) + _random.normal(0, 0.1, len(age)) for k in range(3)}
    dates = pd.date_range("2020-01-01", periods=len(age), freq="MS")
    import_frame(project, "readings", pd.DataFrame({"date": dates, **points}), "simulated")
    # Trained here as well, so that the workers inherit what training loads.
    _, taught, _ = fitting.records_to_learn(project, ["T0"], None, np.inf)
    fitting._train(fitting.Task("T0", taught["T0"], (None,), BRIEF, 0), silent)
    fitting.fit_points(project, ["T0"], None, BRIEF)
    project.save_copy(scratch / "warm.damproj")
    cli.main(["import", str(scratch / "warm.damproj"), "readings", str(scratch / "A.csv")])
    import dam_gui.workflows.monitoring_reports  # noqa: F401


def run(job: Callable[[Path, Done], None], folder: Path, seconds: float | None) -> list[str]:
    """What the job had reported as done when it was killed, or when it ended."""
    hear, tell = os.pipe()
    if not (victim := os.fork()):
        try:
            os.setsid()
            with closing(Lock(folder / PROJECT)):  # as a window holds it
                job(folder, lambda name: os.write(tell, f"{name}\n".encode()))
            os._exit(0)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(1)
    os.close(tell)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(victim, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1]) in (0, -signal.SIGKILL)
    deadline = time.monotonic() + 20
    while left := _family(victim):
        assert time.monotonic() < deadline, f"processes left behind: {left}"
        time.sleep(0.02)
    with os.fdopen(hear) as heard:
        return heard.read().split()


def _family(session: int) -> list[int]:
    found = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == session and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                found.append(pid)
    return found


def rows(path: Path) -> set[tuple[object, ...]]:
    with closing(sqlite3.connect(path)) as db:
        tables = ("actions", "series_blocks", "caches")
        return {(table, *row) for table in tables for row in db.execute(f"SELECT * FROM {table}")}


def check(folder: Path, done: list[str]) -> None:
    before, stored, models = rows(folder.parent / "before" / PROJECT), {}, set()
    copies = [backup.path for backup in backups.list_backups(folder / PROJECT)]
    for path in [*folder.glob("*.damproj"), *copies]:
        project = Project.open(path)
        Lock(path).close()
        project.save_copy(folder.parent / "checked.damproj")  # which reads every byte
        assert path.name == "new.damproj" or rows(path) >= before, f"{path} has lost rows"
        with project.read() as db:
            if path not in copies:
                stored |= {p: records.load_point(db, p)["value"] for p in records.points(db)}
                models |= {
                    p for p, origin in fits.ORIGINS.all(db).items() if fits.load_fit(db, p, origin)
                }
    for name, frame in FILES.items():
        if name in done or any(point in stored for point in frame):
            assert all(np.array_equal(stored[point], frame[point]) for point in frame), name
    assert {name for name in done if name.startswith("T")} <= models
    assert "copy.damproj" not in done or (folder / "copy.damproj").exists()
    for name, ending in EXPORTS.items():
        content = (folder / name).read_bytes()
        assert ending in content[-30:] or (content == OLD and name not in done), name
    with replacing(folder / "next.txt"):
        assert len(list(folder.glob(".*"))) == 2, "an old draft outlives the next file written"


def main(kills: int = 200) -> None:
    chance, tally, lasts = random.Random(0), Counter[str](), {}
    fork = multiprocessing.get_context("fork")
    with (
        TemporaryDirectory() as name,
        patch("tempfile.tempdir", name),
        patch("multiprocessing.get_context", lambda _: fork),
        Path(os.devnull).open("w") as nowhere,
        redirect_stderr(nowhere),
    ):
        os.environ["DAM_BACKUPS"] = str((folder := Path(name) / "site") / "backups")
        prepare(folder.parent)
        while (number := sum(tally[job.__name__] for job in set(JOBS))) < kills:
            job, began = JOBS[number % len(JOBS)], time.monotonic()
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(folder.parent / "before", folder)
            seconds = chance.uniform(0, lasts[job][0]) if job in lasts else None
            done = run(job, folder, seconds)
            # A run that ended before its kill is no kill, and tells how long the job now takes.
            if seconds is None or len(done) == lasts[job][1]:
                lasts[job] = max(time.monotonic() - began, 0.02), len(done)
            else:
                tally[job.__name__] += 1
                tally["left a journal"] += any(folder.glob("*-journal"))
                tally["left a draft"] += any(folder.rglob("*.dam-draft"))
                tally["after a part was stored"] += bool(done)
            check(folder, done)
    print(f"{kills} kills, nothing lost, no process left: {dict(tally)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
