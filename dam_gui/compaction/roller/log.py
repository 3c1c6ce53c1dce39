"""A lift's roller log, and the positions in it that cannot be right."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import DAY_SECONDS, time_text
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, message, words

_BLOCK, _LINKED_BLOCKS = 100.0, 3
_STRAY_SHARE, _ANOTHER_SITE = 0.05, 2000.0


@dataclass(frozen=True)
class Log:
    """One entry a fix, or a pass over a cell. What is not recorded is NaN."""

    time: Floats
    """Ascending; in seconds, which only the loops over a log use."""
    x: Floats
    y: Floats
    z: Floats
    vibration: Floats
    speed: Floats
    force: Floats
    machine: Floats
    """A number for each roller's name, and -1 for none."""
    count: Floats
    """A cell export's pass number or pass count. Once swept: the passes that a row stands for."""
    cmv: Floats
    """The roller's own measure of the ground's stiffness, on its maker's scale."""
    frequency: Floats
    amplitude: Floats

    @classmethod
    def joined(cls, logs: Sequence[Log]) -> Log:
        """One after the other, so not in order of time."""
        return cls(*(np.concatenate([getattr(log, f.name) for log in logs]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.time)

    def take(self, rows: Ints | Mask) -> Log:
        return Log(*(getattr(self, field.name)[rows] for field in fields(self)))


def without_strays(log: Log) -> tuple[Log, tuple[Message, ...]]:
    """Leaves out the few positions that lie hundreds of metres from all the rest."""
    if max(np.ptp(log.x), np.ptp(log.y)) < _BLOCK * _LINKED_BLOCKS:
        return log, ()
    part = _parts(log)
    sizes = np.bincount(part)
    main = part == sizes.argmax()
    centre = np.array([np.median(log.x[main]), np.median(log.y[main])])
    distance = np.hypot(log.x - centre[0], log.y - centre[1])
    stray = ~main & (sizes[part] <= max(_STRAY_SHARE * len(log), 3))
    if len(apart := np.flatnonzero(~main & ~stray & (distance > _ANOTHER_SITE))):
        raise InputError(
            words(
                "log.two_sites",
                count=len(apart),
                total=len(log),
                distance=distance[apart[0]] / 1000,
                x=log.x[apart[0]],
                y=log.y[apart[0]],
            )
        )
    if not stray.any():
        return log, ()
    first = int(stray.argmax())
    remark = message(
        "log.stray_fixes",
        count=int(stray.sum()),
        time=time_text(log.time[first] / DAY_SECONDS),
        x=float(log.x[first]),
        y=float(log.y[first]),
        distance=float(distance[first] / 1000),
    )
    return log.take(~stray), (remark,)


def _parts(log: Log) -> Ints:
    """Numbers the groups of positions that no chain of nearby blocks joins."""
    block = np.floor(log.x / _BLOCK) + 1j * np.floor(log.y / _BLOCK)
    entered = np.r_[True, block[1:] != block[:-1]]
    blocks, which = np.unique(block[entered], return_inverse=True)
    tree = KDTree(np.column_stack([blocks.real, blocks.imag]))
    part: Ints = connected_components(tree.sparse_distance_matrix(tree, _LINKED_BLOCKS, np.inf))[1]
    return np.asarray(part[which][entered.cumsum() - 1])
