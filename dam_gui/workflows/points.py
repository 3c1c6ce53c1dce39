"""The project's data as the settlement models take it."""

from collections.abc import Sequence

import numpy as np

from dam_gui.project import Database, alarms, fits, records, register, series
from dam_gui.project.construction import ENTERED_STAGES
from dam_gui.project.register import Instrument
from dam_gui.project.site import DAM
from dam_gui.settlement.forecast.study import Origin
from dam_gui.settlement.records.gauge_house import with_gauge_house
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.outliers import without_typos
from dam_gui.settlement.records.record import Record, Siting
from dam_gui.settlement.records.screening import SPIKE
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import Stage, find_stages
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import DAY_SECONDS, days_of, now
from dam_gui.support.errors import InputError
from dam_gui.support.geometry import Dam, Outline
from dam_gui.support.language import some, tr


def load_environment(db: Database, until: float = np.inf) -> Environment:
    return Environment.of({name: _load(db, name, "environment", name, until) for name in LOADS})


def load_records(
    db: Database, names: Sequence[str], environment: Environment, until: float = np.inf
) -> dict[str, Record]:
    """Each with its own fill where it has one, and with its gauge house's settlement added."""
    events, outline = register.events(db), (DAM.get(db) or Dam()).outline

    def days(point: str, *kinds: str) -> Floats:
        own = (event for event in events if event.kind in kinds and event.point in (None, point))
        found = days_of([event.date for event in own])
        return found[found < until + 1]

    def record(name: str) -> Record:
        instrument, readings = register.instrument(db, name), load_series(db, name).until(until)
        if instrument.gauge_house not in ("", name):
            house = load_series(db, instrument.gauge_house).until(until)
            readings = with_gauge_house(readings, house)
        fill = _load(db, "fill", "fill", name, until).daily() if name in filled else None
        return Record(
            readings,
            Environment(environment.series | {"fill": fill}) if fill else environment,
            days(name, "replacement", "rezeroing"),
            days(name, "earthquake"),
            days(name, "first_filling"),
            _vouched(db, "readings", name),
            _siting(instrument, outline, bool(fill)),
        )

    filled = set(series.names(db, "fill"))
    return {name: record(name) for name in names}


def load_series(db: Database, name: str, kind: str = "readings") -> Series:
    frame = records.load_point(db, name, kind)
    return Series.of(frame["date"].to_numpy(), frame["value"].to_numpy())


def reading_days(db: Database) -> Floats:
    """Every day on which a point was read, but for those that look misdated."""
    misdated = [a.episode.raised // 1 for a in alarms.load_alarms(db) if a.episode.kind == "date"]
    read = [load_series(db, name).days // 1 for name in series.names(db, "readings")]
    days = np.unique(np.concatenate([[], *read]))
    sound = days[~np.isin(days, misdated) & (days <= days_of(now()) + 1)]
    return sound if len(sound) else days


def load_stages(db: Database, environment: Environment, day: float) -> list[Stage]:
    """As they stood on a day: found from the loads, under those that the engineer entered."""
    outline, entered = (DAM.get(db) or Dam()).outline, ENTERED_STAGES.get(db)
    fill, level = (environment.series.get(n, Series.of()).until(day) for n in ("fill", "level"))
    found = find_stages(fill, level, outline.crest if outline else None)
    return entered.over(found, day) if entered else found


def place_of(instrument: Instrument) -> Floats | None:
    place = np.array([instrument.chainage, instrument.offset, instrument.elevation], float)
    return place if np.isfinite(place[:2]).any() else None


def _load(db: Database, load: str, kind: str, name: str, until: float) -> Series:
    return without_typos(load, load_series(db, name, kind).until(until), _vouched(db, kind, name))


def _vouched(db: Database, kind: str, name: str) -> Floats:
    """The spikes that the engineer has rejected, as `Record.vouched`."""
    real = [d for d in series.decisions(db, kind, name) if d.fault == SPIKE and not d.accepted]
    return np.array([day / (1e6 * DAY_SECONDS) for d in real for day in (d.first, d.last)])


def _siting(instrument: Instrument, outline: Outline | None, own_fill: bool) -> Siting:
    offset = np.nan if instrument.offset is None else float(instrument.offset)
    surface = float(outline.span(offset)[1]) if outline else np.nan
    return Siting(
        offset,
        np.inf if outline and surface >= outline.crest else surface,
        outline.crest - outline.base if outline else np.nan,
        own_fill,
        instrument.quantity == "settlement",
    )


def chosen_points(db: Database, wanted: Sequence[str] | None) -> list[str]:
    """The named points, or all; an `InputError` if one is unknown or there are none."""
    known = records.points(db)
    if not known:
        raise InputError(tr("The project has no readings yet. Import them first."))
    for name in wanted or ():
        if name not in known:
            raise InputError(
                tr(
                    "There is no point named {point}. The project has: {names}.",
                    point=name,
                    names=some(known),
                )
            )
    return list(dict.fromkeys(wanted or known))


def trained_points(db: Database, wanted: Sequence[str] | None) -> list[str]:
    """As `chosen_points`, but those with a model; a named one must have it."""
    names, trained = chosen_points(db, wanted), fits.ORIGINS.all(db)
    for name in wanted or ():
        if name not in trained:
            raise InputError(tr("{point} has no model yet. Train it first.", point=name))
    if not (found := [name for name in names if name in trained]):
        raise InputError(tr("No point has a model yet. Train them first."))
    return found


def is_out_of_date(record: Record, origin: Origin) -> bool:
    """Whether the data that the model learned from has changed. Later data does not count."""
    return (
        record.since(origin.trained_from).until(origin.trained_until).fingerprint()
        != origin.fingerprint
    )
