"""Each roller of a lift: when and where it went, and how fast."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dam_gui.compaction.roller.pass_counts import Counting
from dam_gui.compaction.roller.rolling import Rolling
from dam_gui.compaction.roller.track import Track
from dam_gui.support.arrays import Matrix
from dam_gui.support.bounds import Metres
from dam_gui.support.clock import DAY_SECONDS, Day

_STRAY, _MOST_POINTS, _MOST_ROUNDS = 0.15, 3000, 12
"""A stored track keeps within so many metres of the log's, unless that takes too many points."""


@dataclass(frozen=True)
class Roller:
    name: str
    drum_width: float
    """NaN for a cell export, which has been swept already."""
    x: Metres
    y: Metres
    day: Day
    speed: float
    """At its last fix under way."""
    too_fast: float
    """% of its fixes under way."""
    begun: Day | None = None
    mean_speed: float = np.nan
    path: Matrix = field(default_factory=lambda: np.empty((0, 2)), compare=False)
    """Its track, thinned, with a row of NaN after each run. A cell export has none."""

    def __post_init__(self) -> None:
        if self.path.shape[1] != 2:
            raise ValueError("a track is eastings and northings")


def rollers_of(rolling: Rolling, names: Sequence[str], counting: Counting) -> tuple[Roller, ...]:
    found = []
    for source in rolling.recorded:
        log, width = source.log, source.drum_width if isinstance(source, Track) else np.nan
        for machine in np.unique(log.machine):
            rows = np.flatnonzero(log.machine == machine)
            rows = rows[np.argsort(log.time[rows], kind="stable")]
            speeds, last = log.speed[rows][log.speed[rows] > 0], rows[-1]
            pace = (
                (speeds[-1], 100 * counting.too_fast(speeds).mean())
                if len(speeds)
                else (np.nan,) * 2
            )
            place = float(log.x[last]), float(log.y[last]), float(log.time[last] / DAY_SECONDS)
            name = names[int(machine)] if machine >= 0 else ""
            begun = float(log.time[rows[0]] / DAY_SECONDS)
            mean = float(speeds.mean()) if len(speeds) else np.nan
            path = thinned(source) if isinstance(source, Track) else np.empty((0, 2))
            found.append(
                Roller(name, width, *place, float(pace[0]), float(pace[1]), begun, mean, path)
            )
    return tuple(sorted(found, key=lambda roller: roller.name))


def thinned(track: Track) -> Matrix:
    """Douglas and Peucker's method, on all the runs at once. Every run keeps its ends."""
    if not len(track.runs):
        return np.empty((0, 2))
    lengths = np.diff(track.runs)[:, 0] + 1
    ends, order = lengths.cumsum(), np.arange(lengths.sum())
    rows = track.vertices[order + np.repeat(track.runs[:, 1] + 1 - ends, lengths)]
    points, kept = track.log.x[rows] + 1j * track.log.y[rows], np.zeros(len(rows), bool)
    kept[ends - lengths] = kept[ends - 1] = True
    for _ in range(_MOST_ROUNDS):
        marks, chord = np.flatnonzero(kept), kept.cumsum() - 1
        along = np.diff(points[marks], append=points[-1])[chord]
        from_start = points - points[marks][chord]
        share = (from_start * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-12)
        away = np.abs(from_start - share.clip(0, 1) * along)
        farthest = (away > _STRAY) & (away == np.maximum.reduceat(away, marks)[chord])
        if not farthest.any() or len(marks) + farthest.sum() > _MOST_POINTS:
            break
        kept |= farthest
    path = np.column_stack([points.real, points.imag])[kept].round(2)
    return np.insert(path, kept.cumsum()[ends - 1], np.nan, axis=0)
