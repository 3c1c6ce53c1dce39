"""Harris hawks tune the LSTM and the SVR. Repeated candidates are scored once."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from dam_gui.optimize import Result, harris_hawks
from dam_gui.optimize.search import Bounds, Objective
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Lstm, Svr
from dam_gui.settlement.models.hho_vmd_lstm_svr.lstm_training import (
    Candidate,
    Race,
    Trained,
    train_lstm,
)
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import Convergence
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.svr_training import SvrProblem
from dam_gui.support.arrays import Floats
from dam_gui.support.messages import Message, message
from dam_gui.support.progress import Progress, Step

HELD_OUT = 0.3


@dataclass(frozen=True)
class TrainingSet:
    """Windows and their standardised target in order of time; the last part is held out."""

    windows: Floats
    target: Floats
    settings: Settings
    seed: int

    @property
    def split(self) -> int:
        return round(len(self.target) * (1 - HELD_OUT))

    @property
    def truth(self) -> Floats:
        return self.target[self.split :]

    @functools.cached_property
    def svr_problem(self) -> SvrProblem:
        return SvrProblem(self.windows[:, -1], self.target, self.split)

    def held_out(self, learner: Lstm | Svr) -> Floats:
        return learner.predict(self.windows[self.split :])

    def error(self, learner: Lstm | Svr) -> float:
        return float(np.mean((self.held_out(learner) - self.truth) ** 2))


def first_lstm(examples: TrainingSet, progress: Progress) -> Trained:
    """With the settings as given."""
    first = _train(examples, Candidate(examples.settings.units, examples.settings.rate), progress)
    progress(Step(0, detail=first.losses))
    return first


def tune_lstm(examples: TrainingSet, first: Trained, progress: Progress) -> Trained:
    race, best, fraction = Race(), first, 0.0

    @functools.cache
    def error(candidate: Candidate) -> float:
        nonlocal best
        trained = _train(examples, candidate, lambda _: progress(Step(fraction)), race)
        best = min(best, trained, key=lambda net: net.error)
        progress(Step(fraction, detail=best.losses if best is trained else None))
        return trained.error

    def errors(points: Floats) -> Floats:
        return np.array([error(Candidate(2 * round(u), 10 ** round(r, 1))) for u, r in points])

    def follow(step: Step) -> None:
        nonlocal fraction
        fraction = step.fraction
        progress(step)

    _search(errors, [(1.51, 8.49), (-2.5, -1)], examples, message("search.lstm"), follow)
    return best


def final_lstm(examples: TrainingSet, chosen: Trained, progress: Progress) -> Lstm:
    """The chosen net again, on all the rows."""
    candidate = Candidate(len(chosen.lstm.head), chosen.lstm.rate)
    return _train(examples, candidate, progress, like=chosen).lstm


def first_svr(examples: TrainingSet) -> Svr:
    return examples.svr_problem.fit(examples.settings.c, examples.settings.gamma)[0]


def tune_svr(examples: TrainingSet, first: Svr, progress: Progress) -> Svr:
    @functools.cache
    def trained(log_c: float, log_gamma: float) -> tuple[Svr, float]:
        return examples.svr_problem.fit(10**log_c, 10**log_gamma)

    found = _search(
        lambda points: np.array([trained(*point)[1] for point in points.round(1)]),
        [(-2, 1.5), (-2.5, 0.5)],
        examples,
        message("search.svr"),
        progress,
    )
    return min([first, trained(*found.x.round(1))[0]], key=examples.error)


def final_svr(examples: TrainingSet, chosen: Svr) -> Svr:
    whole = SvrProblem(examples.windows[:, -1], examples.target, len(examples.target))
    return whole.fit(chosen.c, chosen.gamma)[0]


def _train(
    examples: TrainingSet,
    candidate: Candidate,
    progress: Progress,
    race: Race | None = None,
    like: Trained | None = None,
) -> Trained:
    return train_lstm(
        examples.windows,
        examples.target,
        len(examples.target) if like else examples.split,
        candidate,
        examples.settings,
        examples.seed,
        race,
        like,
        lambda: progress(Step(0)),
    )


def _search(
    errors: Objective, bounds: Bounds, examples: TrainingSet, title: Message, progress: Progress
) -> Result:
    def watch(step: Step) -> None:
        assert isinstance(step.detail, Result)
        measure = message("search.error")
        progress(replace(step, detail=Convergence(title, measure, step.detail.history)))

    settings = examples.settings
    return harris_hawks(errors, bounds, settings.hawks, settings.iterations, examples.seed, watch)
