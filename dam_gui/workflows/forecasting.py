"""Forecasts, scenarios and what else is asked of a trained point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.project import Database, Project, fits, records, register
from dam_gui.project.alarms import LIMITS, limits_of
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.forecast.scenarios import Scenario
from dam_gui.settlement.forecast.study import Compared, Origin, Point, Study, study
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import YEAR, dates_of, days_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, tr
from dam_gui.support.messages import words
from dam_gui.workflows import points
from dam_gui.workflows.importing import Options, read_file

MOST_YEARS = 100


@dataclass(frozen=True)
class Listed:
    name: str
    unit: str
    readings: Series
    origin: Origin | None
    out_of_date: bool


def list_points(project: Project) -> list[Listed]:
    with project.read() as db:
        origins, units = fits.ORIGINS.all(db), {i.name: i.unit for i in records.instruments(db)}
        found = points.load_records(db, records.points(db), points.load_environment(db))
    return [
        Listed(
            name,
            units[name],
            record.readings,
            origins.get(name),
            name in origins and points.is_out_of_date(record, origins[name]),
        )
        for name, record in found.items()
    ]


def load_points(project: Project, names: Sequence[str] | None) -> Iterator[Point]:
    """The named points, or all that are trained, one at a time."""
    with project.read() as db:
        chosen, environment = points.trained_points(db, names), points.load_environment(db)
    for name in chosen:
        with project.read() as db:
            point = _load_point(db, name, environment)
        yield point


def study_point(project: Project, name: str, model: str = "default", years: float = 2) -> Study:
    return study_of(next(load_points(project, [name])), model, years)


def study_of(point: Point, model: str = "default", years: float = 2) -> Study:
    """The forecast runs `years` past the point's newest reading."""
    newest = point.readings.days.max(initial=point.fit.last_day)
    return study(point, model, newest + years * YEAR)


def forecast_table(
    point: Point, models: Sequence[str], to: datetime | None, scenario: Scenario | None = None
) -> pd.DataFrame:
    """A row for each day and model, with the command line's columns."""
    fit, environment = point.fit, point.environment
    last = max(fit.last_day + 365, environment.last_day) if to is None else float(days_of(to))
    if last > fit.last_day + MOST_YEARS * YEAR:
        raise InputError(tr("A forecast reaches {years} years at most.", years=MOST_YEARS))
    days = np.arange(fit.last_day + 1, np.floor(last) + 1)
    if scenario:
        environment = _under(point, scenario, last)
    frames = []
    for model in models:
        made = forecast(fit, environment, days, model)
        loads = np.where(made.assumed, "typical", "scenario" if scenario else "measured")
        loads = loads if fit.models.basis.scales else np.full(len(days), "none")
        columns = {"predicted": made.predicted, "lower": made.lower, "upper": made.upper}
        parts = {part.value: values for part, values in made.parts.items()}
        head = {"point": point.name, "date": dates_of(days), "model": model}
        marks = {"loads": loads, "outside_range": made.outside.astype(int)}
        table = pd.DataFrame(head | columns | marks | parts)
        frames.append(table.round(dict.fromkeys(columns | parts, 6)))
    return pd.concat(frames)


def compare_scenarios(project: Project, shown: Study) -> list[Compared]:
    """Empty where the point's model does not use the level."""
    point, days = shown.point, shown.ahead.days
    if "level" not in point.fit.models.basis.scales:
        return []
    with project.read() as db:
        scenarios = fits.SCENARIOS.all(db).values()
    environments = {"": point.environment} | {s.name: _under(point, s, days[-1]) for s in scenarios}
    compared = []
    for name, environment in environments.items():
        loads = environment.loads(days[0], days[-1])
        level = Series(days, loads.values["level"][loads.index(days)])
        compared.append(Compared(name, level, forecast(point.fit, environment, days, shown.model)))
    return compared


def find_scenario(project: Project, name: str) -> Scenario:
    with project.read() as db:
        if scenario := fits.SCENARIOS.get(db, name):
            return scenario
    raise InputError(tr("There is no scenario named {name}.", name=name))


def save_scenario(project: Project, scenario: Scenario) -> None:
    with project.write() as db:
        fits.SCENARIOS.put(db, scenario.name, scenario)


def remove_scenario(project: Project, name: str) -> None:
    with project.write() as db:
        fits.SCENARIOS.remove(db, name)


def read_level_curve(path: Path) -> Series:
    """A file of dates and levels, read as loads are but not stored with them."""
    frame = pd.concat(t.frame for t in read_file(None, "environment", path, Options()).tables)
    if (levels := frame[frame["point"] == "level"].sort_values("date")).empty:
        raise InputError(tr("{file} has no column of reservoir levels.", file=path.name))
    return Series.of(levels["date"], levels["value"]).daily()


def _under(point: Point, scenario: Scenario, last_day: float) -> Environment:
    if "level" not in point.fit.models.basis.scales or "level" not in point.environment.series:
        raise InputError(
            tr("The model of {point} does not use the reservoir level.", point=point.name)
        )
    return scenario.apply(point.environment, point.fit.last_day, last_day)


def _load_point(db: Database, name: str, environment: Environment) -> Point:
    record, origin = points.load_records(db, [name], environment)[name], fits.ORIGINS.get(db, name)
    if not (origin and (fit := fits.load_fit(db, name, origin))):
        raise InputError(captioned(name, words("point.awaits_training")))
    instrument = register.instrument(db, name)
    return Point(
        name,
        instrument.unit,
        instrument.fill_height,
        record.readings,
        limits_of(LIMITS.all(db), name),
        fit,
        origin,
        points.is_out_of_date(record, origin),
        environment,
    )
