"""A zone's model, with scores and intervals from pits that it had not seen."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit
from threadpoolctl import threadpool_limits

from dam_gui.compaction.density import explanation
from dam_gui.compaction.density.folds import Fold, can_hold_out, make_folds
from dam_gui.compaction.density.learners import MODELS
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.training import Trained, train
from dam_gui.compaction.density.tuning import Tuning
from dam_gui.compaction.pits.input_selection import DrivingModel, driving_models
from dam_gui.compaction.pits.statistics import Agreement, agreement, correlation
from dam_gui.compaction.pits.table import Pits, filled, group_of, input_message
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import require_alike
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, message, words
from dam_gui.support.progress import Progress, Step, silent, span

ALGORITHM = 1
"""Raise it when stored models would give other numbers. They are then calibrated again."""
LEAST_PITS, MOST_PITS, MOST_INPUTS = 12, 20_000, 60
_POSSIBLE_DENSITY = (0.5, 3.5)
_GROSS_DEVIATIONS, _GROSS_SHARE = 4.0, 0.04


@dataclass(frozen=True)
class Score:
    held_out: Floats
    agreement: Agreement
    half_width: float
    """Of the 95 % interval."""
    coverage: float
    """The share of pits inside the interval that the other folds give."""
    noisy_r: Floats
    """R at each of `explanation.NOISE_LEVELS`."""


@dataclass(frozen=True)
class Calibration:
    """Everything about a model but its trees and weights, which are in its `Trained`."""

    pits: Pits
    settings: Settings
    inputs: tuple[str, ...]
    driving: tuple[DrivingModel, ...]
    tuning: Tuning
    shares: Floats
    """Of IFA-RF, the randomised trees and the Gaussian process in the default."""
    by_lift: bool
    scores: dict[str, Score]
    importance: dict[str, float]
    """How much the default's held-out RMSE grows when an input is shuffled."""
    dependence: tuple[explanation.Dependence, ...]
    remarks: tuple[Message, ...]

    def __post_init__(self) -> None:
        scores, tuning = [self.scores[name] for name in MODELS], self.tuning
        require_alike(self.pits, *(score.held_out for score in scores))
        require_alike(explanation.NOISE_LEVELS, *(score.noisy_r for score in scores))
        require_alike(tuning.history, np.asarray_chkfinite(tuning.swarms))
        if len(self.shares) != 3 or not (self.pits and len(tuning.history) and tuning.surface.size):
            raise ValueError("no pits, no search, or not three members")
        if tuning.swarms.shape[2] not in (2, 4):
            raise ValueError("a firefly has two settings or four")

    def is_of(self, pits: Pits, settings: Settings) -> bool:
        """Whether calibrating now would start from the same. Not by a hash, as the last digits of
        a logarithm depend on the processor."""
        old, new = self.pits, settings.training_pits(pits)
        return (
            (self.settings, old.names, old.lifts) == (settings, new.names, new.lifts)
            and old.inputs.keys() == new.inputs.keys()
            and np.allclose(old.numbers(), new.numbers(), rtol=0, atol=1e-6, equal_nan=True)
        )


@dataclass(frozen=True)
class Prediction:
    predicted: Floats
    lower: Floats
    upper: Floats


def check_densities(pits: Pits) -> None:
    least, most = _POSSIBLE_DENSITY
    if len(wrong := np.flatnonzero(~((pits.density >= least) & (pits.density <= most)))):
        raise InputError(
            words(
                "density.impossible",
                pit=pits.names[wrong[0]],
                value=pits.density[wrong[0]],
                count=len(wrong),
            )
        )


def calibrate(
    pits: Pits, settings: Settings, progress: Progress = silent
) -> tuple[Calibration, Trained]:
    """Trains on all pits; then repeats all of it, choice of inputs included, in each fold."""
    pits = settings.training_pits(pits)
    _check(pits, settings)
    folds, y = make_folds(pits.lift_numbers(), settings.seed), pits.density
    noisy = np.empty((len(explanation.NOISE_LEVELS), len(MODELS), len(pits)))
    growth: dict[str, float] = {}
    with threadpool_limits(1):
        progress(Step(0, words("step.tuning")))
        trained, tuning = train(pits, settings, span(progress, 0, 0.16), shown=True)
        for done, (kept, held) in enumerate(folds):
            part = span(progress, *(0.16 + 0.84 * k / len(folds) for k in (done, done + 1)))
            part(Step(0, words("step.fold", k=done + 1, count=len(folds))))
            inner, outer = pits.take(kept), pits.take(held)
            fitted, _ = train(inner, settings, span(part, 0, 0.7))
            noisy[..., held] = explanation.noisy_predictions(
                fitted, inner, outer, span(part, 0.7, 1)
            )
            for name, more in explanation.shuffled_errors(fitted, inner, outer).items():
                growth[name] = growth.get(name, 0) + more / len(pits)
        dependence = explanation.partial_dependence(trained, pits)
    scores = {name: _score(y, noisy[:, k], folds) for k, name in enumerate(MODELS)}
    error = scores["default"].agreement
    calibration = Calibration(
        pits,
        settings,
        trained.inputs,
        driving_models(pits),
        tuning,
        trained.recipe.shares,
        any(pits.lifts) and can_hold_out(pits.lift_numbers()),
        scores,
        {n: math.sqrt(error.mse + max(growth.get(n, 0), 0)) - error.rmse for n in trained.inputs},
        dependence,
        (),
    )
    return replace(calibration, remarks=_remarks(calibration)), trained


def predict(calibration: Calibration, trained: Trained, model: str, x: Floats) -> Prediction:
    """Densities with 95 % intervals, which widen where an input is missing or beyond the pits'."""
    known = trained.matrix(calibration.pits)
    complete, score = filled(x, trained.medians), calibration.scores[model]
    beyond = (complete - complete.clip(known.min(axis=0), known.max(axis=0))) / known.std(axis=0)
    rmse = calibration.scores["default"].agreement.rmse
    shuffled = rmse + np.array(list(calibration.importance.values()))
    # Shuffling an input adds twice the variance of its effect to the squared error.
    effects = np.maximum((shuffled**2 - rmse**2) / 2, (rmse / 4) ** 2)
    doubt = np.where(np.isfinite(x), beyond**2, 1) @ effects
    half = np.sqrt(score.half_width**2 + 1.96**2 * doubt)
    predicted = trained.models[model].predict(complete)
    return Prediction(predicted, predicted - half, predicted + half)


def _check(pits: Pits, settings: Settings) -> None:
    check_densities(pits)
    if len(pits) < LEAST_PITS:
        raise InputError(words("density.too_few_pits", least=LEAST_PITS, count=len(pits)))
    if len(pits) > MOST_PITS or len(pits.usable_inputs()) > MOST_INPUTS:
        raise InputError(words("density.too_many", pits=MOST_PITS, inputs=MOST_INPUTS))
    if unusable := [name for name in settings.inputs or () if name not in pits.usable_inputs()]:
        raise InputError(
            words(
                "density.unusable_inputs",
                names=", ".join(unusable),
                usable=", ".join(pits.usable_inputs()),
            )
        )
    if np.ptp(pits.density) == 0:
        raise InputError(words("density.constant"))


def _half_width(errors: Floats) -> float:
    """Between the conformal quantile, which assumes no shape, and Student's, which is steadier."""
    count = len(errors)
    student = float(stdtrit(count - 1, 0.975) * np.sqrt(np.mean(errors**2)))
    rank = math.ceil(0.95 * (count + 1))
    return student if rank > count else (student + float(np.sort(np.abs(errors))[rank - 1])) / 2


def _score(y: Floats, noisy: Floats, folds: list[Fold]) -> Score:
    errors = y - noisy[0]
    inside = sum((np.abs(errors[held]) <= _half_width(errors[kept])).sum() for kept, held in folds)
    noisy_r = np.array([correlation(y, predicted) for predicted in noisy])
    return Score(noisy[0], agreement(y, noisy[0]), _half_width(errors), inside / len(y), noisy_r)


def _remarks(calibration: Calibration) -> tuple[Message, ...]:
    pits, remarks = calibration.pits, []
    if calibration.scores["default"].agreement.nmse > 0.9:
        remarks.append(message("density.no_skill"))
    if not calibration.by_lift:
        remarks.append(message("density.single_pits"))
    for name in pits.inputs:
        missing = int(np.isnan(pits.column(name)).sum())
        if missing and name in calibration.inputs:
            remarks.append(
                message("density.median_stands_in", count=missing, label=input_message(name))
            )
        elif len(pits) < 2 * missing < 2 * len(pits):
            remarks.append(message("density.input_unused", label=input_message(name)))
    for term in (term for model in calibration.driving for term in model.terms):
        if (
            term.name in calibration.inputs
            and group_of(term.name) == "other"
            and abs(term.r) > 0.95
        ):
            remarks.append(message("density.input_leaks", name=term.name))
    return tuple(remarks)


def unexplained(calibration: Calibration) -> tuple[str, ...]:
    """The few pits that lie far from what the others predict for them: local faults, or slips.

    Where there are more than a few, they are part of the zone's own scatter.
    """
    errors = calibration.pits.density - calibration.scores["default"].held_out
    away = np.abs(errors - np.median(errors))
    far = away > _GROSS_DEVIATIONS * 1.4826 * np.median(away)
    few = far.sum() <= max(2, _GROSS_SHARE * len(errors)) and (~far).sum() >= LEAST_PITS
    return calibration.pits.take(far & few).names
