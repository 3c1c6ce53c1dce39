"""IFA-RF: the improved firefly searches four settings of a forest for the least held-out error."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from dam_gui.compaction.density.forest_errors import MOST_LEAF, Candidate, ForestErrors
from dam_gui.compaction.density.settings import Settings
from dam_gui.optimize import Result, improved_firefly
from dam_gui.support.arrays import Cube, Floats, Matrix
from dam_gui.support.progress import Progress, Step, silent, span

LEAST_TREES, SAMPLE_STEP = 50, 10
_BEHIND = 1.005


@dataclass(frozen=True)
class Tuning:
    """Also the `detail` of progress steps: first the surface as it grows, then the search."""

    surface: Matrix
    """The paper's view, with leaves of 1 and whole samples: held-out RMSE by (Mtry - 1, Ntree - 1).
    NaN where not yet known."""
    ntree: int = 0
    mtry: int = 0
    history: Floats = field(default_factory=lambda: np.empty(0))
    swarms: Cube = field(default_factory=lambda: np.empty((0, 0, 4)))
    """(iterations + 1, fireflies, 4): each firefly's `Candidate`, before rounding. Earlier
    releases searched only its first two settings."""
    leaf: int = 1
    sample: int = 100
    """In % of the pits."""


class Trials:
    """What a swarm minimises: the error of the candidate nearest to each of its places.

    A forest is compared with the best so far at 50, 100, 200… trees. One that has fallen behind is
    grown no further, and stands as the smaller forest that it then is.
    """

    def __init__(self, errors: ForestErrors, pause: Callable[[], None] = lambda: None) -> None:
        self._pause = pause
        """Called before each candidate, as a chance to cancel."""
        self._errors, reach = errors, 0.49 * SAMPLE_STEP
        self.bounds = [
            (LEAST_TREES, errors.most_trees),
            (0.51, errors.levels + 0.49),
            (np.log(0.75), np.log(MOST_LEAF)),
            (SAMPLE_STEP - reach, 100 + reach),
        ]
        """Leaf size is searched by its logarithm."""
        self.tried: list[Candidate] = []
        self.best, self.least = Candidate(LEAST_TREES, 1, 1, 100), np.inf

    def scores(self, places: Floats) -> Floats:
        return np.array([self.score(place) for place in places])

    def score(self, place: Floats) -> float:
        self._pause()
        ntree, mtry, leaf, sample = _settings_at(place).tolist()
        rest = round(mtry), round(leaf), SAMPLE_STEP * round(sample / SAMPLE_STEP)
        candidate = Candidate(LEAST_TREES, *rest)
        while candidate.ntree < round(ntree) and not self._is_behind(candidate):
            candidate = Candidate(min(2 * candidate.ntree, round(ntree)), *rest)
        self.tried.append(candidate)
        if (error := self._errors.of(candidate)) < self.least:
            self.best, self.least = candidate, error
        return error

    def _is_behind(self, candidate: Candidate) -> bool:
        rival = Candidate(min(candidate.ntree, self.best.ntree), *self.best[1:])
        return bool(self.tried) and self._errors.of(candidate) > _BEHIND * self._errors.of(rival)


def tune(
    errors: ForestErrors, settings: Settings, progress: Progress = silent, shown: bool = True
) -> Tuning:
    """A search that is `shown` comes with the paper's surface, which has no say in it."""
    tuning = Tuning(np.full((errors.levels if shown else 0, errors.most_trees), np.nan))
    for level in range(len(tuning.surface)):
        tuning.surface[level] = errors.by_ntree(level + 1)
        progress(Step(0.4 * (level + 1) / errors.levels, detail=Tuning(tuning.surface.copy())))
    progress, swarms = span(progress, 0.4 * shown, 1), list[Floats]()
    trials = Trials(errors, lambda: progress(Step(len(swarms) / (settings.flights + 1))))

    def note(step: Step) -> None:
        nonlocal tuning
        assert isinstance(step.detail, Result)
        swarms.append(_settings_at(step.detail.swarm))
        best, history = trials.best._asdict(), step.detail.history
        tuning = replace(tuning, history=history, swarms=np.array(swarms), **best)
        progress(replace(step, detail=tuning if shown else None))

    size = settings.swarm, settings.flights
    improved_firefly(trials.scores, trials.bounds, *size, settings.seed, note)
    return tuning


def _settings_at(places: Floats) -> Floats:
    settings = places.copy()
    settings[..., 2] = np.exp(places[..., 2]).clip(1)
    settings[..., 3] = places[..., 3].clip(SAMPLE_STEP, 100)
    return settings
