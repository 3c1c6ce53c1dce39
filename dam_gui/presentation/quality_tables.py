"""The quality of the fill in words and tables, for the window and for paper."""

from collections import Counter

import numpy as np

from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.quality.span import Span
from dam_gui.compaction.quality.zones import FillQuality, PlacedLift, ZoneQuality
from dam_gui.presentation.labels import input_label, label_of, status_cell, yes_or_no, zone_label
from dam_gui.presentation.lift_facts import between, figure
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.support.clock import day_text, time_text
from dam_gui.support.language import clauses, prose, some, tr
from dam_gui.support.severity import Severity


def span_facts(span: Span) -> dict[str, str]:
    def text(low: str | None, high: str | None) -> str:
        if low and high:
            return tr("{low} to {high}", low=low, high=high)
        return f"≥ {low}" if low else f"≤ {high}" if high else tr("No bound")

    days = (None if day is None else day_text(day) for day in (span.since, span.until))
    levels = (None if z is None else f"{z:.2f}" for z in (span.lowest, span.highest))
    return {tr("Lifts begun"): text(*days), tr("Elevation (m)"): text(*levels)}


def standing(lift: PlacedLift) -> Status:
    if lift.verdict is None:
        return Status(tr("Not assessed"), Severity.NEUTRAL)
    if lift.current:
        return status_cell(lift.verdict)
    text = tr("Changed since release") if lift.released else tr("Verdict out of date")
    return Status(text, Severity.WATCH)


def headline(quality: FillQuality) -> Status:
    """Good only where every lift and every pit passes, and nothing is left out."""
    lifts = [lift for zone in quality.zones for lift in zone.lifts]
    places = [place for zone in quality.zones for place in zone.counted]
    verdicts = [lift.verdict for lift in lifts if lift.current]
    passing, short = verdicts.count(Verdict.PASS), sum(p.judged and not p.passed for p in places)
    of_lifts = tr("Lifts that pass: {passing} of {count}.", passing=passing, count=len(lifts))
    of_pits = tr("Pits still outside the limits: {count}.", count=short)
    judged = any(place.judged for place in places)
    text = prose([*[of_lifts] * bool(lifts), of_pits if judged else tr("No pit is judged.")])
    if Verdict.FAIL in verdicts:
        return Status(text, Severity.BAD)
    whole = 0 < passing == len(lifts) and places and all(place.passed for place in places)
    whole = whole and not (quality.unplaced_lifts or quality.unplaced_pits)
    return Status(text, Severity.GOOD if whole else Severity.WATCH)


def reservations(quality: FillQuality) -> list[str]:
    """What does not pass, and what the figures leave out."""
    lifts = [lift for zone in quality.zones for lift in zone.lifts]
    places = [place for zone in quality.zones for place in zone.counted]
    groups: dict[str, list[str]] = {}
    for lift in sorted(lifts, key=lambda lift: (not lift.current, lift.verdict or 0)):
        if not (lift.current and lift.verdict is Verdict.PASS):
            groups.setdefault(standing(lift).text, []).append(lift.name)
    said = [
        tr("Lifts ({state}): {lifts}.", state=state, lifts=some(n)) for state, n in groups.items()
    ]
    if forced := [f.name for f in lifts if f.released and f.verdict is not Verdict.PASS]:
        said.append(tr("Released against the map: {lifts}.", lifts=some(forced)))
    if short := [p.lowest.pit for p in places if p.judged and not p.passed]:
        said.append(tr("Outside the limits, with no accepted retest: {pits}.", pits=some(short)))
    if count := sum(not place.judged for place in places):
        said.append(tr("Pits with no density limit, and so in no pass rate: {count}.", count=count))
    if count := sum(not place.results[0].lift for place in places):
        said.append(tr("Pits of no known lift: {count}.", count=count))
    if count := sum(bool(np.isnan(lift.volume)) for lift in lifts):
        said.append(
            tr(
                "Lifts of unknown volume: {count}. Neither they nor their pits are in the pits "
                "per volume.",
                count=count,
            )
        )
    if quality.unplaced_lifts or quality.unplaced_pits:
        things = [tr("{count} pits", count=quality.unplaced_pits)] * bool(quality.unplaced_pits)
        if quality.unplaced_lifts:
            things.append(tr("lifts {lifts}", lifts=some(quality.unplaced_lifts)))
        said.append(
            tr("Left out, as the date or elevation is not known: {things}.", things=clauses(things))
        )
    return said


def volume_table(quality: FillQuality) -> Table:
    def row(zone: ZoneQuality) -> tuple[object, ...]:
        verdicts = Counter(lift.verdict for lift in zone.lifts if lift.current)
        decided = verdicts[Verdict.PASS], verdicts[Verdict.FAIL]
        volume, unknown = figure(zone.volume, 0), len(zone.lifts) - len(zone.measured)
        return (
            *(zone_label(zone.zone), len(zone.lifts), *decided, len(zone.lifts) - sum(decided)),
            sum(lift.released for lift in zone.lifts),
            f"≥ {volume}" if unknown and zone.measured else volume,
            unknown,
            figure(1000 * zone.sampled / zone.volume, 2),
            zone.volume / zone.sampled if zone.sampled else None,
        )

    heads = tr("Zone"), tr("Lifts"), label_of(Verdict.PASS), label_of(Verdict.FAIL), tr("Undecided")
    figures = (
        *((tr("Released"), 0), (tr("Volume (m³)"), 0), (tr("Lifts of unknown volume"), 0)),
        *((tr("Pits per 1000 m³"), 2), (tr("m³ per pit"), 0)),
    )
    return Table.of_rows([*heads, *figures], map(row, quality.zones))


def density_table(quality: FillQuality) -> Table:
    """Of the zones that have pits."""

    def row(zone: ZoneQuality) -> tuple[object, ...]:
        limits = np.array([place.lowest.limit for place in zone.counted])
        limits = limits[np.isfinite(limits)]
        # Downwards, so that one failure among thousands does not show 100.
        rates = np.floor(10 * np.array([zone.pass_rate, zone.first_time_rate]) + 1e-9) / 10
        return (
            zone_label(zone.zone),
            len(zone.counted),
            sum(len(place.results) - 1 for place in zone.counted),
            between(limits.min(), limits.max(), 3) if len(limits) else tr("No limit"),
            *(zone.densities.min(), zone.densities.max(), zone.mean, zone.deviation),
            zone.deviation / zone.mean,
            *rates,
        )

    heads = (
        *((tr("Pits"), 0), (tr("Retests"), 0), (tr("Limit (g/cm³)"), 3)),
        *((tr("Minimum"), 3), (tr("Maximum"), 3), (tr("Mean"), 3), (tr("Standard deviation"), 4)),
        *(("Cv", 4), (tr("Pit pass rate (%)"), 1), (tr("First-time pass rate (%)"), 1)),
    )
    return Table.of_rows([tr("Zone"), *heads], (row(z) for z in quality.zones if z.counted))


def lifts_table(quality: FillQuality) -> Table:
    rows = []
    for zone in quality.zones:
        pits = Counter(place.results[0].lift for place in zone.counted)
        for lift in zone.lifts:
            least, most = lift.measures.extent(quality.axis)[0]
            placed = quality.axis and np.isfinite(lift.measures.area + least)
            rows.append(
                (
                    *(zone_label(zone.zone), lift.name, time_text(lift.day)[:10]),
                    *(lift.measures.elevation, between(least, most, 0) if placed else ""),
                    *(lift.measures.thickness, figure(lift.volume, 0), pits[lift.name]),
                    *(standing(lift), yes_or_no(lift.released)),
                )
            )
    heads = (
        *(tr("Zone"), tr("Lift"), tr("Date"), (tr("Elevation (m)"), 2), tr("Chainage (m)")),
        *((input_label("thickness"), 2), (tr("Volume (m³)"), 0), tr("Pits")),
        *(tr("Verdict"), tr("Released")),
    )
    return Table.of_rows(heads, rows)


def pits_table(quality: FillQuality) -> Table:
    """Numbered as on the control charts. A retest has the number of the pit that it follows."""
    rows = []
    for zone in quality.zones:
        numbers = np.cumsum([place.counted for place in zone.places]).tolist()
        rows += [
            (zone, number if place.counted else None, result)
            for number, place in zip(numbers, zone.places, strict=True)
            for result in place.results
        ]
    results = [result for _, _, result in rows]
    return Table.of(
        Column(tr("Zone"), [zone_label(zone.zone) for zone, _, _ in rows]),
        Column(tr("No."), [number for _, number, _ in rows], 0),
        Column(tr("Pit"), [result.pit for result in results]),
        Column(tr("Lift"), [result.lift for result in results]),
        Column(tr("Date"), [time_text(result.day)[:10] for result in results]),
        Column(input_label("dry_density"), [result.density for result in results], 3),
        Column(tr("Limit (g/cm³)"), [result.limit for result in results], 3),
        Column(input_label("moisture"), [result.moisture for result in results], 1),
        Column(tr("Result"), [status_cell(result.state) for result in results]),
    )


def counting_text() -> str:
    return tr(
        "A pit and its retests count once, by the lowest density, and are held to the limits in "
        "force for their lift. The pass rate takes in the retests that an assessment accepted; the "
        "first-time rate takes in none. A volume is the area times the median thickness."
    )


def control_text(zone: ZoneQuality) -> str:
    name = zone_label(zone.zone)
    if not (control := zone.control):
        return tr("Zone {zone}: too few pits for control limits.", zone=name)
    beyond = (zone.densities < control.lower) | (zone.densities > control.upper)
    return tr(
        "Zone {zone}: the control limits, at 3σ by the moving range, are {low:.3f} and {high:.3f} "
        "g/cm³. Pits beyond them: {count}.",
        zone=name,
        low=control.lower,
        high=control.upper,
        count=beyond.sum(),
    )
