"""Which lift a pit belongs to: by its name however it is typed, or by its place and time."""

import re
import unicodedata
from collections.abc import Callable, Mapping

import numpy as np

from dam_gui.compaction.pits.table import Pits
from dam_gui.compaction.roller.pass_counts import THINNEST_LAYER, Counting, Passes
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import DAY_SECONDS

USUAL_WAIT, LONGEST_WAIT = 7, 60
"""Days from the end of a lift's rolling to its pits."""
_DEEPEST_PIT, _NEW_SPELL = 1.0, 1 / 24
Ground = Callable[[str, Floats], tuple[Mask, Floats, Floats]]
"""For a lift and points: which lie on it, its elevation there, and the day of its first pass."""


def lift_key(name: str) -> str:
    """The same for C-24, c24 and Ｃ－０２４, but not for 1-12 and 11-2."""
    parts = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(part.lstrip("0") or "0" for part in parts) or name.strip()


def lifts_under(
    pits: Pits, z: Floats, spans: Mapping[str, tuple[float, float]], ground: Ground
) -> list[list[str]]:
    """For each pit, the lifts that may have been the surface where and when it was dug, the
    likeliest first. `spans` are their first and last days, in order."""
    places, until = np.column_stack([pits.x, pits.y]), pits.dug_by
    found: list[list[str]] = [[] for _ in range(len(pits))]
    waiting = np.isfinite(pits.x + pits.y)
    # An elevation may be that of a pit's floor, but beside a lift's name it is taken to confirm it.
    depth = np.where(np.array(pits.lifts, dtype=str) == "", _DEEPEST_PIT, THINNEST_LAYER)
    for lift, (first, last) in reversed(list(spans.items())):
        rows = np.flatnonzero(waiting & (first < until) & ~(pits.days > last + LONGEST_WAIT))
        if not len(rows):
            continue
        on, level, begun = ground(lift, places[rows])
        begun, height = np.where(np.isnan(begun), first, begun), z[rows] - level
        on &= (begun < until[rows]) & ~(height > THINNEST_LAYER) & ~(height < -depth[rows])
        level_with = on & (np.abs(height) < THINNEST_LAYER / 2)
        for i, sure in zip(rows[on], level_with[on], strict=True):
            found[i] = [lift] if sure else [*found[i], lift]
        waiting[rows[level_with | (on & (begun <= pits.days[rows]))]] = False
    return found


def rolled_again(pits: Pits, passes: Passes, counting: Counting) -> dict[str, float]:
    """By pit: the day on which its ground was first rolled after it was dug, if it was.

    Where its date leaves that open, it is a short second spell of vibrating after a pause. Only a
    pass that is on record, and counts towards the specification, will do.
    """
    found, passes = {}, passes.on_record()
    fixes = passes.fixes
    counts = counting.vibrating(fixes.vibration) & ~counting.too_fast(fixes.speed)
    for i, name in enumerate(pits.names):
        rows = passes.rows[(passes.cells == i) & (fixes.vibration[passes.rows] != 0)]
        days = fixes.time[rows] / DAY_SECONDS
        again = days > pits.dug_by[i]
        if not pits.days[i] % 1 > 0:
            resumed = (np.diff(days, prepend=np.inf) > _NEW_SPELL) & ~(days < pits.days[i])
            again |= resumed & (np.arange(len(days)) >= len(days) / 2)
        again = np.logical_or.accumulate(again) & counts[rows]
        if again.any():
            found[name] = float(days[again.argmax()])
    return found
