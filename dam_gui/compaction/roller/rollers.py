"""Each roller of a lift: where it was last, and how fast it went."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.roller.pass_counts import Counting
from dam_gui.compaction.roller.rolling import Rolling
from dam_gui.compaction.roller.track import Track
from dam_gui.support.bounds import Metres
from dam_gui.support.clock import DAY_SECONDS, Day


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
            found.append(Roller(name, width, *place, float(pace[0]), float(pace[1])))
    return tuple(sorted(found, key=lambda roller: roller.name))
