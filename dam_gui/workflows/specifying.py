"""A zone's dated specification, the rollers' drums, and the trial that proposes limits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from dam_gui.compaction.acceptance.specification import Specification, check_drum_width
from dam_gui.compaction.acceptance.trial import Trial, judge_trial, surface_settlement
from dam_gui.compaction.roller.grid import Edge
from dam_gui.project import Project, lifts
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.lift_register import require_lift


def specify(
    project: Project, zone: str | None, changes: Mapping[str, Any], since: float | None = None
) -> tuple[str, Specification]:
    """Sets the named fields for the lifts begun from `since`, or for all. Every dated stretch
    keeps its other limits. Returns the zone and what now holds for its next lift."""
    fill = Fill(project)
    zone = fill.only_zone() if zone is None else zone
    start = -inf if since is None else since
    later = {r.since for r in fill.revisions_of(zone) if r.since is not None and r.since > start}
    rules = {
        day: replace(fill.revision_on(zone, day).specification, **changes)
        for day in sorted({start, *later})
    }
    if changes:
        with project.write() as db:
            for day, rule in rules.items():
                rule.check()
                lifts.revise_specification(db, zone, rule, None if day == -inf else day)
    return zone, rules[max(rules)]


def changes_between(old: Specification, new: Specification) -> dict[str, Any]:
    """A limit means nothing without its criterion, so those two change together."""
    names = {name for name, value in vars(new).items() if value != getattr(old, name)}
    names |= {"criterion", "target"} if names & {"criterion", "target"} else set()
    return {name: getattr(new, name) for name in names}


def drum_widths(project: Project) -> dict[str, float]:
    with project.read() as db:
        return lifts.DRUMS.get(db) or {}


def set_drum_widths(project: Project, widths: Mapping[str, float | None]) -> None:
    """By the roller's name in the logs. None returns it to the lift's own width."""
    for width in widths.values():
        check_drum_width(1 if width is None else width)
    with project.write() as db:
        merged = (lifts.DRUMS.get(db) or {}) | dict(widths)
        lifts.DRUMS.put(db, "", {name: w for name, w in merged.items() if w is not None})


def rolling_trial(
    project: Project, names: Sequence[str], min_density: float | None = None
) -> tuple[str, Specification, Trial]:
    """From the pits of these lifts, with their zone and its present specification."""
    fill = Fill(project)
    names = [require_lift(fill, name) for name in names]
    zones = {fill.zone_of(name) for name in names}
    if len(zones) != 1 or (zone := zones.pop()) is None:
        raise InputError(tr("Choose lifts of one zone for the trial."))
    rule = fill.specification(zone)
    rule = rule if min_density is None else replace(rule, criterion="density", target=min_density)
    rule.check()
    if rule.target is None:
        raise InputError(tr("A trial needs a density limit to aim at."))
    logged = {}
    for name in set(names) & set(fill.spans):
        rolling = fill.rolling(name, fill.setup(name))
        passes = rolling.passes(rolling.cells(Edge(), None).grid).on_record()
        logged[name] = surface_settlement(passes)
    rows = [k for k, lift in enumerate(fill.homes) if lift in names and k not in fill.successors]
    return (
        zone,
        fill.specification(zone),
        judge_trial(fill.joined(rows, outcomes=True), logged, rule),
    )


def lifts_with_pits(project: Project) -> list[str]:
    return [*filter(None, Fill(project).home_rows)]
