"""Harris hawks tune VMD, the LSTM and the SVR. Repeated candidates are scored once."""

import functools
from dataclasses import dataclass, replace

import numpy as np
from sklearn import config_context
from sklearn.svm import SVR

from dam_gui.optimize import Result, harris_hawks
from dam_gui.optimize.search import Bounds, Objective
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Lstm, Svr
from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_training import Candidate, Trained, train_lstms
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import BestModes, Convergence
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import (
    Decomposition,
    decompose,
    envelope_entropy,
)
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.messages import Message, message
from dam_gui.support.progress import Progress, Step

_HELD_OUT = 0.3
# An SVR's cost grows with the square of its samples, and neighbouring readings say much the same.
_MOST_SVR_SAMPLES = 300


@dataclass(frozen=True)
class TrainingSet:
    """Windows and their standardised target in order of time; the last part is held out."""

    windows: Floats
    target: Floats
    settings: Settings
    seed: int

    @property
    def split(self) -> int:
        return round(len(self.target) * (1 - _HELD_OUT))

    @property
    def truth(self) -> Floats:
        return self.target[self.split :]

    def held_out(self, learner: Lstm | Svr) -> Floats:
        return learner.predict(self.windows[self.split :])

    def error(self, learner: Lstm | Svr) -> float:
        return float(np.mean((self.held_out(learner) - self.truth) ** 2))


def tune_vmd(
    signal: Series, settings: Settings, seed: int, progress: Progress
) -> tuple[Decomposition, Floats]:
    """The decomposition of least envelope entropy, and the search's history."""
    most_modes = int(np.clip(len(signal) // 10, 3, 10))
    spread = float(signal.values.std()) or 1.0

    @functools.cache
    def decomposed(k: int, alpha: float) -> Decomposition:
        return decompose(signal.values, k, alpha, tolerance=1e-5 * spread**2, iterations=200)

    def at(point: Floats) -> Decomposition:
        return decomposed(round(point[0]), round(10 ** point[1]))

    if not settings.tune:
        given = decomposed(min(settings.modes, most_modes), settings.alpha)
        progress(Step(1, detail=BestModes(signal.days, given)))
        return given, np.empty(0)

    def watch(step: Step) -> None:
        assert isinstance(step.detail, Result)
        event = Convergence(message("search.vmd"), message("search.entropy"), step.detail.history)
        progress(replace(step, detail=event))
        progress(replace(step, detail=BestModes(signal.days, at(step.detail.x))))

    found = harris_hawks(
        lambda points: np.array([envelope_entropy(at(point).modes) for point in points]),
        [(2.51, most_modes + 0.49), (2, 3.5)],
        settings.hawks,
        3 * settings.iterations,
        seed,
        watch,
    )
    return at(found.x), found.history


def first_lstm(examples: TrainingSet, progress: Progress) -> Trained:
    """With the settings as given."""
    return _train(examples, [Candidate(examples.settings.units, examples.settings.rate)], progress)[
        0
    ]


def tune_lstm(examples: TrainingSet, first: Trained, progress: Progress) -> Trained:
    tried: dict[Candidate, Trained] = {}
    fraction = 0.0

    def errors(points: Floats) -> Floats:
        wanted = [Candidate(2 * round(half), 10 ** round(rate, 1)) for half, rate in points]
        if new := [candidate for candidate in dict.fromkeys(wanted) if candidate not in tried]:
            trained = _train(examples, new, lambda step: progress(replace(step, fraction=fraction)))
            tried.update(zip(new, trained, strict=True))
        return np.array([tried[candidate].error for candidate in wanted])

    def follow(step: Step) -> None:
        nonlocal fraction
        fraction = step.fraction
        progress(step)

    _search(errors, [(1.51, 6.49), (-2.3, -1)], examples, message("search.lstm"), follow)
    return min([first, *tried.values()], key=lambda trained: trained.error)


def final_lstm(examples: TrainingSet, chosen: Lstm, progress: Progress) -> Lstm:
    """The chosen net again, on the whole lesson."""
    (trained,) = train_lstms(
        examples.windows,
        examples.target,
        len(examples.target),
        [Candidate(len(chosen.head), chosen.rate)],
        examples.settings,
        examples.seed,
        chosen.epochs,
        lambda: progress(Step(0)),
    )
    return trained.lstm


def first_svr(examples: TrainingSet) -> Svr:
    return _svr(examples, examples.split, examples.settings.c, examples.settings.gamma)


def tune_svr(examples: TrainingSet, first: Svr, progress: Progress) -> Svr:
    @functools.cache
    def trained(log_c: float, log_gamma: float) -> tuple[float, Svr]:
        svr = _svr(examples, examples.split, 10**log_c, 10**log_gamma)
        return examples.error(svr), svr

    found = _search(
        lambda points: np.array([trained(*point)[0] for point in points.round(1)]),
        [(-1.5, 1), (-2, 0.3)],
        examples,
        message("search.svr"),
        progress,
    )
    return min([first, trained(*found.x.round(1))[1]], key=examples.error)


def final_svr(examples: TrainingSet, chosen: Svr) -> Svr:
    return _svr(examples, len(examples.target), chosen.c, chosen.gamma)


def _svr(examples: TrainingSet, count: int, c: float, gamma: float) -> Svr:
    rows = np.linspace(0, count - 1, min(count, _MOST_SVR_SAMPLES)).astype(int)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svr = SVR(C=c, gamma=gamma).fit(examples.windows[rows, -1], examples.target[rows])
    return Svr(svr.support_vectors_, svr.dual_coef_[0], float(svr.intercept_[0]), c, gamma)


def _train(examples: TrainingSet, candidates: list[Candidate], progress: Progress) -> list[Trained]:
    trained = train_lstms(
        examples.windows,
        examples.target,
        examples.split,
        candidates,
        examples.settings,
        examples.seed,
        pulse=lambda: progress(Step(0)),
    )
    progress(Step(0, detail=min(trained, key=lambda net: net.error).losses))
    return trained


def _search(
    errors: Objective, bounds: Bounds, examples: TrainingSet, title: Message, progress: Progress
) -> Result:
    def watch(step: Step) -> None:
        assert isinstance(step.detail, Result)
        measure = message("search.error")
        progress(replace(step, detail=Convergence(title, measure, step.detail.history)))

    settings = examples.settings
    return harris_hawks(errors, bounds, settings.hawks, settings.iterations, examples.seed, watch)
