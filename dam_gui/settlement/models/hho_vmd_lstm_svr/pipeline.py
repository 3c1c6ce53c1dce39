"""The paper's pipeline: decompose, then mine, tune and blend each mode."""

from dataclasses import replace

import numpy as np

from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.hho_vmd_lstm_svr import tuning
from dam_gui.settlement.models.hho_vmd_lstm_svr.grid import Grid, make_grid, resample
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import (
    Hybrid,
    Learned,
    Mode,
    Modes,
    SingleLearner,
)
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Lstm, Svr, blend_weight
from dam_gui.settlement.models.hho_vmd_lstm_svr.mining import mine
from dam_gui.settlement.models.hho_vmd_lstm_svr.mode_search import Decomposed, tune_vmd
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import BuildUp
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.tuning import TrainingSet
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.progress import Progress, Step, span

# A mode of the residual is tuned where untuned learners explain this share of the whole.
_WORTH_TUNING = 0.001


def train_hybrid(
    training: PreparedRecord, settings: Settings, seed: int, progress: Progress
) -> Hybrid:
    readings, grid = training.readings, make_grid(training, with_time=settings.whole_record)
    backbone = _regression("backbone", training, readings.values)
    if grid is None:
        return Hybrid(backbone, None, None)
    signal = readings.values
    if not settings.whole_record:
        signal = signal - backbone.regression(training.loads, readings.days)
        signal -= signal.mean()
    even = resample(Series(readings.days, signal), grid.days)
    found = tune_vmd(even, settings, seed, span(progress, 0, 0.05))
    return learn_modes(training, grid, backbone, found, settings, seed, span(progress, 0.05, 1))


def learn_modes(
    training: PreparedRecord,
    grid: Grid,
    backbone: StateSpace,
    found: Decomposed,
    settings: Settings,
    seed: int,
    progress: Progress,
) -> Hybrid:
    """The grid's days must be the first of those that were decomposed."""
    readings, loads, whole = training.readings, training.loads, settings.whole_record
    rows, parts = np.flatnonzero(grid.near_reading), found.decomposition
    components = np.vstack([parts.modes, parts.remainder])[:, rows]
    trends = 0 * components
    if whole:  # Neither learner extrapolates, so each mode's share of the creep goes to a law.
        explained = backbone.parts(loads, found.signal.days)
        trends = found.shares(explained[Part.CREEP] + explained[Part.FILL])[:, rows]
    modes: list[Mode] = []
    shown, predicted = Series(grid.days[rows], found.signal.values[rows]), np.zeros(len(rows))
    for index, (component, trend) in enumerate(zip(components, trends, strict=True)):
        part = span(progress, index / len(components), (index + 1) / len(components))
        share = component.var() / max(shown.values.var(), 1e-300)
        mode = _learn_mode(grid.windows, component, trend, share, settings, seed + index, part)
        modes.append(mode)
        predicted = predicted + trend + mode.learned.predict(grid.windows)
        part(Step(1, detail=BuildUp(shown, predicted, index + 1, len(components), whole)))
    kept = Modes(found.signal.days, parts, found.search, tuple(modes), whole)
    hybrid = Hybrid(backbone, grid.inputs, kept)
    # Refitted on what the learners leave, so that its drift does not count their share again.
    left = readings.values - hybrid.parts(loads, readings.days)[Part.LEARNED]
    return replace(hybrid, backbone=_regression("trend" if whole else "backbone", training, left))


def train_baseline(
    name: str, training: PreparedRecord, settings: Settings, seed: int, progress: Progress
) -> SingleLearner:
    """HHO-LSTM or HHO-SVR, on all the factors and with no decomposition."""
    readings, loads, grid = training.readings, training.loads, make_grid(training)
    trend = Regression.fit(training.basis, loads, readings, stepwise=grid is None)
    if grid is None:
        return SingleLearner(trend, None, None)
    parts = trend.parts(loads, readings.days)
    left = readings.values - parts[Part.CREEP] - parts[Part.FILL]
    target = resample(Series(readings.days, left), grid.days).values[grid.near_reading]
    centre, spread = float(target.mean()), float(target.std()) or 1.0
    examples = TrainingSet(grid.windows, (target - centre) / spread, settings, seed)
    columns = np.arange(len(grid.inputs.names))
    if name == "lstm":
        net = tuning.first_lstm(examples, progress)
        net = tuning.tune_lstm(examples, net, progress) if settings.tune else net
        lstm = tuning.final_lstm(examples, net, span(progress, 1, 1))
        learned = Learned(columns, centre, spread, lstm, None, (1, 0))
    else:
        svr = tuning.first_svr(examples)
        svr = tuning.tune_svr(examples, svr, progress) if settings.tune else svr
        learned = Learned(columns, centre, spread, None, tuning.final_svr(examples, svr), (0, 1))
    return SingleLearner(trend, grid.inputs, learned)


def _regression(recipe: str, training: PreparedRecord, values: Floats) -> StateSpace:
    target = Series(training.readings.days, values)
    return StateSpace.fit(recipe, training.basis, training.loads, target, training.reliability)


def _learn_mode(
    windows: Floats,
    values: Floats,
    trend: Floats,
    share: float,
    settings: Settings,
    seed: int,
    progress: Progress,
) -> Mode:
    """Learns the mode less its `trend`. `share` is its part of the variance of all the modes."""
    left = values - trend
    mined = mine(windows[:, -1], left)
    centre, spread = float(left.mean()), float(left.std()) or 1.0
    examples = TrainingSet(windows[:, :, mined.chosen], (left - centre) / spread, settings, seed)
    lstm, svr = tuning.first_lstm(examples, progress), tuning.first_svr(examples)
    *_, skill = _blend(examples, lstm.lstm, svr)
    if tuned := settings.tune and (settings.whole_record or bool(skill * share > _WORTH_TUNING)):
        lstm = tuning.tune_lstm(examples, lstm, span(progress, 0.1, 0.8))
        svr = tuning.tune_svr(examples, svr, span(progress, 0.8, 0.9))
    lstm_share, gain, skill = _blend(examples, lstm.lstm, svr)
    learners = lstm.lstm, svr
    if gain:
        learners = (
            tuning.final_lstm(examples, lstm, span(progress, 0.9, 1)),
            tuning.final_svr(examples, svr),
        )
    weights = gain * lstm_share, gain * (1 - lstm_share)
    learned = Learned(mined.chosen, centre, spread, *learners, weights)
    return Mode(mined, tuned, lstm_share, gain, skill, learned)


def _blend(examples: TrainingSet, lstm: Lstm, svr: Svr) -> tuple[float, float, float]:
    """The LSTM's share, the gain and the skill, all from held-out predictions.

    Means are taken off first, because the backbone's drift already carries any offset.
    """
    first, second, truth = (
        values - values.mean()
        for values in (examples.held_out(lstm), examples.held_out(svr), examples.truth)
    )
    total = max(float(truth @ truth), 1e-300)
    share = blend_weight(first, second, truth, examples.settings.penalty * total)
    blend = share * first + (1 - share) * second
    # What a regression left is mostly noise, so there the blend must earn its size as well.
    doubt = 1e-9 if examples.settings.whole_record else examples.settings.penalty
    gain = float(np.clip(blend @ truth / (blend @ blend + doubt * total), 0, 1))
    return share, gain, float(1 - ((truth - gain * blend) ** 2).sum() / total)
