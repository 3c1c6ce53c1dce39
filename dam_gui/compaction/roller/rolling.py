"""From a lift's log to its cells: passes, speed, elevation and weather."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dam_gui.compaction.roller.cell_export import CellExport
from dam_gui.compaction.roller.coverage import shortfall
from dam_gui.compaction.roller.duplicates import (
    on_tracks_clock,
    without_reexports,
    without_repeats,
    without_shadows,
)
from dam_gui.compaction.roller.fixes import by_machine
from dam_gui.compaction.roller.gaps import Gap, find_gaps
from dam_gui.compaction.roller.grid import MOST_CELLS, Edge, Grid
from dam_gui.compaction.roller.log import Log, without_strays
from dam_gui.compaction.roller.pass_counts import Basis, Counting, Passes, cell_values
from dam_gui.compaction.roller.replays import without_replays
from dam_gui.compaction.roller.track import Track
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.bounds import require_alike
from dam_gui.support.clock import DAY_SECONDS, seconds_of, time_text
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, message, words

USUAL_CELL = 0.5
_WEATHER_REACH = 3 * 3600.0
_SAME_PASS_SECONDS = 3.0


@dataclass(frozen=True)
class Cells:
    """The cells of a lift. `values` has those of `pass_counts.cell_values`, and what joins them."""

    grid: Grid
    numbers: Ints
    """Ascending."""
    values: dict[str, Floats]
    noise: float = 0
    """The standard deviation of one pass's elevation, m."""
    exported: bool = False
    """The counts are a cell export's own, and not samples of a track."""

    @classmethod
    def none(cls) -> Cells:
        """Of a lift that has no log."""
        return cls(Grid.at(0, 0), np.empty(0, np.int64), {})

    def __post_init__(self) -> None:
        require_alike(self.numbers, *self.values.values())
        inside = not len(self) or 0 <= self.numbers.min() <= self.numbers.max() < len(self.grid)
        if not inside or len(self.grid) > MOST_CELLS:
            raise ValueError("the cells must lie on a grid that can be drawn")

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def area(self) -> float:
        return len(self) * self.grid.size**2

    def column(self, name: str) -> Floats:
        return self.values.get(name, np.full(len(self), np.nan))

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
        for name, (stamps, values, reach) in self._records.items():
            later = np.searchsorted(stamps, times).clip(max=len(stamps) - 1)
            near = np.abs(stamps[[later, (later - 1).clip(0)]] - times).min(axis=0) <= reach
            found[name][near] = np.interp(times[near], stamps, values)
        return found

    @cached_property
    def _records(self) -> dict[str, tuple[Floats, Floats, float]]:
        records = {}
        for name, column in self.columns.items():
            if len(stamps := seconds_of(self.days[np.isfinite(column)])):
                step = float(np.median(np.diff(stamps))) if len(stamps) > 1 else 0.0
                reach = min(max(_WEATHER_REACH, step), DAY_SECONDS)
                records[name] = stamps, column[np.isfinite(column)], reach
        return records


@dataclass(frozen=True)
class Rolling:
    """All that the rollers did on one lift."""

    sources: tuple[Track | CellExport, ...]
    remarks: tuple[Message, ...]

    @classmethod
    def of(cls, log: Log, drum_width: float, own_widths: Mapping[int, float] = {}) -> Rolling:
        """`own_widths` are by the number of the machine."""
        log, remarks = without_strays(log)
        whole, log, gaps = len(log), without_repeats(log), list[Gap]()
        sources: list[Track | CellExport] = []
        counted, used = np.isfinite(log.count), 0
        rows = without_reexports(log.take(counted))
        if len(rows) and not counted.all():
            rows = on_tracks_clock(rows, by_machine(log.take(~counted)))
        if len(rows) and (export := CellExport.of(rows)):
            sources.append(export)
            log, used = log.take(~counted), len(rows)
        for own in without_shadows(by_machine(without_replays(log))):
            track = Track.of(own, own_widths.get(int(own.machine[0]), drum_width))
            found, ways = find_gaps(track)
            sources, gaps, used = [*sources, track, *ways], gaps + found, used + len(own)
        if whole - used > whole / 100:
            remarks += (message("log.duplicates", count=whole - used),)
        return cls(tuple(sources), (*remarks, *_gap_remarks(gaps)))

    @property
    def recorded(self) -> list[Track | CellExport]:
        return [source for source in self.sources if source.basis <= Basis.EXPORTED]

    def extent(self) -> Floats:
        return np.concatenate([source.extent() for source in self.recorded])

    def passes(self, *grids: Grid) -> Passes:
        """The cells of several grids are numbered on from each other."""
        fixes, bases, ranks = self._by_time
        keys, size = [], 0
        for grid in grids:
            for source, rank in zip(self.sources, ranks, strict=True):
                cells, rows = source.over(grid)
                keys.append((cells + size) * len(fixes) + rank[rows])
            size += len(grid)
        cells, rows = np.divmod(np.sort(np.concatenate(keys)), len(fixes))
        passes = Passes(size, cells, rows, fixes, bases)
        return _once_each(passes) if len({s.basis for s in self.recorded}) > 1 else passes

    def passes_at(self, points: Floats) -> Passes:
        return self.passes(*(Grid.at(x, y) for x, y in points))

    def at(self, points: Floats, until: Floats, counting: Counting) -> dict[str, Floats]:
        """What each point had had by its own day; NaN throughout where that is nothing."""
        passes = self.passes_at(points)
        passes = passes.take(passes.fixes.time[passes.rows] <= seconds_of(until)[passes.cells])
        values = cell_values(passes, counting)[0]
        return {name: np.where(values["passes"] > 0, v, np.nan) for name, v in values.items()}

    def cells(self, edge: Edge, size: float | None, counting: Counting | None = None) -> Cells:
        """Within the edge, or else the outline of what was rolled. With a way of `counting`, they
        have their `coverage.shortfall` too."""
        if not len(extent := self.extent()):
            raise InputError(words("log.never_moves"))
        export = next((s for s in self.sources if isinstance(s, CellExport)), None)
        size = size or (export.size if export else USUAL_CELL)
        corner = export.corner if export and size == export.size else (0.0, 0.0)
        boundary = np.concatenate(edge.boundaries) if edge.boundaries else None
        grid = Grid.covering(extent if boundary is None else boundary, size, corner)
        values, noise = cell_values(self.passes(grid), counting or Counting())
        rolled = values["passes"] > 0
        inside = edge.encloses(grid) & (grid.outline(rolled) if boundary is None else True)
        if not (inside & rolled).any():
            raise InputError(_no_overlap(extent, boundary, size))
        if counting:
            values |= shortfall(self.sources, grid, edge, counting)
        values = {name: column[inside] for name, column in values.items()}
        return Cells(grid, np.flatnonzero(inside), values, noise, export is not None)

    @cached_property
    def _by_time(self) -> tuple[Log, Ints, list[Ints]]:
        """Every source's fixes, the basis of each, and where each source's rows are among them."""
        logs = [source.log for source in self.sources]
        fixes, lengths = Log.joined(logs), list(map(len, logs))
        order, rank = np.argsort(fixes.time, kind="stable"), np.empty(len(fixes), np.int64)
        rank[order] = np.arange(len(fixes))
        bases = np.repeat([int(source.basis) for source in self.sources], lengths)
        return fixes.take(order), bases[order], np.split(rank, np.cumsum(lengths)[:-1])


def _once_each(passes: Passes) -> Passes:
    """An export of the work that a track also holds adds nothing to it."""
    time, bases = passes.fixes.time[passes.rows], passes.bases[passes.rows]
    together = (np.diff(passes.cells) == 0) & (np.diff(time) <= _SAME_PASS_SECONDS)
    tracked = np.isin(bases, (Basis.TRACKED, Basis.INFERRED))
    beside = np.zeros(len(time), dtype=bool)
    beside[1:] = together & tracked[:-1]
    beside[:-1] |= together & tracked[1:]
    repeated = np.zeros(passes.size, dtype=bool)
    repeated[passes.cells[beside & (bases == Basis.EXPORTED)]] = True
    unlisted = (passes.fixes.count[passes.rows] > 1) & repeated[passes.cells]
    return passes.take(~((bases == Basis.EXPORTED) & (beside | unlisted)))


def _gap_remarks(gaps: list[Gap]) -> list[Message]:
    if not gaps:
        return []
    longest = max(gaps, key=lambda gap: gap.seconds)
    total, time = sum(gap.seconds for gap in gaps), time_text(longest.time / DAY_SECONDS)
    return [message("log.gaps", count=len(gaps), total=total, longest=longest.seconds, time=time)]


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
