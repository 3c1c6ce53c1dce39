"""Fitting one cell under every creep law, alone or with what other cells have shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from dam_gui.settlement.models.fill_creep import laws
from dam_gui.settlement.models.fill_creep.inference import Errors, Solved, solve, whiten
from dam_gui.settlement.models.fill_creep.loading import (
    AT_ONCE,
    FILL,
    STIFFENING,
    WATER,
    Loading,
    by_law,
)
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.record import Siting
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats

_USUAL_STIFFENING = np.array([0.35, 0.35, 0.2, 0.1])
# First impoundment commonly adds about this share of a cell's settlement; upstream, more.
_WATER_SHARE = 0.12
# A year's creep as a share of the compression: before any cell is read, and between cells.
_USUAL_CREEP, _CREEP_DOUBT, _CELLS_DIFFER = 0.2, 0.4, 0.25
_ROUGH_TIMES = np.array([12.0, 70, 400])
_SURFACE_EVIDENCE = 4
_USUAL_SLOPE = 1.45
# mm for a metre of fill. Under little cover, more than this is the work of earlier loads.
_SOFTEST, _LITTLE_COVER = 100.0, 10.0


@dataclass(frozen=True)
class Estimate:
    loading: Loading
    mix: Floats
    errors: Errors
    solved: Solved
    weights: Floats
    """Of each law."""
    last_level: Floats
    """The filter's, for each of `Loading.columns` and then the readings."""
    last_row: Floats
    last_variance: float
    offset: float
    cover: float
    surface_seen: bool
    """Whether the record itself shows the slope being passed."""


def estimate(
    readings: Series, loads: Loads, siting: Siting, peers: Sequence[Estimate] = ()
) -> Estimate:
    """`readings` are daily, and grow as the cell settles."""
    cell = _Cell(readings, loads, siting, peers)
    loading, seen = cell.find_surface()
    mix = cell.rough(loading)[1]
    mean, covariance, plausible = cell.priors_by_law()

    def fitted(columns: Floats, errors: Errors, which: slice) -> tuple[Solved, Floats, float]:
        whitened, variances, level = cell.whitened(columns, errors)
        spread = by_law(whitened[:, :-1], laws.spectra()[which])
        target = np.broadcast_to(whitened[:, -1:], (*spread.shape[:2], 1))
        solved = solve(np.concatenate([spread, target], axis=2), mean[which], covariance[which])
        evidence = solved.evidence - np.log(variances).sum() / 2
        return replace(solved, evidence=evidence), level, float(variances[-1])

    columns = loading.columns(loads, readings.days, mix)
    first = fitted(columns, cell.first_errors, slice(None))[0]
    law = slice(best := int(np.argmax(first.evidence + plausible)), best + 1)
    choice = product((0.75, 1, 1.4), (0.004, 0.015, 0.05, 0.15, 0.4, 1), (2.5, 6), (0.1, 3))
    errors = max(
        (Errors(cell.first_errors.noise * scale, *rest) for scale, *rest in choice),
        key=lambda errors: fitted(columns, errors, law)[0].evidence[0],
    )
    found = first.coefficients[best]
    mix = found[:AT_ONCE] + mix * np.repeat(found[AT_ONCE : AT_ONCE + 2], [5, 4])
    mix[-1] = 0  # what recovers does not creep
    columns = loading.columns(loads, readings.days, mix)
    solved, level, variance = fitted(columns, errors, slice(None))
    weights = np.exp((odds := solved.evidence + plausible) - odds.max())
    return Estimate(
        loading,
        mix,
        errors,
        solved,
        weights / weights.sum(),
        level,
        columns[-1],
        errors.noise**2 * (1 - errors.noise**2 / variance),
        siting.offset,
        cell.cover,
        seen,
    )


class _Cell:
    """The scales of one record, and the priors that follow from them and from its peers."""

    def __init__(
        self, readings: Series, loads: Loads, siting: Siting, peers: Sequence[Estimate]
    ) -> None:
        self.readings, self.loads, self.siting, self.peers = readings, loads, siting, peers
        noise = readings.noise()
        self.first_errors, self.movement = Errors(noise, 0.05), readings.movement(noise)
        self.size = max(float(np.ptp(readings.values)), 10 * noise)
        at = loads.index(readings.days)
        fill = np.maximum.accumulate(loads.values.get("fill", np.zeros(len(loads.days))))[at]
        self.cover, lowest, head = float(fill[-1] - fill[0]), None, 30.0
        if "level" in loads.values:
            level = loads.values["level"][at]
            lowest, by_dam = float(level.min()), "fill" in loads.values and not siting.own_fill
            head = max(head, np.ptp(level), (fill[-1] - lowest) * by_dam)
        # A fill counted from the ground, rather than from the sea, says nothing of the head.
        head = min(head, 350) if np.isnan(siting.height) else siting.height
        self.loading = Loading(float(readings.days[0]), float(fill[0]), lowest, float(head))
        self._set_priors()

    def whitened(self, columns: Floats, errors: Errors) -> tuple[Floats, Floats, Floats]:
        lasting = errors.lasting(self.readings, self.movement)
        noise = np.full(len(lasting), errors.noise**2)
        return whiten(np.column_stack([columns, self.readings.values]), lasting, noise)

    def rough(self, loading: Loading) -> tuple[float, Floats]:
        """The evidence, and the mix of the shapes, under creep of no particular law."""
        mix = np.r_[self.mean[FILL], 0, self.water, 0, 0]
        columns = loading.columns(self.loads, self.readings.days, mix, _ROUGH_TIMES)
        columns[:, -3:] *= 0.1 * self.size
        covariance = np.eye(AT_ONCE + 9) / 4
        covariance[:AT_ONCE, :AT_ONCE] = self.covariance
        whitened = self.whitened(columns, self.first_errors)[0]
        solved = solve(whitened[None], np.r_[self.mean, np.zeros(9)], covariance)
        found = solved.coefficients[0]
        creep = found[AT_ONCE:].reshape(3, 3).sum(axis=1)[:2] + 0.01
        mix = found[:AT_ONCE] + mix * np.repeat(creep, [5, 4])
        return float(solved.evidence[0]), np.r_[mix[:-1], 0]

    def find_surface(self) -> tuple[Loading, bool]:
        """Where the slope passes over the cell: by the record, the outline, or other cells."""
        open_topped, cover = self.loading, self.cover
        if self.siting.own_fill or "fill" not in self.loads.values:
            return open_topped, False

        def evidence(loading: Loading) -> float:
            return self.rough(loading)[0]

        if cover > 5:
            heights = open_topped.first_fill + cover * np.linspace(0.05, 1, 16)
            trials = [replace(open_topped, surface=at, taper=0.02 * cover) for at in heights]
            for step in (0.04, 0.02, 0.008):
                best = max(trials, key=evidence)
                tapers = [0.3, 3, 7, 15] if step > 0.01 else best.taper * np.array([0.7, 1, 1.4])
                trials = [
                    replace(best, surface=(best.surface or 0) + k * step * cover, taper=taper)
                    for k, taper in product((-1, 0, 1), tapers)
                ]
            best = max(trials, key=evidence)
            if evidence(best) > evidence(open_topped) + _SURFACE_EVIDENCE:
                return best, True
        seen = [peer for peer in self.peers if peer.surface_seen]
        if np.isinf(surface := self.siting.surface):
            return open_topped, False
        if np.isnan(surface) and np.isnan(surface := _surface_by_peers(self.siting.offset, seen)):
            return open_topped, False
        taper = float(np.median([peer.loading.taper for peer in seen])) if seen else 1.0
        surface = max(surface, open_topped.first_fill + cover + taper)
        return replace(open_topped, surface=surface, taper=taper), False

    def priors_by_law(self) -> tuple[Floats, Floats, Floats]:
        """The coefficients' means and covariances, and the logarithm of each law's own prior."""
        prior = laws.prior()
        plausible, creep = np.log(prior), np.full(len(prior), _USUAL_CREEP)
        variance = np.full(len(prior), _CREEP_DOUBT**2)
        if self.peers:
            theirs = np.array([peer.solved.coefficients[:, AT_ONCE] for peer in self.peers])
            doubts = np.array([peer.solved.covariance[:, AT_ONCE, AT_ONCE] for peer in self.peers])
            trusted = 1 / (doubts + (_CELLS_DIFFER * theirs) ** 2 + 1e-4)
            pooled = 1 / (trusted.sum(axis=0) + 1 / variance)
            creep = pooled * ((trusted * theirs).sum(axis=0) + creep / variance)
            scatter = np.average((theirs - creep) ** 2, axis=0, weights=trusted)
            variance = pooled + np.maximum((_CELLS_DIFFER * creep) ** 2, scatter) + 1e-4
            for peer in self.peers:  # any of which may be in another zone, or faulty
                plausible += np.log(0.9 * peer.weights / prior + 0.1)
        mean, covariance = np.zeros((len(prior), AT_ONCE + 3)), np.zeros((len(prior), 12, 12))
        mean[:, :AT_ONCE], covariance[:, :AT_ONCE, :AT_ONCE] = self.mean, self.covariance
        both = slice(AT_ONCE, AT_ONCE + 2)
        mean[:, both], covariance[:, both, both] = creep[:, None], variance[:, None, None]
        covariance[:, -2, -2] += (0.4 * creep) ** 2  # water's creep is like fill's, not the same
        mean[:, -1], covariance[:, -1, -1] = 0.01 * self.size, (self.size / 2) ** 2
        return mean, covariance, plausible

    def _set_priors(self) -> None:
        """A young cell takes its stiffening, and until it has been loaded its stiffness too, from
        those that have borne more. Its response to fill is all that speaks of water yet to come."""
        older = [p for p in self.peers if p.cover > max(0.8 * self.cover, 1) and p.mix[:4].any()]
        shape = _USUAL_STIFFENING
        if older:
            shapes = [peer.mix[:4] / peer.mix[:4].sum() for peer in older]
            shape = np.average(shapes, axis=0, weights=[peer.cover for peer in older])
        softness = self.size / (-STIFFENING * np.expm1(-max(self.cover, 1) / STIFFENING) @ shape)
        if self.cover <= _LITTLE_COVER:
            softness = min(softness, _SOFTEST)
        if older and self.cover < 3:
            softness = 1.3 * np.median([peer.mix[:4].sum() for peer in older])
        upstream = np.exp(-np.clip(np.nan_to_num(self.siting.offset) / 60, -0.6, 0.6))
        self.water = _WATER_SHARE * self.size * upstream
        if self.cover < 3 and not older:  # then the water may be the whole of it
            self.water = self.size / 2
        self.mean = np.r_[0.8 * softness * shape, 0, self.water * np.array([0.15, 0.5, 0.25, 0.1])]
        apart = np.r_[
            softness * np.array([5, 5, 5, 5, 3]) / 20, self.water * np.array([3, 5, 5, 3]) / 10
        ]
        self.covariance = np.diag(apart**2)
        for load in (FILL, WATER):
            self.covariance[load, load] += np.outer(self.mean[load], self.mean[load])


def _surface_by_peers(offset: float, seen: list[Estimate]) -> float:
    """The slope through those that it has passed; NaN where that cannot be told."""
    known = [(abs(p.offset), p.loading.surface) for p in seen if np.isfinite(p.offset)]
    if not (known and abs(offset) > 8):
        return np.nan
    offsets, surfaces = np.array(known, float).T
    apart, doubt = offsets - offsets.mean(), 10.0**2
    fall = (doubt / _USUAL_SLOPE - apart @ surfaces) / (doubt + apart @ apart)
    return float(np.median(surfaces + fall * (offsets - abs(offset))))
