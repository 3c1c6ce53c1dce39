"""What a lift's sheet states in words: where the lift is, its limits, and its release."""

from collections.abc import Sequence

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.presentation.labels import input_label, zone_label
from dam_gui.presentation.lift_tables import specification_facts
from dam_gui.project.lifts import LiftSummary
from dam_gui.support.clock import time_text
from dam_gui.support.language import clauses, listed, mark, prose, tr
from dam_gui.support.messages import words

_OF_SEVERAL_PITS = {
    "lift.pit_failed": mark("These pits failed and have no retest: {pits}."),
    "lift.pit_failed_moisture": mark("Outside the moisture limits, with no retest: {pits}."),
    "lift.pit_failed_grading": mark("Outside the grading envelope, with no retest: {pits}."),
    "lift.pit_disputed": mark("Under the limit, and perhaps this lift's; assign them: {pits}."),
    "lift.pit_rolling": mark("The recorded passes or speed break the specification at: {pits}."),
    "lift.retest_far": mark("Too far from the failed pit to be its retest: {pits}."),
    "lift.retest_unrolled": mark("No retests, as no re-rolling is on record before them: {pits}."),
}


def lift_facts(result: Assessment) -> dict[str, str]:
    """Each is short. What is not known says so."""
    measures, cells, rule = result.measures, result.cells, result.specification
    heads = tr("Easting (m)"), tr("Northing (m)")
    heads = (tr("Chainage (m)"), tr("Offset (m)")) if result.axis else heads
    facts = {
        tr("Zone"): zone_label(result.zone),
        tr("Elevation (m)"): figure(measures.elevation, 2),
    }
    for head, (least, most) in zip(heads, measures.extent(result.axis), strict=True):
        facts[head] = between(least, most, 1)
    facts |= {
        tr("Area (m²)"): figure(measures.area, 0),
        tr("Volume (m³)"): figure(measures.volume, 0),
        input_label("thickness"): figure(measures.thickness, 2),
    }
    if len(cells):
        if np.isfinite(measures.thickness):
            low, high = np.nanquantile(cells.column("thickness"), [0.05, 0.95])
            facts[tr("Thickness on 90 % (m)")] = between(low, high, 2)
        days = np.r_[cells.column("begun"), cells.column("day")]
        facts[tr("Rolling began")] = time_text(np.nanmin(days))[:16]
        facts[tr("Rolling ended")] = time_text(np.nanmax(days))[:16]
        share = 100 * cells.column("too_fast").sum() / cells.column("passes").sum()
        timed = np.isfinite(cells.column("speed")).any()
        facts[tr("Overspeed (% of passes)")] = (
            figure(share if timed else np.nan, 1) if rule.max_speed else tr("No limit")
        )
        if not result.rollers:  # the earliest assessments kept none
            facts[tr("Drum width (m)")] = f"{result.setup.drum_width:g}"
    criterion, target = next(iter(specification_facts(rule).items()))
    return facts | {criterion: target}


def basis_facts(result: Assessment, summary: LiftSummary) -> dict[str, str]:
    """The limits that it was held to, and what computed its numbers."""
    limits = specification_facts(result.specification)
    if result.algorithm == 1:
        del limits[words("rule.largest_patch")]
    title = tr("Limits of {date}", date=result.specified) if result.specified else tr("Limits")
    facts = {title: clauses(f"{name} {value}" for name, value in limits.items())}
    if model := result.model:
        scores = tr(
            "{count} pits; held-out RMSE {error:.4f} g/cm³", count=model.pits, error=model.rmse
        )
        facts[tr("Density model")] = clauses(filter(None, (model.version, scores)))
    facts[tr("Computed by")] = tr(
        "Dam Workbench {version} at {time}; data hash {hash}",
        version=summary.version,
        time=summary.time.isoformat(" ", "minutes"),
        hash=summary.data_hash,
    )
    return facts


def release_text(result: Assessment, entries: Sequence[Entry], blockers: Sequence[str]) -> str:
    if blockers:
        return tr("Blocked. {reasons}", reasons=prose(_gathered(result, blockers)))
    if entries and (last := entries[-1]).action == "released":
        people = listed(_clipped(name, 40) for name in (last.person, last.second) if name)
        signed = tr("Released by {person} on {date}.", person=people, date=last.time.date())
        comment = _clipped(last.comment, 400)
        if not result.map_passes:
            comment = tr("Against the map, because: {reason}", reason=comment)
        return prose(filter(None, (signed, comment)))
    if result.map_passes:
        return tr("May be released.")
    return tr("Not advised: the pits accept it, but the map does not.")


def figure(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}" if np.isfinite(value) else tr("Not known")


def between(least: float, most: float, decimals: int) -> str:
    low, high = figure(least, decimals), figure(most, decimals)
    return low if low == high else tr("{low} to {high}", low=low, high=high)


def _gathered(result: Assessment, blockers: Sequence[str]) -> list[str]:
    """What is said of several pits is said once, and names them all."""
    said = dict.fromkeys(blockers, "")
    for code, sentence in _OF_SEVERAL_PITS.items():
        alike = [m for m in result.acceptance.blockers if m.code == code and str(m) in said]
        if len(alike) > 2:
            pits = listed(dict.fromkeys(m.values.get("retest", m.values.get("pit")) for m in alike))
            said |= dict.fromkeys(map(str, alike), tr(sentence, pits=pits))
    return list(dict.fromkeys(together or alone for alone, together in said.items()))


def _clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    if len(text) <= most + 30:
        return text
    return tr("{text}… ({count} more characters)", text=text[:most], count=len(text) - most)
