"""Harris hawks choose K and α for VMD."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from dam_gui.optimize import Result, harris_hawks
from dam_gui.settlement.models.hho_vmd_lstm_svr.grid import even_days, resample
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import BestModes, Convergence
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import FEWEST_STEPS, PRESETS, Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import (
    Decomposition,
    decompose,
    envelope_entropy,
    separation_error,
    shares_of,
)
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR
from dam_gui.support.messages import message
from dam_gui.support.progress import Progress, Step, silent


@dataclass(frozen=True)
class Decomposed:
    signal: Series
    """On even days."""
    decomposition: Decomposition
    """The signal's mean is in the first mode."""
    search: Floats
    """The criterion's least value after each iteration; empty if K and α were given."""

    def shares(self, part: Floats) -> Floats:
        """How much of a part of the signal went into each mode, and into the remainder."""
        found, values = self.decomposition, self.signal.values
        centred, k = values - values.mean(), len(found.modes)
        shares = shares_of(part - part.mean(), centred, k, found.alpha, _tolerance(values))
        shares[0] += part.mean()
        return np.vstack([shares, part - shares.sum(axis=0)])


def record_modes(readings: Series, seed: int, progress: Progress = silent) -> Decomposed | None:
    """A record's own trend, season and noise, as the paper's method finds them."""
    if len(readings) < FEWEST_STEPS or len(days := even_days(readings)) < FEWEST_STEPS:
        return None
    return tune_vmd(resample(readings, days), PRESETS["paper"], seed, progress)


def tune_vmd(signal: Series, settings: Settings, seed: int, progress: Progress) -> Decomposed:
    most_modes, mean = int(np.clip(len(signal) // 10, 3, 12)), signal.values.mean()
    year = YEAR / (signal.days[1] - signal.days[0])

    @functools.lru_cache(1)
    def decomposed(k: int, alpha: float) -> Decomposition:
        found = decompose(signal.values - mean, k, alpha, _tolerance(signal.values))
        found.modes[0] += mean
        return found

    @functools.cache
    def score(k: int, alpha: float) -> float:
        found = decomposed(k, alpha)
        if settings.entropy:
            return envelope_entropy(found.modes - found.modes.mean(axis=1, keepdims=True))
        return separation_error(found, year)

    def at(point: Floats) -> tuple[int, float]:
        return round(point[0]), round(10 ** round(point[1], 2))

    if not settings.tune:
        given = decomposed(min(settings.modes, most_modes), settings.alpha)
        progress(Step(1, detail=BestModes(signal.days, given)))
        return Decomposed(signal, given, np.empty(0))

    def watch(step: Step) -> None:
        assert isinstance(step.detail, Result)
        measure = message("search.entropy") if settings.entropy else message("search.separation")
        best = decomposed(*at(step.detail.x))
        progress(replace(step, detail=BestModes(signal.days, best)))
        event = Convergence(message("search.vmd"), measure, step.detail.history)
        progress(replace(step, detail=event))

    found = harris_hawks(
        lambda points: np.array([score(*at(point)) for point in points]),
        [(2.51, most_modes + 0.49), (1, 4)],
        settings.hawks,
        settings.iterations,
        seed,
        watch,
    )
    return Decomposed(signal, decomposed(*at(found.x)), found.history)


def _tolerance(values: Floats) -> float:
    """By the steps between values, since a trend would swamp their spread."""
    return 1e-5 * float(np.diff(values).var())
