"""The quality of the fill between two dates or elevations. It reads no roller log."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dam_gui.compaction.acceptance.assessment import ALGORITHM
from dam_gui.compaction.acceptance.measures import Measures
from dam_gui.compaction.acceptance.pit_acceptance import PitRecords, PitState
from dam_gui.compaction.acceptance.release import has_other_limits, is_released
from dam_gui.compaction.acceptance.remedial_work import known_median
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.quality.results import Place, places_of
from dam_gui.compaction.quality.span import Span
from dam_gui.compaction.quality.zones import FillQuality, PlacedLift, ZoneQuality
from dam_gui.project import Project
from dam_gui.project.lifts import Findings, load_findings
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows.dam import dam_of
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.lift_register import is_out_of_date


def fill_quality(project: Project, span: Span) -> FillQuality:
    """A lift lies in the span whole or not at all, and its pits go with it."""
    fill = Fill(project)
    days, zones = _lift_days(fill), dict[str, tuple[list[PlacedLift], list[Place]]]()
    names = [name for name, day in days.items() if span.holds_day(day) or np.isnan(day)]
    with project.read() as db:
        found = {n: load_findings(db, n, fill.summaries[n]) for n in names if n in fill.summaries}
    unplaced, lost = [], 0
    for name in names:
        measures = _measures(fill, name, found.get(name))
        if (held := _holds(span, days[name], measures.elevation)) is None:
            unplaced.append(name)
            lost += sum(row not in fill.successors for row in fill.home_rows.get(name, ()))
        elif held:
            lift = PlacedLift(name, days[name], measures, log=fill.versions.get(name, ""))
            for zone, part, places in _by_zone(fill, lift, found.get(name)):
                zones.setdefault(zone, ([], []))[0].append(part)
                zones[zone][1].extend(places)
    levels = dict(zip(fill.all_pits.names, fill.all_pits.column("z").tolist(), strict=True))
    for zone, place in _without_lift(fill):
        if (held := _holds(span, place.results[0].day, levels[place.results[0].pit])) is None:
            lost += len(place.results)
        elif held:
            zones.setdefault(zone, ([], []))[1].append(place)
    if not zones:
        raise InputError(tr("No lift or test pit is known to lie in those dates and elevations."))
    qualities = tuple(
        ZoneQuality(zone, tuple(lifts), tuple(sorted(places, key=lambda p: _when(p, days))))
        for zone, (lifts, places) in sorted(zones.items())
    )
    return FillQuality(span, qualities, dam_of(project).axis, tuple(unplaced), lost)


def latest_day(project: Project) -> float | None:
    """The last by which a span takes in anything; None where nothing has a date."""
    fill = Fill(project)
    days = np.r_[[*_lift_days(fill).values()], fill.all_pits.days[fill.home_rows.get("", [])]]
    return float(np.nanmax(days)) if np.isfinite(days).any() else None


def _lift_days(fill: Fill) -> dict[str, float]:
    """In order of time."""
    signed = {name: np.nan for name, entries in fill.register.items() if is_released(entries)}
    dug = {
        name: float(np.fmin.reduce(fill.all_pits.days[rows]))
        for name, rows in fill.home_rows.items()
        if name
    }
    days = signed | dug | {name: first for name, (first, _) in fill.spans.items()}
    return dict(sorted(days.items(), key=lambda item: np.nan_to_num(item[1], nan=np.inf)))


def _when(place: Place, lift_days: dict[str, float]) -> float:
    first = place.results[0]
    day = lift_days.get(first.lift, np.nan) if np.isnan(first.day) else first.day
    return np.inf if np.isnan(day) else day


def _holds(span: Span, day: float, elevation: float) -> bool | None:
    """None where that cannot be told."""
    tests = (span.holds_day(day), day), (span.holds_elevation(elevation), elevation)
    if any(not held and np.isfinite(value) for held, value in tests):
        return False
    return all(held for held, _ in tests) or None


def _measures(fill: Fill, lift: str, findings: Findings | None) -> Measures:
    """Where no assessment places a lift, its pits do."""
    measures, rows = findings.measures if findings else Measures(), fill.home_rows.get(lift, [])
    if np.isnan(measures.elevation):
        measures = replace(measures, elevation=known_median(fill.all_pits.column("z")[rows]))
    if not len(measures.corners):
        places = np.column_stack([fill.all_pits.x[rows], fill.all_pits.y[rows]])
        measures = replace(measures, corners=places[np.isfinite(places).all(axis=1)])
    return measures


def _by_zone(
    fill: Fill, lift: PlacedLift, findings: Findings | None
) -> Iterator[tuple[str, PlacedLift, list[Place]]]:
    """A pit that names another zone than its lift's stays in its own, and there the lift has no
    verdict or volume: sites number the lifts of each zone alike."""
    own, judged = fill.zone_of(lift.name), lift
    if findings:
        summary = fill.summaries[lift.name]
        released = is_released(fill.register.get(lift.name, ()))
        rule = fill.specification(summary.zone, lift.name)
        outdated = summary.grounds.algorithm < ALGORITHM or has_other_limits(findings.rule, rule)
        current = not (is_out_of_date(fill, lift.name) or (outdated and not released))
        judged = replace(lift, verdict=summary.verdict, current=current, released=released)
        own = summary.zone if current or released or own is None else own
    rows: dict[str, list[int]] = {} if own is None else {own: []}
    for row in fill.home_rows.get(lift.name, ()):
        rows.setdefault(fill.named_zones[row] or own or "", []).append(row)
    for zone, its in (rows or {"": []}).items():
        part = judged if zone == own else lift
        rule, set_aside = fill.specification(zone, lift.name), {}
        if findings and (part.current or part.released):
            rule, set_aside = findings.rule, findings.set_aside if part.current else {}
        yield zone, part, _places(fill, its, lift.name, rule, set_aside)


def _without_lift(fill: Fill) -> Iterator[tuple[str, Place]]:
    """Each is held to the limits of its own day, and a retest to its pit's."""
    groups: dict[tuple[str, Specification], list[int]] = {}
    days = np.nan_to_num(fill.all_pits.days, nan=np.inf, posinf=np.inf)
    first: dict[str, float] = {}
    for row in sorted(fill.home_rows.get("", ()), key=lambda row: days[row]):
        zone, day = fill.named_zones[row], first.get(fill.all_pits.retest_of[row], days[row])
        first[fill.all_pits.names[row]] = day
        groups.setdefault((zone, fill.revision_on(zone, day).specification), []).append(row)
    for (zone, rule), rows in groups.items():
        yield from ((zone, place) for place in _places(fill, sorted(rows), "", rule, {}))


def _places(
    fill: Fill, rows: list[int], lift: str, rule: Specification, set_aside: dict[str, PitState]
) -> list[Place]:
    names = fill.all_pits.names
    records = PitRecords(
        retests=fill.retests(lift),
        gradings=fill.curves,
        repeated=fill.repeated(rows),
        successors={names[r]: names[fill.successors[r]] for r in rows if r in fill.successors},
    )
    pits = replace(fill.table.take(np.array(rows, np.int64)), lifts=(lift,) * len(rows))
    return places_of(pits, rule, records, set_aside)
