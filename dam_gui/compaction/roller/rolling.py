"""From a lift's log to its cells: passes, speed, thickness and weather."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from dam_gui.compaction.roller.cell_export import CellExport
from dam_gui.compaction.roller.fixes import by_machine
from dam_gui.compaction.roller.grid import MOST_CELLS, Grid
from dam_gui.compaction.roller.log import Log, without_strays
from dam_gui.compaction.roller.pass_counts import PASSES, cell_values, empty_counts
from dam_gui.compaction.roller.track import Track
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import DAY_SECONDS, seconds_of
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, words

USUAL_CELL = 0.5
COARSEST_ACCURACY = 0.05
"""Metres. An elevation less accurate than this says nothing of a lift's thickness."""
_WEATHER_REACH = 3 * 3600.0


@dataclass(frozen=True)
class Cells:
    """The cells of a lift. `values` has those of `pass_counts.cell_values`, and what joins them."""

    grid: Grid
    numbers: Ints
    """Ascending."""
    values: dict[str, Floats]

    def __post_init__(self) -> None:
        inside = len(self) and 0 <= self.numbers.min() <= self.numbers.max() < len(self.grid)
        if not inside or len(self.grid) > MOST_CELLS:
            raise ValueError("the cells must lie on a grid that can be drawn")

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def area(self) -> float:
        return len(self) * self.grid.size**2

    def centres(self) -> Floats:
        return self.grid.centres(self.numbers)

    def find(self, points: Floats) -> Ints:
        """Each point's place among the cells, or -1."""
        wanted = self.grid.locate(points)
        place = np.searchsorted(self.numbers, wanted).clip(max=len(self) - 1)
        return np.where(self.numbers[place] == wanted, place, -1)


@dataclass(frozen=True)
class Weather:
    days: Floats = field(default_factory=lambda: np.empty(0))
    columns: dict[str, Floats] = field(default_factory=dict)

    def at(self, days: Floats) -> dict[str, Floats]:
        """Interpolated; missing where no record is within three hours, or within the record's
        usual step if that is longer, up to a day."""
        found = {name: np.full(len(days), np.nan) for name in ("temperature", "humidity")}
        times = seconds_of(days)
        for name, column in self.columns.items():
            if len(stamps := seconds_of(self.days[np.isfinite(column)])):
                step = float(np.median(np.diff(stamps))) if len(stamps) > 1 else 0.0
                later = np.searchsorted(stamps, times).clip(max=len(stamps) - 1)
                away = np.abs(stamps[[later, (later - 1).clip(0)]] - times).min(axis=0)
                near = away <= min(max(_WEATHER_REACH, step), DAY_SECONDS)
                found[name][near] = np.interp(times[near], stamps, column[np.isfinite(column)])
        return found


@dataclass(frozen=True)
class Rolling:
    """All that the rollers did on one lift."""

    sources: tuple[Track | CellExport, ...]
    remarks: tuple[Message, ...]

    @classmethod
    def of(cls, log: Log, drum_width: float) -> "Rolling":
        log, remarks = without_strays(log)
        sources: list[Track | CellExport] = []
        counted = np.isfinite(log.count)
        if counted.any() and (export := CellExport.of(log.take(counted))):
            sources.append(export)
            log = log.take(~counted)
        sources += [Track.of(own, drum_width) for own in by_machine(log)]
        return cls(tuple(sources), remarks)

    def extent(self) -> Floats:
        return np.concatenate([source.extent() for source in self.sources])

    def counts(self, grid: Grid, until: float = np.inf) -> Floats:
        counts = empty_counts(len(grid))
        for source in self.sources:
            source.add_to(counts, grid, float(seconds_of(until)))
        return counts

    def at(self, points: Floats, until: Floats) -> dict[str, Floats]:
        """What each point had had by its own day; NaN throughout where that is nothing."""
        rows = [self.counts(Grid.at(x, y), end) for (x, y), end in zip(points, until, strict=True)]
        counts = np.concatenate(rows)
        counts[counts[:, PASSES] == 0] = np.nan
        return cell_values(counts)

    def cells(self, boundary: Floats | None, size: float | None) -> Cells:
        """Within the boundary, or else the outline of what was rolled."""
        if not len(extent := self.extent()):
            raise InputError(words("log.never_moves"))
        export = next((s for s in self.sources if isinstance(s, CellExport)), None)
        size = size or (export.size if export else USUAL_CELL)
        corner = export.corner if export and size == export.size else (0.0, 0.0)
        grid = Grid.covering(extent if boundary is None else boundary, size, corner)
        counts = self.counts(grid)
        rolled = counts[:, PASSES] > 0
        inside = grid.outline(rolled) if boundary is None else grid.within(boundary)
        if not (inside & rolled).any():
            raise InputError(_no_overlap(extent, boundary, size))
        return Cells(grid, np.flatnonzero(inside), cell_values(counts[inside]))


def thickness(points: Floats, elevation: Floats, below: Iterable[Cells]) -> Floats:
    """Above the latest of the earlier lifts, given latest first, that takes in each point.

    Where that lift was not rolled the thickness is missing, and not measured from further down.
    """
    found, waiting = np.full(len(points), np.nan), np.flatnonzero(np.isfinite(elevation))
    for lift in below if len(waiting) else ():
        place = lift.find(points[waiting])
        done = waiting[place >= 0]
        found[done] = elevation[done] - lift.values["elevation"][place[place >= 0]]
        waiting = waiting[place < 0]
        if len(waiting) <= len(points) // 200:
            break
    return np.where(found > 0, found, np.nan)


def overlap(a: Floats, b: Floats) -> bool:
    """Whether the boxes around two sets of points meet."""
    if not len(a) or not len(b):
        return False
    return bool(np.all(a.min(axis=0) <= b.max(axis=0)) and np.all(b.min(axis=0) <= a.max(axis=0)))


def _no_overlap(extent: Floats, boundary: Floats | None, size: float) -> str:
    if boundary is None:
        return words("log.cells_too_large", size=size)
    if not overlap(extent, boundary) and overlap(extent[:, ::-1], boundary):
        return words("log.swapped")
    (x, y), (bx, by) = extent.mean(axis=0), boundary.mean(axis=0)
    return words("log.off_boundary", x=x, y=y, bx=bx, by=by)
