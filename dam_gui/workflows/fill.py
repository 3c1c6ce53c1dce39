"""One view of a project's fill: its pits by zone, its lifts, and the joins between them."""

from collections.abc import Callable, Iterator
from dataclasses import astuple, replace
from functools import cached_property

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.pit_acceptance import NEAR_EDGE, check_not_swapped
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.pits.placing import USUAL_WAIT, lift_key, lifts_under
from dam_gui.compaction.pits.table import MEASURED_BY_CELL, RESPONSE, ROLLING, WEATHER, Pits
from dam_gui.compaction.roller.grid import Edge, Grid
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import Counting
from dam_gui.compaction.roller.rolling import Cells, Rolling, overlap
from dam_gui.compaction.roller.thickness import COARSEST_ACCURACY, over_area, thickness
from dam_gui.presentation.labels import zone_label
from dam_gui.project import Database, Project, integrity
from dam_gui.project.codec import vetting
from dam_gui.project.fill_tables import FillTables, numbers
from dam_gui.project.stores import Caches
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import seconds_of
from dam_gui.support.errors import InputError, StorageError
from dam_gui.support.hashing import fingerprint
from dam_gui.support.language import listed, tr
from dam_gui.support.messages import words
from dam_gui.support.progress import Progress, Step, silent

_DEEPEST = 6
_AT_PITS = (*ROLLING, *RESPONSE, "vibrating", "day")
_SWEPT = Caches("swept log", tuple[str, dict[str, Floats]])
"""What was worked out from a lift's log, with a fingerprint, so that it is not swept again."""
_unstored: dict[tuple[str, str], tuple[str, dict[str, Floats]]] = {}
"""The same, by project, until an action stores it: looking at a page stores nothing."""


class Fill(FillTables):
    """A roller log is read only when it is needed."""

    def __init__(self, project: Project, progress: Progress = silent) -> None:
        self.project, self._progress = project, progress
        with project.read() as db:
            super().__init__(db)
            self._identity = integrity.state(db).identity
        self._recent: dict[tuple[str, float], Rolling] = {}
        self._extents: dict[str, Floats] = {}
        self._spellings: dict[str, list[str]] = {}
        for lift in dict.fromkeys([*self.spans, *self.summaries]):
            if lift in self.spans or lift_key(lift) not in self._spellings:
                self._spellings.setdefault(lift_key(lift), []).append(lift)
        self.machines: dict[str, list[str]] = {}
        """The rollers' names in each log that has been read."""

    def meant(self, typed: str, action: int | None = None) -> list[str]:
        """The lifts that a name may stand for: today, or as that action used it."""
        for later, step in self.logs.regroupings:
            for lift in step.sources if action is not None and later > action else ():
                if step.parts and lift_key(lift) == lift_key(typed):
                    return self.logs.heirs(lift, after=later - 1)
        if typed in self.spans or not typed.strip():
            return [typed] if typed.strip() else []
        sources = {lift for _, step in self.logs.regroupings for lift in step.sources}
        if former := [s for s in sources - set(self.spans) if lift_key(s) == lift_key(typed)]:
            return self.logs.heirs(typed if typed in former else min(former))
        return self._spellings.setdefault(lift_key(typed), [typed])

    @cached_property
    def _placing(self) -> tuple[list[str], dict[int, list[str]]]:
        typed = self.named
        meant = {name: self.meant(*name) for name in dict.fromkeys(typed)}
        homes = [meant[name][0] if len(meant[name]) == 1 else "" for name in typed]
        loose, unplaced = [row for row, home in enumerate(homes) if not home], {}
        for row, found in zip(loose, self.under(loose), strict=True):
            named = meant[typed[row]]
            found = [lift for lift in found if lift in named] or named if named else found
            timely = (
                found
                and self.all_pits.days[row] <= self.spans.get(found[0], (0, 0))[1] + USUAL_WAIT
            )
            if len(found) == 1 and (timely or named):
                homes[row] = found[0]
            else:
                unplaced[row] = found
        return homes, unplaced

    @property
    def homes(self) -> list[str]:
        """The lift of each pit; empty where that is not sure."""
        return self._placing[0]

    @property
    def unplaced(self) -> dict[int, list[str]]:
        """The lifts that each of those others may lie on, the likeliest first."""
        return self._placing[1]

    @cached_property
    def home_rows(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for row, lift in enumerate(self.homes):
            found.setdefault(lift, []).append(row)
        return found

    def under(self, rows: list[int]) -> list[list[str]]:
        pits = self.all_pits.take(np.array(rows, dtype=np.int64))
        return lifts_under(pits, pits.column("z"), self.spans, self._ground) if rows else []

    def may_lie_on(self, lift: str, row: int) -> bool:
        """Whether neither its place nor its date rules a logged lift out."""
        pits = self.all_pits
        place = np.array([[pits.x[row], pits.y[row]]])
        on = np.isnan(place).any() or self._ground(lift, place)[0][0]
        return bool(on and not pits.dug_by[row] <= self.spans[lift][0])

    @cached_property
    def _named(self) -> dict[str, set[str]]:
        """The zones that each lift's pits name."""
        found: dict[str, set[str]] = {}
        for lift, zone in zip(self.homes, self.named_zones, strict=True):
            found.setdefault(lift, set()).update({zone} - {""})
        return found

    @cached_property
    def _pit_zones(self) -> list[str]:
        of_lift = {lift: self._zones_of(lift) for lift in self._named if lift}
        return [
            zone or (of_lift[lift][0] if len(of_lift.get(lift, ())) == 1 else "")
            for zone, lift in zip(self.named_zones, self.homes, strict=True)
        ]

    @cached_property
    def zones(self) -> list[str]:
        """Those that have pits."""
        return list(dict.fromkeys(self._pit_zones))

    @property
    def all_zones(self) -> list[str]:
        return list(dict.fromkeys([*self.zones, *filter(None, self.revisions)]))

    def zone_of(self, lift: str) -> str | None:
        """None where it could be one of several."""
        options = self._zones_of(lift) or ([""] if lift in self._named else self.zones)
        options = options or self.all_zones or [""]
        return options[0] if len(options) == 1 else None

    def only_zone(self) -> str:
        if len(named := [*filter(None, self.all_zones)]) > 1:
            raise _choose_zone(named)
        return "" if "" in self.zones else "".join(named)

    def require_zone(self, zone: str | None) -> str:
        if not self.zones:
            raise InputError(tr("The project has no test pits. Import them first."))
        zones = listed(map(zone_label, self.zones))
        if zone is None and len(self.zones) > 1:
            raise _choose_zone(self.zones)
        if zone is not None and zone not in self.zones:
            raise InputError(
                tr(
                    "No pit is in zone {zone}. The zones are: {zones}.",
                    zone=zone_label(zone),
                    zones=zones,
                )
            )
        return self.zones[0] if zone is None else zone

    def lift_zone(self, lift: str, stated: str | None) -> str:
        if (zone := self.zone_of(lift) if stated is None else stated) is None:
            if len(options := self._zones_of(lift)) == 2 and not options[0]:
                raise InputError(words("lift.zone_in_doubt", lift=lift, zone=options[1]))
            raise _choose_zone(self.all_zones)
        return (
            zone
            if stated is None or zone in self.all_zones or not self.zones
            else self.require_zone(zone)
        )

    def log(self, lift: str) -> tuple[Log, list[str]]:
        """With the names of its rollers."""
        self._progress(Step(0, tr("Reading the log of lift {lift}", lift=lift)))
        with self.project.read() as db:
            return _log_of(self.logs.fixes(db, lift))

    def rolling(self, lift: str, setup: LiftSetup) -> Rolling:
        if (lift, setup.drum_width) not in self._recent:
            log, self.machines[lift] = self.log(lift)
            own = {k: self.drums[n] for k, n in enumerate(self.machines[lift]) if n in self.drums}
            self._recent = dict(list(self._recent.items())[-1:])
            try:
                self._recent[lift, setup.drum_width] = Rolling.of(log, setup.drum_width, own)
            except InputError as error:
                raise InputError(tr("Lift {lift}: {cause}", lift=lift, cause=error)) from error
        return self._recent[lift, setup.drum_width]

    def edge(self, lift: str) -> Edge:
        with self.project.read() as db:
            return Edge(self.logs.boundaries(db, lift), self.logs.zone_outlines(lift))

    def cells(self, lift: str, setup: LiftSetup, rule: Specification) -> Cells:
        """With thickness and weather."""
        counting = rule.counting(setup.unrecorded_vibrate)
        cells = self.rolling(lift, setup).cells(self.edge(lift), setup.cell, counting)
        self._extent(lift)
        if (setup.drum_width, setup.cell) == (self.setup(lift).drum_width, self.setup(lift).cell):
            self._surface(lift, cells)
        values, centres = cells.values, cells.centres()
        found, noise = thickness(centres, values["elevation"], self._below(lift, centres))
        values = self._completed(values | {"thickness": over_area(cells, found)}, setup)
        return replace(cells, values=values, noise=max(noise, cells.noise))

    def zone_rows(self, zone: str) -> list[int]:
        return [
            k for k, name in enumerate(self._pit_zones) if name == zone and k not in self.successors
        ]

    def pits(self, zone: str) -> Pits:
        return self.joined(self.zone_rows(zone))

    def joined(self, rows: list[int], outcomes: bool = False) -> Pits:
        """What the table does not give of these pits comes from the rolling and the weather.

        The surface's settlement is an outcome of the rolling, known only in a trial.
        """
        pits = replace(self.table, lifts=tuple(self.homes)).take(np.array(rows, dtype=np.int64))
        if not outcomes:
            pits.inputs.pop("settlement", None)
        wanting = np.isfinite(pits.x + pits.y) & np.isnan(pits.matrix(MEASURED_BY_CELL)).any(axis=1)
        on: dict[str, list[int]] = {}
        for row in np.flatnonzero(wanting).tolist():
            on.setdefault(pits.lifts[row], []).append(row)
        for lift in self.lifts:
            if len(own := np.array(on.get(lift, ()), dtype=np.int64)):
                found = self._rolled_at(lift, pits.take(own))
                unrecorded = found["passes"] - found["vibrating"] - found["static_passes"]
                found["static_passes"] = np.where(unrecorded > 0, np.nan, found["static_passes"])
                found["vibrating"] = np.minimum(
                    found["vibrating"], np.fmin(pits.inputs["passes"][own], np.inf)
                )
                for name, column in (pits.inputs | {"vibrating": pits.vibrating}).items():
                    if name in found and name != "day":
                        column[own] = np.where(np.isnan(column[own]), found[name], column[own])
        when_dug = self.weather.at(np.where(pits.days % 1 > 0, pits.days, np.nan))
        for name in WEATHER:
            np.copyto(pits.inputs[name], when_dug[name], where=np.isnan(pits.inputs[name]))
        return pits.measured()

    def keep(self, db: Database) -> None:
        """Stores what was worked out from the logs."""
        for key in [key for key in list(_unstored) if key[0] == self._identity]:
            if found := _unstored.pop(key, None):
                _SWEPT.put(db, key[1], found)

    def _zones_of(self, lift: str) -> list[str]:
        for stated in (self.setup(lift).zone, self.logs.zone(lift)):
            if stated is not None:
                return [stated]
        named = sorted(self._named.get(lift, ()))
        return ["", *named] if len(named) == 1 and self._in_doubt(lift, named[0]) else named

    def _in_doubt(self, lift: str, zone: str) -> bool:
        """A few pits' label, which may be a slip, must not choose the limits for all the rest."""
        rows = [row for row in self.home_rows[lift] if row not in self.successors]
        if 2 * sum(self.named_zones[row] == zone for row in rows) > len(rows):
            return False
        rule = self.specification(zone, lift)
        return any(self.specification(other, lift) != rule for other in self.revisions)

    def _completed(self, values: dict[str, Floats], setup: LiftSetup) -> dict[str, Floats]:
        values = values | self.weather.at(values["day"])
        for name, stated in setup.stated.items():
            values[name] = np.where(np.isnan(values[name]), stated, values[name])
        return values

    def _made_from(self, lift: str) -> str:
        setup = self.setup(lift)
        stated = setup.drum_width, setup.cell or 0, setup.unrecorded_vibrate
        return fingerprint(self.versions[lift], stated, *self.drums, [*self.drums.values()])

    def _rolled_at(self, lift: str, pits: Pits) -> dict[str, Floats]:
        """Only passes before a pit was dug count; one dated by day alone takes that whole day."""
        setup, places = self.setup(lift), np.column_stack([pits.x, pits.y])

        def sweep() -> dict[str, Floats]:
            rolling = self.rolling(lift, setup)
            check_not_swapped(pits, rolling.extent())
            values = rolling.at(places, pits.dug_by, Counting(0, None, setup.unrecorded_vibrate))
            values["thickness"] = thickness(places, values["elevation"], self._below(lift, places))[
                0
            ]
            return {name: values[name] for name in _AT_PITS}

        logs = [self.versions[name] for name in self.lifts[: self.lifts.index(lift)]]
        made_from = fingerprint("".join(logs), self._made_from(lift), places, pits.dug_by)
        found = self._remembered(f"pits {lift}", made_from, sweep)
        with vetting():
            found = {name: found[name].reshape(len(pits)) for name in _AT_PITS}
        return self._completed(found, setup)

    def _below(self, lift: str, points: Floats) -> Iterator[Cells]:
        """The earlier lifts that reach under the points, latest first."""
        depth = 0
        for name in reversed(self.lifts[: self.lifts.index(lift)]):
            try:
                if overlap(self._extent(name), points):
                    yield self._surface(name)
                    depth += 1
            except StorageError:
                raise
            except InputError:
                return  # a faulty log is named when its own lift is assessed; here it is no surface
            if depth == _DEEPEST:
                return

    def _ground(self, lift: str, points: Floats) -> tuple[Mask, Floats, Floats]:
        """As `placing.Ground`. A pit just over the edge is on the lift."""
        steps = [(0, 0), *(NEAR_EDGE * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))]
        try:
            if overlap(self._extent(lift), np.concatenate([points + step for step in steps])):
                surface, place = self._surface(lift), np.full(len(points), -1)
                for step in steps:
                    place = np.where(place < 0, surface.find(points + step), place)
                return (
                    place >= 0,
                    surface.values["elevation"][place],
                    surface.values["begun"][place],
                )
        except StorageError:
            raise
        except InputError:
            pass  # as in `_below`
        return np.zeros(len(points), bool), np.zeros(len(points)), np.zeros(len(points))

    def _surface(self, lift: str, known: Cells | None = None) -> Cells:
        """With its elevation, and the day of each cell's first pass."""

        def sweep() -> dict[str, Floats]:
            setup = self.setup(lift)
            cells = known or self.rolling(lift, setup).cells(self.edge(lift), setup.cell)
            layout = np.array([*astuple(cells.grid), cells.noise], float)
            kept = {name: cells.values[name] for name in ("elevation", "begun")}
            return kept | {"layout": layout, "numbers": cells.numbers.astype(float)}

        found = dict(self._remembered(f"surface {lift}", self._made_from(lift), sweep))
        with vetting():
            west, south, size, columns, rows, noise = found.pop("layout").tolist()
            grid, cells = Grid(west, south, size, int(columns), int(rows)), found.pop("numbers")
            return Cells(
                grid, cells.astype(np.int64), {n: found[n] for n in ("elevation", "begun")}, noise
            )

    def _extent(self, lift: str) -> Floats:
        def measure() -> dict[str, Floats]:
            rolled = self.rolling(lift, self.setup(lift)).extent()
            return {"corners": np.concatenate([rolled, *self.edge(lift).boundaries]).ravel()}

        if lift not in self._extents:
            found = self._remembered(f"extent {lift}", self._made_from(lift), measure)
            with vetting():
                self._extents[lift] = found["corners"].reshape(-1, 2)
        return self._extents[lift]

    def _remembered(
        self, name: str, made_from: str, work: Callable[[], dict[str, Floats]]
    ) -> dict[str, Floats]:
        with self.project.read() as db:
            known = _unstored.get((self._identity, name)) or _SWEPT.get(db, name)
        if not known or known[0] != made_from:
            known = _unstored[self._identity, name] = made_from, work()
        return known[1]


def _choose_zone(zones: list[str]) -> InputError:
    named = listed(map(zone_label, zones))
    return InputError(tr("Zones are never pooled, so choose one (--zone): {zones}.", zones=named))


def _log_of(frame: pd.DataFrame) -> tuple[Log, list[str]]:
    z = numbers(frame, "z")
    z[numbers(frame, "accuracy") > COARSEST_ACCURACY] = np.nan
    machines, names = np.full(len(frame), -1.0), []
    if "machine" in frame:
        codes, given = pd.factorize(frame["machine"])
        machines, names = codes.astype(np.float64), list(given)
    columns = {n: numbers(frame, n) for n in ("x", "y", "vibration", "speed", "force", *RESPONSE)}
    count = np.fmax(numbers(frame, "pass_number"), numbers(frame, "pass_count"))
    time = seconds_of(numbers(frame, "time"))
    return Log(time, z=z, machine=machines, count=count, **columns), names
