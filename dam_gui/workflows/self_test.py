"""Checks a PC by doing both jobs, from files to PDFs, on synthetic data whose truth is known."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zipfile import is_zipfile

import numpy as np
import pandas as pd

from dam_gui.compaction.synthetic import rolled_lanes, true_density
from dam_gui.presentation.lift_tables import cell_columns
from dam_gui.presentation.table import Column, Table
from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.project.site import Site
from dam_gui.report.spreadsheet import export_table
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.arrays import Floats
from dam_gui.support.diagnostics import log_error
from dam_gui.support.errors import CancelledError, InputError
from dam_gui.support.language import listed, mark, tr
from dam_gui.support.progress import Progress, Step, silent, span
from dam_gui.tables.formats.dxf import read_lines
from dam_gui.tables.options import Options
from dam_gui.workflows import forecasting
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.exporting import stored_frame
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.importing import import_file, import_frame
from dam_gui.workflows.lifts import Overrides, assess_lift
from dam_gui.workflows.patches import write_drawing
from dam_gui.workflows.pool import in_process
from dam_gui.workflows.publishing import set_site, write_report

# Chinese names, so that the files' encoding and the reports' font are put to the test too.
_POINT, _LIFT, _SITE = "坝顶-1", "仓面-1", "Self-test 自检 (synthetic)"
_DAYS = pd.date_range("2015-01-01", "2021-12-31")
_READ = np.arange(0, len(_DAYS) - 365, 14)
_PITS, _WELL_ROLLED, _BARELY_ROLLED = 40, 24, 10
_MOST_MM, _MOST_MM_UNDER_FILL, _MOST_DENSITY = 1.5, 25, 0.015


@dataclass(frozen=True)
class CheckResult:
    check: str
    passed: bool
    finding: str
    seconds: float


class _WrongResultError(Exception):
    """A check ran, and its result is not the known one."""


def self_test(folder: Path, progress: Progress = silent) -> list[CheckResult]:
    """Works in `folder`, and stops at the first failure. Each outcome is also a step's detail."""
    project = _new_project(folder)
    outcomes: list[CheckResult] = []
    for number, (title, check) in enumerate(_CHECKS.items()):
        part = span(progress, number / len(_CHECKS), (number + 1) / len(_CHECKS))
        outcomes.append(_attempt(tr(title), check, project, part))
        part(Step(1, detail=outcomes[-1]))
        if not outcomes[-1].passed:
            break
    return outcomes


def _new_project(folder: Path) -> Project:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        usable = not any(folder.iterdir())
    except OSError:
        usable = False
    if not usable:
        raise InputError(
            tr("The self-test needs a new or empty folder, unlike {file}.", file=folder)
        )
    project = Project.create(folder / "self-test.damproj")
    set_site(project, Site(_SITE))
    return project


def _attempt(
    title: str, check: Callable[[Project, Progress], str], project: Project, progress: Progress
) -> CheckResult:
    began, passed = time.monotonic(), False
    try:
        progress(Step(0, title))
        finding, passed = check(project, lambda step: progress(Step(step.fraction, title))), True
    except CancelledError:
        raise
    except (InputError, _WrongResultError) as error:
        finding = str(error)
    except Exception as error:
        log_error(error)
        finding = f"{type(error).__name__}: {error}"
    return CheckResult(title, passed, finding, time.monotonic() - began)


def _expect(right: object, finding: str) -> str:
    if not right:
        raise _WrongResultError(finding)
    return finding


def _level() -> Floats:
    years = np.arange(len(_DAYS)) / 365.25
    return np.asarray(460 + 8 * np.sin(2 * np.pi * years) + 3 * np.sin(2.3 * years)).round(2)


def _true_settlement() -> Floats:
    return np.asarray(40 * np.log1p(np.arange(len(_DAYS)) / 400) + 0.3 * (_level() - 460))


def _write_files(folder: Path) -> dict[str, tuple[Path, int]]:
    """By kind, each file and its rows: a workbook, a CSV file in GBK, and plain ones."""
    rng = np.random.default_rng(0)
    readings = (_true_settlement()[_READ] + rng.normal(0, 0.1, len(_READ))).round(2)
    pits = {"passes": rng.integers(8, 30, _PITS).astype(float)}
    log = rolled_lanes([(1, _WELL_ROLLED), (5, _BARELY_ROLLED)], 20)
    frames = {
        "readings": pd.DataFrame({"日期": _DAYS[_READ], _POINT: readings}),
        "pits": pd.DataFrame(
            {**pits, "dry_density": _true_density(pits["passes"]) + rng.normal(0, 0.003, _PITS)}
        ),
        "roller": pd.DataFrame({**log, "time": _DAYS[-1] + pd.to_timedelta(log["time"], "s")}),
    }
    files = {kind: (folder / f"{kind}.csv", len(frame)) for kind, frame in frames.items()}
    for kind, frame in frames.items():
        frame.to_csv(files[kind][0], index=False, encoding="gbk")
    levels = Table([Column("date", list(_DAYS.date)), Column("level", _level().tolist())])
    export_table(levels, folder / "库水位.xlsx")
    return {**files, "environment": (folder / "库水位.xlsx", len(_DAYS))}


def _true_density(passes: Floats) -> Floats:
    usual = {"moisture": 8.3, "p5": 42.4, "thickness": 0.26, "humidity": 45.0}
    return true_density({"passes": passes, **{name: np.array(v) for name, v in usual.items()}})


def _import(project: Project, progress: Progress) -> str:
    files = _write_files(project.path.parent)
    for kind, (path, _) in files.items():
        import_file(project, kind, path, Options(lift=_LIFT if kind == "roller" else None))
        progress(Step(0))
    stored = {kind: stored_frame(project, kind) for kind in files}
    written, read = sum(rows for _, rows in files.values()), sum(map(len, stored.values()))
    return _expect(
        read == written and set(stored["readings"]["point"]) == {_POINT},
        tr("{read} of {written} rows were stored.", read=read, written=written),
    )


def _forecast(project: Project, progress: Progress) -> str:
    settings = Settings(hawks=4, iterations=1, units=64, epochs=6)
    fit_points(project, settings=settings, progress=progress)
    (point,) = forecasting.load_points(project, None)
    table = forecasting.forecast_table(point, ["default", "vmd-lstm-svr"], _DAYS[-1])
    truth = np.tile(_true_settlement()[_READ[-1] + 1 :], 2)
    error = np.abs(table["predicted"].to_numpy() - truth).max()
    return _expect(
        error < _MOST_MM,
        tr("A year's forecast is up to {error:.2f} mm from the truth.", error=error),
    )


def _assess(project: Project, progress: Progress) -> str:
    rule = Overrides(min_density=2.19, drum_width=2.0)
    cells = pd.DataFrame(cell_columns(assess_lift(project, _LIFT, rule, "Self-test", progress)))
    middle = cells[cells["x"].between(3, 17)]
    good, poor = (middle[(middle["y"] - y).abs() < 0.7] for y in (1, 5))
    errors = [
        np.abs(lane["density"].to_numpy() - _true_density(np.array(passes))).max()
        for lane, passes in ((good, _WELL_ROLLED), (poor, _BARELY_ROLLED))
    ]
    _expect(
        set(zip(good["passes"], good["verdict"], strict=True)) == {(_WELL_ROLLED, "pass")}
        and set(zip(poor["passes"], poor["verdict"], strict=True)) == {(_BARELY_ROLLED, "fail")},
        tr("The lanes' passes or verdicts are not the known ones."),
    )
    return _expect(
        max(errors) < _MOST_DENSITY,
        tr("The densities are up to {error:.3f} g/cm³ from the truth.", error=max(errors)),
    )


def _construction(project: Project, progress: Progress) -> str:
    """In a project of its own, since fill would be a load on the other point too."""
    young = Project.create(project.path.with_name("construction.damproj"))
    days, read = np.arange(0, 560, 7), slice(60)
    cover = np.interp(days, [0, 150, 220, 560], [0, 20, 20, 60])
    truth = 10 * cover + 0.02 * days
    noisy = (truth + np.random.default_rng(0).normal(0, 0.5, len(days))).round(1)
    import_frame(
        young, "environment", pd.DataFrame({"date": _DAYS[days], "fill": 400 + cover}), _SITE
    )
    import_frame(
        young, "readings", pd.DataFrame({"date": _DAYS[days[read]], _POINT: noisy[read]}), _SITE
    )
    fit_points(young, progress=progress)
    (point,) = forecasting.load_points(young, None)
    told = forecasting.forecast_table(point, ["default"], _DAYS[days[-1]])["predicted"].iloc[-1]
    jumped = {"date": _DAYS[days[60:61]], _POINT: noisy[60:61] + 60}
    import_frame(young, "readings", pd.DataFrame(jumped), _SITE)
    _expect(check_points(young).alarms, tr("A jump of 60 mm raised no alarm."))
    write_report(young, Subject("construction"), project.path.with_name("construction.pdf"))
    error = abs(told - truth[-1])
    return _expect(
        error < _MOST_MM_UNDER_FILL,
        tr("Under 17 m of new fill, the forecast is {error:.0f} mm from the truth.", error=error),
    )


def _report(project: Project, progress: Progress) -> str:
    subjects = {
        "settlement.pdf": Subject("settlement"),
        "compaction.pdf": Subject("lift", lift=_LIFT),
        "monthly.docx": Subject("monthly"),
        "yearly.xlsx": Subject("yearly"),
    }
    for done, (name, subject) in enumerate(subjects.items()):
        part = span(progress, done / len(subjects), (done + 1) / len(subjects))
        write_report(project, subject, file := project.path.with_name(name), progress=part)
        _expect(is_zipfile(file) or file.read_bytes().rstrip().endswith(b"%%EOF"), name)
    write_drawing(project, drawing := project.path.with_name("patches.dxf"), _LIFT)
    return _expect(read_lines(drawing), listed([*subjects, drawing.name]))


def _font(project: Project, progress: Progress) -> str:
    if family := in_process(_chinese_font, None, progress):
        return family
    raise _WrongResultError(tr("No font for Chinese is installed, so it would print as boxes."))


def _chinese_font(task: None, progress: Progress) -> str:
    from dam_gui.presentation.plots.fonts import chinese_family
    from dam_gui.presentation.plots.render import start_without_window

    start_without_window()
    return chinese_family()


_CHECKS: dict[str, Callable[[Project, Progress], str]] = {
    mark("Import files"): _import,
    mark("Train and forecast"): _forecast,
    mark("Follow a dam under construction"): _construction,
    mark("Calibrate and assess a lift"): _assess,
    mark("Write the reports"): _report,
    mark("Find a font for Chinese"): _font,
}
