"""Forecasts, scenarios and what else is asked of a trained point."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.project import Database, Project, fits, records, register
from dam_gui.project.alarms import limits_of, load_alarms
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.forecast.scenarios import PLANNED, Scenario
from dam_gui.settlement.forecast.study import Compared, Origin, Point, Study, study
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.outliers import sound_readings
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
    quantity: str


def list_points(project: Project) -> list[Listed]:
    with project.read() as db:
        origins, entries = fits.ORIGINS.all(db), {i.name: i for i in records.instruments(db)}
        found = points.load_records(db, records.points(db), points.load_environment(db))
    return [
        Listed(
            name,
            entries[name].unit,
            record.readings,
            origins.get(name),
            name in origins and points.is_out_of_date(record, origins[name]),
            entries[name].quantity,
        )
        for name, record in found.items()
    ]


def load_points(project: Project, names: Sequence[str] | None) -> Iterator[Point]:
    """The named points, or all that are trained, one at a time."""
    with project.read() as db:
        chosen, environment = points.trained_points(db, names), points.load_environment(db)
        alarmed = {alarm.point for alarm in load_alarms(db) if alarm.is_pressing}
    for name in chosen:
        with project.read() as db:
            point = _load_point(db, name, environment, name in alarmed)
        yield point


def study_point(project: Project, name: str, model: str = "default", years: float = 2) -> Study:
    return study_of(next(load_points(project, [name])), model, years)


def study_of(point: Point, model: str = "default", years: float = 2) -> Study:
    """The forecast runs `years` past the point's latest sound reading."""
    return study(point, model, point.start_day + years * YEAR)


def forecast_table(
    point: Point,
    models: Sequence[str],
    to: datetime | None,
    scenario: Scenario | None = None,
    latest: bool = False,
) -> pd.DataFrame:
    """A row for each day and model, with the command line's columns."""
    fit, environment = point.fit, point.environment
    origin = point.start_day if latest else fit.last_day
    last = max(origin + 365, environment.last_day) if to is None else float(days_of(to))
    if last > origin + MOST_YEARS * YEAR:
        raise InputError(tr("A forecast reaches {years} years at most.", years=MOST_YEARS))
    days = np.arange(origin + 1, np.floor(last) + 1)
    if scenario:
        environment = _under(point, scenario, origin, last)
    frames = []
    for model in models:
        made = forecast(fit, environment, days, model, point.sound[-1:] if latest else None)
        loads = np.where(made.assumed, "typical", "scenario" if scenario else "measured")
        loads = loads if fit.models.basis.scales else np.full(len(days), "none")
        columns = {"predicted": made.predicted, "lower": made.lower, "upper": made.upper}
        parts = {part.value: values for part, values in made.parts.items() if part is not Part.FILL}
        if "fill" in environment.series:
            parts["fill"] = made.parts[Part.FILL]
        head = {"point": point.name, "date": dates_of(days), "model": model}
        marks = {"loads": loads, "outside_range": made.outside.astype(int)}
        table = pd.DataFrame(head | columns | marks | parts)
        frames.append(table.round(dict.fromkeys(columns | parts, 6)))
    return pd.concat(frames)


def compare_scenarios(project: Project, shown: Study) -> list[Compared]:
    """Empty where the point's model uses neither the level nor the fill."""
    point, days, compared = shown.point, shown.ahead.days, []
    if not (used := planned_loads(point)):
        return []
    environments = {"": point.environment}
    for scenario in scenarios_of(project):
        with suppress(InputError):  # one that is of no use to this point
            environments[scenario.name] = _under(point, scenario, point.start_day, days[-1])
    for name, environment in environments.items():
        loads = environment.loads(days[0], days[-1])
        at = loads.index(days)
        curves = {load: Series(days, v[at]) for load, v in loads.values.items() if load in used}
        compared.append(Compared(name, curves, point.onward(days, shown.model, environment)))
    return compared


def planned_loads(point: Point) -> list[str]:
    """A young dam's model expects water even before any level is recorded."""
    known = {*point.environment.series, *["level"] * point.fit.young}
    return [load for load in PLANNED if load in known and point.fit.uses(load)]


def scenarios_of(project: Project) -> list[Scenario]:
    with project.read() as db:
        return list(fits.SCENARIOS.all(db).values())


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


def read_plan(path: Path) -> dict[str, Series]:
    """A file of dates with levels or fill, read as loads are but not stored with them."""
    frame = pd.concat(t.frame for t in read_file(None, "environment", path, Options()).tables)
    rows = {load: frame[frame["point"] == load].sort_values("date") for load in PLANNED}
    if not (
        found := {n: Series.of(r["date"], r["value"]).daily() for n, r in rows.items() if len(r)}
    ):
        raise InputError(
            tr("{file} has no column of reservoir levels or fill elevations.", file=path.name)
        )
    return found


def _under(point: Point, scenario: Scenario, origin: float, last_day: float) -> Environment:
    used = {load: curve for load, curve in scenario.curves.items() if load in planned_loads(point)}
    if not used:
        raise InputError(
            tr("The model of {point} uses no load that this scenario plans.", point=point.name)
        )
    return Scenario.of(scenario.name, used).apply(point.environment, origin, last_day)


def _load_point(db: Database, name: str, environment: Environment, alarmed: bool) -> Point:
    record, origin = points.load_records(db, [name], environment)[name], fits.ORIGINS.get(db, name)
    if not (origin and (fit := fits.load_fit(db, name, origin))):
        raise InputError(captioned(name, words("point.awaits_training")))
    instrument = register.instrument(db, name)
    return Point(
        name,
        instrument.unit,
        instrument.fill_height,
        record.readings,
        limits_of(db, name)[0].limits,
        fit,
        origin,
        points.is_out_of_date(record, origin),
        record.environment,
        sound_readings(record) or fit.readings,
        instrument.quantity,
        alarmed,
    )
