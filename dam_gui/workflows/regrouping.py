"""Renaming, splitting, merging and removing lifts, and moving a pit. The history undoes each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dam_gui.compaction.pits.placing import lift_key
from dam_gui.compaction.roller.fixes import steadied
from dam_gui.compaction.roller.grid import Grid
from dam_gui.compaction.roller.layers import find_layers
from dam_gui.compaction.roller.log import Log, without_strays
from dam_gui.project import Project, history, lifts
from dam_gui.project.lift_logs import REGROUPINGS, Part, Regrouping
from dam_gui.settlement.records.series import runs_of
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import DAY_SECONDS, now
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.formats.dxf import read_lines
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.lift_register import require_lift, require_unreleased

_OVERLAP, _LEAST_SHARE = 3.0, 0.02
"""A zone takes the fixes up to so many metres outside it, whose drum still reaches in."""


@dataclass(frozen=True)
class Proposed:
    part: Part
    first: float
    last: float
    elevation: float
    fixes: int


def outlines_in(path: Path) -> list[tuple[str, Floats]]:
    """A drawing's polygons with their layers, the largest first."""
    found = [(layer, p) for layer, p in read_lines(path) if len(np.unique(p, axis=0)) >= 3]
    if not found:
        raise InputError(tr("{file} holds no outline of three corners or more.", file=path.name))
    return sorted(found, key=lambda outline: -np.ptp(outline[1], axis=0).prod())


def sole_outline(path: Path, layer: str | None) -> Floats:
    outlines = outlines_in(path)
    if len(found := [corners for name, corners in outlines if layer in (None, name)]) != 1:
        layers = ", ".join(sorted({name for name, _ in outlines}))
        raise InputError(
            tr("Choose a layer with just one outline (--layer): {layers}.", layers=layers)
        )
    return found[0]


def propose_split(project: Project, lift: str, zones: Path | None = None) -> list[Proposed]:
    """By elevation and time, and by a drawing's outlines, whose layers name the zones."""
    fill = Fill(project)
    lift = _logged(fill, lift)
    log, names = fill.log(lift)
    log = without_strays(log)[0]
    z = log.z.copy()
    for machine in np.unique(log.machine):
        z[log.machine == machine] = steadied(log.take(log.machine == machine)).z
    layers, found = find_layers(replace(log, z=z)), []
    outlines, places = outlines_in(zones) if zones else [], np.column_stack([log.x, log.y])
    grid = Grid.covering(np.vstack([places - 1, places + 1]), 1.0)
    cells = grid.locate(places)
    within = [(grid.within(p)[cells], grid.near(p, _OVERLAP)[cells]) for _, p in outlines]
    for layer in range(layers.max() + 1):
        rest = layers == layer
        least = _LEAST_SHARE * rest.sum()
        for (zone, polygon), (inside, near) in zip(outlines, within, strict=True):
            if (inside & (layers == layer)).sum() > least:
                corners = tuple((x, y) for x, y in polygon.tolist())
                found.append(_proposed(log, names, near & (layers == layer), zone, corners))
                rest &= ~near
        if rest.sum() > least:
            found.append(_proposed(log, names, rest, None, ()))
    return [replace(p, part=replace(p.part, lift=f"{lift}-{k}")) for k, p in enumerate(found, 1)]


def split_lift(
    project: Project, lift: str, proposed: Sequence[Proposed], names: Sequence[str]
) -> None:
    """Parts given one name become one lift, and a part given none is left out."""
    if len(names) != len(proposed) or not any(map(str.strip, names)):
        raise InputError(tr("Give a name for each of the {count} parts.", count=len(proposed)))
    pairs = zip(proposed, map(str.strip, names), strict=True)
    _regroup(
        project, [lift], [replace(p.part, lift=name) for p, name in pairs if name], partly=True
    )


def merge_lifts(project: Project, sources: Sequence[str], name: str) -> None:
    """With one source, this renames it."""
    if not name.strip():
        raise InputError(tr("The lift needs a name."))
    _regroup(project, sources, [Part(name.strip())])


def remove_lift(project: Project, lift: str) -> None:
    """Its log and boundary; its pits stay."""
    _regroup(project, [lift], [], partly=True)


def assign_pits(project: Project, pits: Sequence[str], lift: str) -> None:
    fill = Fill(project)
    lift = require_lift(fill, lift)
    if absent := set(pits) - set(fill.all_pits.names):
        raise InputError(tr("There is no pit {pit}.", pit=min(absent)))
    require_unreleased(fill, lift)
    for pit in pits:
        require_unreleased(fill, fill.homes[row := fill.all_pits.names.index(pit)])
        if lift in fill.spans and not fill.may_lie_on(lift, row):
            raise InputError(
                tr(
                    "Pit {pit} lies outside lift {lift}, or was dug before it was rolled. If its "
                    "place or date is wrong, correct the pit.",
                    pit=pit,
                    lift=lift,
                )
            )
    with project.write() as db:
        action = history.begin(db, "assign", "pits", f"{', '.join(pits)} → {lift}", len(pits))
        for pit in pits:
            lifts.ASSIGNMENTS.add(db, action, "", (pit, lift))


def _regroup(
    project: Project, sources: Sequence[str], parts: list[Part], partly: bool = False
) -> None:
    fill = Fill(project)
    sources = list(dict.fromkeys(_logged(fill, lift) for lift in sources))
    names = list(dict.fromkeys(part.lift for part in parts))
    for lift in (*sources, *names):
        require_unreleased(fill, lift)
    taken = {lift_key(lift) for lift in fill.spans if lift not in sources}
    if clash := [name for name in names if lift_key(name) in taken]:
        raise InputError(
            tr("There is a lift {lift} already. Merge the two instead.", lift=clash[0])
        )
    until = fill.spans[sources[0]][1] if partly else None
    subject = f"{', '.join(sources)} → {', '.join(names)}" if names else sources[0]
    with project.write() as db:
        action = history.begin(
            db, "regroup" if names else "remove_lift", "roller", subject, len(names)
        )
        REGROUPINGS.add(db, action, "", Regrouping(tuple(sources), tuple(parts), now(), until))
        setup = fill.setup(sources[0])
        # What was stated of a whole is not known of its parts.
        own = setup if len(names) == 1 else replace(setup, zone=None, stated={})
        for name in set(names) - set(sources):
            other = not set(fill.logs.heirs(name)) & {name, *sources}
            if other and fill.setup(name) != own:
                raise InputError(
                    tr(
                        "{lift} was the name of a lift with another setup. Choose a new name.",
                        lift=name,
                    )
                )
            lifts.SETUPS.put(db, name, own)


def _logged(fill: Fill, lift: str) -> str:
    if (lift := require_lift(fill, lift)) not in fill.spans:
        raise InputError(tr("Lift {lift} has no roller log.", lift=lift))
    return lift


def _proposed(
    log: Log,
    names: list[str],
    taken: Mask,
    zone: str | None,
    outline: tuple[tuple[float, float], ...],
) -> Proposed:
    periods, days = {}, log.time / DAY_SECONDS
    for machine in np.unique(log.machine[taken]):
        own = log.machine == machine
        spells = ((first, last) for first, last in days[own][runs_of(taken[own]) - (0, 1)].tolist())
        periods[names[int(machine)] if machine >= 0 else ""] = tuple(spells)
    z = log.z[taken][np.isfinite(log.z[taken])]
    level, span = float(np.median(z)) if len(z) else np.nan, days[taken][[0, -1]].tolist()
    return Proposed(Part("", zone, periods, outline), span[0], span[1], level, int(taken.sum()))
