"""Harris hawks tune VMD, the LSTM and the SVR. Repeated candidates are scored once."""

import functools
from dataclasses import dataclass, replace

import numpy as np
from sklearn import config_context
from sklearn.svm import SVR

from dam_gui.arrays import Floats
from dam_gui.language import Phrase, phrase
from dam_gui.optimize import Result, harris_hawks
from dam_gui.optimize.search import Bounds, Objective
from dam_gui.progress import Progress, Step
from dam_gui.settlement.learners import Lstm, Svr
from dam_gui.settlement.lstm_training import Candidate, Trained, train_lstms
from dam_gui.settlement.news import BestModes, Convergence
from dam_gui.settlement.series import Series
from dam_gui.settlement.settings import Settings
from dam_gui.settlement.vmd import Decomposition, decompose, envelope_entropy

_HELD_OUT = 0.3
# An SVR's cost grows with the square of its samples, and neighbouring readings say much the same.
_MOST_SVR_SAMPLES = 300


@dataclass(frozen=True)
class Lesson:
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
        news = Convergence(
            phrase("Hawks: K and α"), phrase("Envelope entropy (bit)"), step.detail.history
        )
        progress(replace(step, detail=news))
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


def first_lstm(lesson: Lesson, progress: Progress) -> Trained:
    """With the settings as given."""
    return _train(lesson, [Candidate(lesson.settings.units, lesson.settings.rate)], progress)[0]


def tune_lstm(lesson: Lesson, first: Trained, progress: Progress) -> Trained:
    tried: dict[Candidate, Trained] = {}
    fraction = 0.0

    def errors(points: Floats) -> Floats:
        wanted = [Candidate(2 * round(half), 10 ** round(rate, 1)) for half, rate in points]
        if new := [candidate for candidate in dict.fromkeys(wanted) if candidate not in tried]:
            trained = _train(lesson, new, lambda step: progress(replace(step, fraction=fraction)))
            tried.update(zip(new, trained, strict=True))
        return np.array([tried[candidate].error for candidate in wanted])

    def follow(step: Step) -> None:
        nonlocal fraction
        fraction = step.fraction
        progress(step)

    _search(errors, [(1.51, 6.49), (-2.3, -1)], lesson, phrase("Hawks: LSTM"), follow)
    return min([first, *tried.values()], key=lambda trained: trained.error)


def final_lstm(lesson: Lesson, chosen: Lstm, progress: Progress) -> Lstm:
    """The chosen net again, on the whole lesson."""
    (trained,) = train_lstms(
        lesson.windows,
        lesson.target,
        len(lesson.target),
        [Candidate(len(chosen.head), chosen.rate)],
        lesson.settings,
        lesson.seed,
        chosen.epochs,
        lambda: progress(Step(0)),
    )
    return trained.lstm


def first_svr(lesson: Lesson) -> Svr:
    return _svr(lesson, lesson.split, lesson.settings.c, lesson.settings.gamma)


def tune_svr(lesson: Lesson, first: Svr, progress: Progress) -> Svr:
    @functools.cache
    def trained(log_c: float, log_gamma: float) -> tuple[float, Svr]:
        svr = _svr(lesson, lesson.split, 10**log_c, 10**log_gamma)
        return lesson.error(svr), svr

    found = _search(
        lambda points: np.array([trained(*point)[0] for point in points.round(1)]),
        [(-1.5, 1), (-2, 0.3)],
        lesson,
        phrase("Hawks: SVR"),
        progress,
    )
    return min([first, trained(*found.x.round(1))[1]], key=lesson.error)


def final_svr(lesson: Lesson, chosen: Svr) -> Svr:
    return _svr(lesson, len(lesson.target), chosen.c, chosen.gamma)


def _svr(lesson: Lesson, count: int, c: float, gamma: float) -> Svr:
    rows = np.linspace(0, count - 1, min(count, _MOST_SVR_SAMPLES)).astype(int)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svr = SVR(C=c, gamma=gamma).fit(lesson.windows[rows, -1], lesson.target[rows])
    return Svr(svr.support_vectors_, svr.dual_coef_[0], float(svr.intercept_[0]), c, gamma)


def _train(lesson: Lesson, candidates: list[Candidate], progress: Progress) -> list[Trained]:
    trained = train_lstms(
        lesson.windows,
        lesson.target,
        lesson.split,
        candidates,
        lesson.settings,
        lesson.seed,
        pulse=lambda: progress(Step(0)),
    )
    progress(Step(0, detail=min(trained, key=lambda net: net.error).losses))
    return trained


def _search(
    errors: Objective, bounds: Bounds, lesson: Lesson, title: Phrase, progress: Progress
) -> Result:
    def watch(step: Step) -> None:
        assert isinstance(step.detail, Result)
        measure = phrase("Held-out error (relative)")
        progress(replace(step, detail=Convergence(title, measure, step.detail.history)))

    settings = lesson.settings
    return harris_hawks(errors, bounds, settings.hawks, settings.iterations, lesson.seed, watch)
