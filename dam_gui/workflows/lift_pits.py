"""Gathering the pits that bear on a lift, with what is on record about them."""

from dataclasses import replace

import numpy as np

from dam_gui.compaction.acceptance.pit_acceptance import PitRecords, under_limits
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.density.calibration import LEAST_PITS
from dam_gui.compaction.pits.placing import USUAL_WAIT, rolled_again
from dam_gui.compaction.pits.table import Pits
from dam_gui.project.lifts import Grounds
from dam_gui.support.clock import days_of
from dam_gui.support.messages import Message, message
from dam_gui.workflows.fill import Fill

_ESTABLISHED = 3
"""So many pits under one name show it to be a lift's, and no slip."""


def claims(fill: Fill, lift: str, zone: str, rule: Specification) -> tuple[list[int], PitRecords]:
    """Rows of the pits' table. Another lift's pit is among them only if it is under this one's
    limits, and its place and time put it here."""
    pits = fill.all_pits
    void = set(fill.successors) - set(_short(fill, sorted(fill.successors), rule))
    own = [row for row in fill.home_rows.get(lift, []) if row not in void]
    foreign = {row for row in own if fill.named_zones[row] not in ("", zone) and zone}
    if lift not in fill.spans:
        rows = [row for row in own if row not in foreign]
        return rows, PitRecords(repeated=fill.repeated(rows))
    first, last = fill.spans[lift]
    likely = {row for row in own if pits.dug_by[row] <= first and row not in fill.assigned}
    disputed = {
        row for row in foreign if not np.isfinite(pits.x[row]) or lift in fill.under([row])[0]
    }
    in_time = (pits.dug_by > first) & (pits.days <= last + USUAL_WAIT)
    for row, options in fill.unplaced.items():
        elsewhere = zone and fill.named_zones[row] not in ("", zone)
        if row in void:
            continue
        if lift in options:
            (likely if options[0] == lift and not elsewhere else disputed).add(row)
        elif in_time[row] and np.isnan(pits.x[row]) and not elsewhere:
            disputed.add(row)
    others = _short(fill, np.flatnonzero(in_time).tolist(), rule)
    others = [
        row for row in others if fill.homes[row] not in ("", lift) and row not in fill.assigned
    ]
    for row, options in zip(others, fill.under(others), strict=True):
        home = fill.homes[row]
        unlogged = home not in fill.spans and len(fill.home_rows[home]) >= _ESTABLISHED
        # A lift with no log may lie above this one, but then its pits were dug later.
        above = unlogged and own and pits.days[row] > np.fmax.reduce(pits.days[own])
        if lift in options and home not in options and not above:
            disputed.add(row)
    disputed = set(_short(fill, sorted(disputed), rule))
    rows = sorted((set(own) | likely) - foreign | disputed)
    unsure, others_too = (frozenset(pits.names[row] for row in g) for g in (likely, disputed))
    return rows, PitRecords(likely=unsure, disputed=others_too, repeated=fill.repeated(rows))


def short_pits(fill: Fill, lift: str, zone: str, rule: Specification) -> list[str]:
    """Those that bear on the lift and are outside these limits, retested or not."""
    return [
        fill.all_pits.names[row] for row in _short(fill, claims(fill, lift, zone, rule)[0], rule)
    ]


def _short(fill: Fill, rows: list[int], rule: Specification) -> list[int]:
    short = under_limits(fill.table.take(np.array(rows, np.int64)), rule, fill.curves)[1]
    return [row for row, low in zip(rows, short, strict=True) if low]


def pits_of_lift(
    fill: Fill, lift: str, zone: str, rule: Specification, setup: LiftSetup
) -> tuple[Pits, PitRecords, list[Message]]:
    rows, records = claims(fill, lift, zone, rule)
    pits = fill.joined(rows)
    short = pits.take(under_limits(pits, rule, fill.curves)[1])
    placed, reworked, remarks = short.take(np.isfinite(short.x + short.y)), {}, []
    if len(placed) and lift in fill.spans:
        places = np.column_stack([placed.x, placed.y])
        passes = fill.rolling(lift, setup).passes_at(places)
        reworked = rolled_again(placed, passes, rule.counting(setup.unrecorded_vibrate))
    signed = [e for e in fill.register.get(lift, ()) if e.action == "re-rolled"]
    for name, day in zip(short.names, short.days, strict=True):
        if name not in reworked and any(not days_of(entry.time) < day for entry in signed):
            reworked[name] = -np.inf
            remarks.append(message("lift.rework_signed", pit=name))
    if lift not in fill.spans:
        under = fill.under([row for row in rows if row not in fill.assigned])
        logged = {name for options in under for name in options[:1]} - set(fill.homes)
        records = replace(records, lie_on=tuple(sorted(logged)))
    names = fill.all_pits.names
    moved = sorted(fill.assigned - set(fill.successors))
    for row, ground in zip(moved, fill.under(moved), strict=True):
        if lift in (fill.homes[row], *ground, *fill.meant(fill.all_pits.lifts[row])):
            remarks.append(message("lift.pit_assigned", pit=names[row], lift=fill.homes[row]))
    heirs = {names[row]: names[fill.successors[row]] for row in rows if row in fill.successors}
    remarks += [message("lift.pit_replaced", pit=heir, old=old) for old, heir in heirs.items()]
    records = replace(records, successors=heirs)
    records = replace(records, retests=fill.retests(lift), reworked=reworked, gradings=fill.curves)
    return pits, records, remarks


def zone_digest(fill: Fill, zone: str) -> str:
    """Of the pits that the zone's model learns from; empty while they are too few for one."""
    rows = fill.zone_rows(zone)
    return fill.digest(rows, zone) if len(rows) >= LEAST_PITS else ""


def grounds_now(
    fill: Fill, lift: str, zone: str, machines: list[str], rule: Specification
) -> Grounds:
    grounds = replace(fill.grounds(lift, zone), specification=rule)
    rows, records = claims(fill, lift, zone, grounds.specification)
    doubts = sorted(records.likely), sorted(records.disputed)
    drums = {name: fill.drums.get(name) for name in machines}
    return replace(grounds, pits=fill.digest(rows, doubts), drums=drums)
