"""The trained forecaster: the likely creep laws of one cell, each with its coefficients."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.fill_creep import laws
from dam_gui.settlement.models.fill_creep.estimation import Estimate, estimate
from dam_gui.settlement.models.fill_creep.inference import Errors
from dam_gui.settlement.models.fill_creep.loading import AT_ONCE, FILL, WATER, Loading, by_law
from dam_gui.settlement.models.training import Trainer
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.outliers import sound_readings
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Cube, Floats, Matrix
from dam_gui.support.clock import YEAR, Day
from dam_gui.support.progress import Progress, Step

_MOST_LAWS = 24
_FEWEST_OF_A_PEER = 8
_MOST_READINGS = 400
# What even a well fitted model may miss, as a share of the response to new load and of the creep.
_LOAD_DOUBT, _CREEP_DOUBT = 0.05, 0.15
_alone: dict[str, Estimate] = {}
"""Each cell's estimate by itself, which all its neighbours ask for."""


@dataclass(frozen=True)
class FillCreep:
    loading: Loading
    mix: Floats
    errors: Errors
    sign: float
    """-1 for a record that falls as the dam settles."""
    last_day: Day
    weights: Floats
    spectra: Matrix
    coefficients: Matrix
    covariance: Cube
    level: Floats
    """Under each law, the settlement on the last day with the noise filtered out."""
    lag: Matrix
    """How far the filter trailed each column then, through which the coefficients bear on it."""
    level_variance: float

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Self:
        """`fill-log` keeps to the logarithm, as a hedge against a law that ends too soon."""
        record, data, peers = trainer.record, trainer.data, []
        for peer in record.peers:
            progress(Step(0))
            peers += _by_itself(peer)
        sign, readings = _growing(data.readings)
        found = estimate(readings, data.loads, record.siting, peers)
        odds = found.weights + 1e-12 * laws.prior()
        odds = odds * (np.abs(laws.SHAPES) < 0.1) if name == "fill-log" else odds
        kept = np.argsort(-odds, kind="stable")[: min(_MOST_LAWS, np.count_nonzero(odds))]
        spectra, coefficients = laws.spectra()[kept], found.solved.coefficients[kept]
        lag = by_law((found.last_row - found.last_level[:-1])[None], spectra)[:, 0]
        return cls(
            found.loading,
            found.mix,
            found.errors,
            sign,
            float(readings.days[-1]),
            odds[kept] / odds[kept].sum(),
            spectra,
            coefficients,
            found.solved.covariance[kept],
            found.last_level[-1] + (lag * coefficients).sum(axis=1),
            lag,
            found.last_variance,
        )

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        columns = self.loading.columns(loads, np.r_[self.last_day, days], self.mix)
        mean = self.weights @ self.coefficients[:, :AT_ONCE]
        creep = np.einsum("l,lk,lt->kt", self.weights, self.coefficients[:, AT_ONCE:], self.spectra)
        parts = dict.fromkeys(Part, np.zeros(len(columns)))
        parts[Part.FILL] = columns[:, FILL] @ mean[FILL]
        parts[Part.WATER] = columns[:, WATER] @ mean[WATER]
        parts[Part.CREEP] = columns[:, AT_ONCE:] @ creep.ravel()
        # Tied to the last day under these same loads, as a later survey may redraw those before it.
        parts[Part.CREEP] += self.weights @ self.level - sum(part[0] for part in parts.values())
        return {part: self.sign * values[1:] for part, values in parts.items()}

    def doubts(self, loads: Loads, days: Floats) -> tuple[Floats, Floats, Floats]:
        """From the last day on: the forecast; its errors as columns, each of which has a weight
        that is standard normal; and the part of the forecast that is due to water."""
        columns = self.loading.columns(loads, np.r_[self.last_day, days], self.mix)
        moves = by_law(columns - columns[0], self.spectra)
        told = (moves * self.coefficients[:, None]).sum(axis=2) + self.level[:, None]
        best, mean = int(self.weights.argmax()), self.weights @ told
        values, vectors = np.linalg.eigh(
            self.covariance[best] + np.diag((_CREEP_DOUBT * self.coefficients[best]) ** 2 / 4)
        )
        by_laws = ((told - mean) * np.sqrt(self.weights)[:, None]).T
        # Some fills flow on at a steady rate, which none of the laws does.
        flow = _CREEP_DOUBT * moves[best, :, AT_ONCE:] @ self.coefficients[best, AT_ONCE:]
        flow *= 1.5 * (np.r_[self.last_day, days] - self.last_day) / YEAR
        errors = np.column_stack([moves[best] @ (vectors * np.sqrt(values.clip(0))), by_laws, flow])
        return self.sign * mean, errors, moves[best, :, WATER] @ self.mix[WATER].clip(0)

    def variance(self, loads: Loads, days: Floats, since: float | None = None) -> Floats:
        """Of a reading about the forecast: from training's end, or from the reading of `since`."""
        start, noise = self.last_day if since is None else since, self.errors.noise**2
        return np.asarray(
            self.movement_variance(loads, np.array([start]), days, filtered=since is None)
            + noise * (1 + self.errors.drift * np.abs(days - start) / YEAR)
            + (self.level_variance if since is None else noise)
        )

    def movement_variance(
        self, loads: Loads, starts: Floats, days: Floats, filtered: bool = False
    ) -> Floats:
        """Of the true movement from `starts` to `days`; `filtered`, from the last level."""
        columns = self.loading.columns(loads, np.r_[starts, days], self.mix)
        moves = by_law(columns[len(starts) :] - columns[: len(starts)], self.spectra)
        shares = moves * self.coefficients[:, None]
        told = shares.sum(axis=2) + filtered * self.level[:, None]
        reach = moves + filtered * self.lag[:, None]
        unsure = ((reach @ self.covariance) * reach).sum(axis=2)
        by_load = self.weights @ shares[..., :AT_ONCE].sum(axis=2)
        by_creep = self.weights @ shares[..., AT_ONCE:].sum(axis=2)
        return np.asarray(
            self.weights @ ((told - self.weights @ told) ** 2 + unsure)
            + (_LOAD_DOUBT**2 + self.errors.misfit**2) * by_load**2
            + (_CREEP_DOUBT**2 + self.errors.misfit**2) * by_creep**2
        )


def _by_itself(peer: Record) -> list[Estimate]:
    if (key := f"{peer.fingerprint()} {peer.siting}") not in _alone:
        if len(readings := sound_readings(peer)) < _FEWEST_OF_A_PEER or not np.ptp(readings.values):
            return []
        if len(_alone) > 200:
            _alone.clear()
        loads = peer.environment.loads(readings.days[0], readings.days[-1])
        _alone[key] = estimate(_growing(readings)[1], loads, peer.siting)
    return [_alone[key]]


def _growing(readings: Series) -> tuple[float, Series]:
    """Its sign, and the record made to grow. One read every day is thinned, but for its end."""
    sign = -1.0 if readings.values[-1] < readings.values[0] else 1.0
    step = len(readings) // _MOST_READINGS + 1
    rows = slice((len(readings) - 1) % step, None, step)
    return sign, Series(readings.days[rows], sign * readings.values[rows])
