"""One view of a project's fill: its pits by zone, its lifts, and the joins between them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.pit_acceptance import check_not_swapped
from dam_gui.compaction.acceptance.specification import LiftSetup
from dam_gui.compaction.pits.table import MEASURED_BY_CELL, ROLLING, WEATHER, Pits
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.rolling import COARSEST_ACCURACY, Cells, Rolling, overlap, thickness
from dam_gui.presentation.labels import zone_label
from dam_gui.project import Database, Project, integrity, records
from dam_gui.project.codec import vetting
from dam_gui.project.fill_tables import FillTables, numbers
from dam_gui.project.stores import Caches
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import seconds_of
from dam_gui.support.errors import InputError, StorageError
from dam_gui.support.hashing import fingerprint
from dam_gui.support.language import listed, tr
from dam_gui.support.progress import Progress, Step, silent

_DEEPEST = 6
_AT_PITS = (*ROLLING, "vibrating", "day")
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
        of_lift = {lift: self._zones_of(lift) for lift in self.pit_rows if lift}
        self._pit_zones = [
            zone or (of_lift[lift][0] if len(of_lift.get(lift, ())) == 1 else "")
            for zone, lift in zip(self.named_zones, self.all_pits.lifts, strict=True)
        ]
        self.zones = list(dict.fromkeys(self._pit_zones))
        self._recent: dict[tuple[str, float], Rolling] = {}

    def zone_of(self, lift: str) -> str | None:
        """None where it could be one of several."""
        options = self._zones_of(lift) or ([""] if lift in self.pit_rows else self.zones) or [""]
        return options[0] if len(options) == 1 else None

    def require_zone(self, zone: str | None) -> str:
        if not self.zones:
            raise InputError(tr("The project has no test pits. Import them first."))
        zones = listed(map(zone_label, self.zones))
        if zone is None and len(self.zones) > 1:
            raise InputError(
                tr("Zones are never pooled, so choose one (--zone): {zones}.", zones=zones)
            )
        if zone is not None and zone not in self.zones:
            raise InputError(
                tr(
                    "No pit is in zone {zone}. The zones are: {zones}.",
                    zone=zone_label(zone),
                    zones=zones,
                )
            )
        return self.zones[0] if zone is None else zone

    def rolling(self, lift: str, drum_width: float) -> Rolling:
        if (lift, drum_width) not in self._recent:
            self._progress(Step(0, tr("Reading the log of lift {lift}", lift=lift)))
            with self.project.read() as db:
                frame = records.load(db, "roller", lift)
            self._recent = dict(list(self._recent.items())[-1:])
            try:
                self._recent[lift, drum_width] = Rolling.of(_log_of(frame), drum_width)
            except InputError as error:
                raise InputError(tr("Lift {lift}: {cause}", lift=lift, cause=error)) from error
        return self._recent[lift, drum_width]

    def boundary(self, lift: str) -> Floats | None:
        with self.project.read() as db:
            frame = records.load(db, "boundary", lift)
        return frame[["x", "y"]].to_numpy(np.float64) if len(frame) else None

    def cells(self, lift: str, setup: LiftSetup) -> Cells:
        """With thickness and weather."""
        cells = self.rolling(lift, setup.drum_width).cells(self.boundary(lift), setup.cell)
        values, centres = cells.values, cells.centres()
        values["thickness"] = thickness(
            centres, values.pop("elevation"), self._below(lift, centres)
        )
        return replace(cells, values=self._completed(values, setup))

    def pits(self, zone: str) -> Pits:
        """The zone's. What its table does not give comes from the rolling and the weather."""
        pits = self.all_pits.take(np.array([name == zone for name in self._pit_zones], dtype=bool))
        wanting = np.isfinite(pits.x + pits.y) & np.isnan(pits.matrix(MEASURED_BY_CELL)).any(axis=1)
        lifts = np.array(pits.lifts, dtype=str)
        for lift in self.lifts:
            if len(rows := np.flatnonzero(wanting & (lifts == lift))):
                found = self._rolled_at(lift, pits.take(rows))
                unrecorded = found["passes"] - found["vibrating"] - found["static_passes"]
                found["static_passes"] = np.where(unrecorded > 0, np.nan, found["static_passes"])
                found["vibrating"] = np.minimum(
                    found["vibrating"], np.fmin(pits.inputs["passes"][rows], np.inf)
                )
                for name, column in (pits.inputs | {"vibrating": pits.vibrating}).items():
                    if name in found and name != "day":
                        column[rows] = np.where(np.isnan(column[rows]), found[name], column[rows])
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
        if (stated := self.setup(lift).zone) is not None:
            return [stated]
        return sorted({self.named_zones[row] for row in self.pit_rows.get(lift, ())} - {""})

    def _completed(self, values: dict[str, Floats], setup: LiftSetup) -> dict[str, Floats]:
        values = values | self.weather.at(values["day"])
        for name, stated in setup.stated.items():
            values[name] = np.where(np.isnan(values[name]), stated, values[name])
        if setup.unrecorded_vibrate:
            values["vibrating"] = values["passes"] - values["static_passes"]
        return values

    def _rolled_at(self, lift: str, pits: Pits) -> dict[str, Floats]:
        """Only passes before a pit was dug count; one dated by day alone takes that whole day."""
        setup, places = self.setup(lift), np.column_stack([pits.x, pits.y])
        until = np.nan_to_num(pits.days + (pits.days % 1 == 0), nan=np.inf)

        def sweep() -> dict[str, Floats]:
            rolling = self.rolling(lift, setup.drum_width)
            check_not_swapped(pits, rolling.extent())
            values = rolling.at(places, until)
            values["thickness"] = thickness(
                places, values.pop("elevation"), self._below(lift, places)
            )
            return values

        logs = [self.versions[name] for name in self.lifts[: self.lifts.index(lift) + 1]]
        made_from = fingerprint(*logs, places, until, setup.drum_width)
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
                    setup = self.setup(name)
                    yield self.rolling(name, setup.drum_width).cells(
                        self.boundary(name), setup.cell
                    )
                    depth += 1
            except StorageError:
                raise
            except InputError:
                return  # a faulty log is named when its own lift is assessed; here it is no surface
            if depth == _DEEPEST:
                return

    def _extent(self, lift: str) -> Floats:
        def measure() -> dict[str, Floats]:
            return {"corners": self.rolling(lift, width).extent().ravel()}

        width = self.setup(lift).drum_width
        found = self._remembered(f"extent {lift}", fingerprint(self.versions[lift], width), measure)
        with vetting():
            return found["corners"].reshape(-1, 2)

    def _remembered(
        self, name: str, made_from: str, work: Callable[[], dict[str, Floats]]
    ) -> dict[str, Floats]:
        with self.project.read() as db:
            known = _unstored.get((self._identity, name)) or _SWEPT.get(db, name)
        if not known or known[0] != made_from:
            known = _unstored[self._identity, name] = made_from, work()
        return known[1]


def _log_of(frame: pd.DataFrame) -> Log:
    z = numbers(frame, "z")
    z[numbers(frame, "accuracy") > COARSEST_ACCURACY] = np.nan
    machines = pd.factorize(frame["machine"])[0] if "machine" in frame else np.zeros(len(frame))
    time, x, y, vibration, speed, force = (
        numbers(frame, name) for name in ("time", "x", "y", "vibration", "speed", "force")
    )
    count = np.fmax(numbers(frame, "pass_number"), numbers(frame, "pass_count"))
    return Log(
        seconds_of(time), x, y, z, vibration, speed, force, machines.astype(np.float64), count
    )
