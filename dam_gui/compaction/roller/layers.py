"""Telling apart the lifts in one log, by elevation, time and place."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree

from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import SHIFT_PAUSE, THINNEST_LAYER
from dam_gui.support.arrays import Ints

_STRETCH_SECONDS, _BLOCK = 10.0, 2.0
_SAME_LEVEL_FOR = 7 * 86400.0
"""Seconds: the pause that ends a lift even where its elevation stays the same."""
_NEXT_AREA, _LEAST_SECONDS = 20.0, 120.0
_AROUND = [complex(east, north) for east in (-1, 0, 1) for north in (-1, 0, 1)]


@dataclass(eq=False)
class _Layer:
    surface: dict[complex, float] = field(default_factory=dict)
    stretches: list[Ints] = field(default_factory=list)
    last: float = 0

    def rise(self, surface: dict[complex, float]) -> float | None:
        """Of another surface over this one: None where they do not meet, NaN if not known."""
        for steps in ([0j], _AROUND):
            pairs = ((block + step, z) for block, z in surface.items() for step in steps)
            if rises := [z - self.surface[block] for block, z in pairs if block in self.surface]:
                return sorted(rises)[len(rises) // 2]
        return None

    def continues_in(self, surface: dict[complex, float], time: float) -> bool | None:
        if (rise := self.rise(surface)) is None:
            return None
        pause = SHIFT_PAUSE if np.isnan(rise) else _SAME_LEVEL_FOR
        return not abs(rise) > THINNEST_LAYER and time - self.last <= pause

    def lies_beside(self, other: _Layer) -> bool:
        if abs(self.last - other.last) > SHIFT_PAUSE or self.rise(other.surface) is not None:
            return False
        own, others = (np.array([*layer.surface]) for layer in (self, other))
        away, nearest = KDTree(np.c_[own.real, own.imag]).query(np.c_[others.real, others.imag])
        facing = away * _BLOCK <= _NEXT_AREA
        pairs = zip(others[facing].tolist(), own[nearest[facing]].tolist(), strict=True)
        rises = [other.surface[theirs] - self.surface[ours] for theirs, ours in pairs]
        return bool(rises) and not abs(np.median(rises)) > THINNEST_LAYER

    def absorb(self, other: _Layer) -> None:
        self.surface |= other.surface
        self.stretches += other.stretches
        self.last = max(self.last, other.last)


def find_layers(log: Log) -> Ints:
    """The lift of each fix, numbered from 0 in the order in which they were begun."""
    layers: list[_Layer] = []
    previous: dict[float, tuple[_Layer, int]] = {}
    blocks, places = np.floor(log.x / _BLOCK) + 1j * np.floor(log.y / _BLOCK), log.x + 1j * log.y
    for rows in sorted(_stretches(log), key=lambda rows: rows[0]):
        start, known = rows[0], log.z[rows][np.isfinite(log.z[rows])]
        level = float(np.median(known)) if len(known) else np.nan
        surface = dict.fromkeys(blocks[rows].tolist(), level)
        answers = {layer: layer.continues_in(surface, log.time[start]) for layer in layers}
        fitting = [layer for layer in layers[::-1] if answers[layer]]
        if not fitting and log.machine[start] in previous:
            own, end = previous[log.machine[start]]
            near = abs(places[start] - places[end]) <= _NEXT_AREA
            even = not abs(level - own.surface[blocks[end]]) > THINNEST_LAYER
            if answers.get(own, False) is None and near and even:
                fitting = [own] * bool(log.time[start] - log.time[end] <= SHIFT_PAUSE)
        if not fitting:
            layers.append(_Layer())
        layer = (fitting or layers[-1:])[0]
        for other in fitting[1:]:  # two rollers that began apart have met
            if layer.continues_in(other.surface, layer.last) is not False:
                layer.absorb(other)
                layers.remove(other)
        layer.surface |= surface
        layer.stretches.append(rows)
        layer.last, previous[log.machine[start]] = log.time[rows[-1]], (layer, rows[-1])
    return _numbered(log, _joined_across_lanes(layers))


def _joined_across_lanes(layers: list[_Layer]) -> list[_Layer]:
    """Work at one level in one shift is one lift, or a split would hide the lane left between."""
    kept: list[_Layer] = []
    for layer in layers:
        for other in [other for other in kept if layer.lies_beside(other)]:
            layer.absorb(other)
            kept.remove(other)
        kept.append(layer)
    return kept


def _stretches(log: Log) -> Iterator[Ints]:
    """A few seconds of one roller, within which it does not step up or down."""
    for machine in np.unique(log.machine):
        rows = np.flatnonzero(log.machine == machine)
        new = np.diff(log.time[rows] // _STRETCH_SECONDS) != 0
        new |= np.abs(np.diff(log.z[rows])) > THINNEST_LAYER
        yield from np.split(rows, np.flatnonzero(new) + 1)


def _numbered(log: Log, layers: list[_Layer]) -> Ints:
    """A few moments at another height are a ramp or a fault, and stay with the work before them."""
    seconds = [sum(np.ptp(log.time[rows]) for rows in layer.stretches) for layer in layers]
    numbers = np.full(len(log), -1)
    for number, layer in enumerate(layers):
        if seconds[number] >= min(_LEAST_SECONDS, max(seconds)):
            numbers[np.concatenate(layer.stretches)] = number
    for machine in np.unique(log.machine):
        own = numbers[rows := np.flatnonzero(log.machine == machine)]
        last = np.maximum.accumulate(np.where(own >= 0, np.arange(len(own)), (own >= 0).argmax()))
        numbers[rows] = np.where(own[last] >= 0, own[last], np.argmax(seconds))
    _, first, which = np.unique(numbers, return_index=True, return_inverse=True)
    return np.asarray(first.argsort().argsort()[which])
