"""The paper's pipeline: decompose what the backbone leaves, then mine, tune and blend each mode."""

from dataclasses import dataclass, replace

import numpy as np

from dam_gui.settlement.models.factors import Part, matrix
from dam_gui.settlement.models.hho_vmd_lstm_svr import tuning
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import (
    Hybrid,
    Inputs,
    Learned,
    Mode,
    Modes,
    SingleLearner,
    load_factors,
)
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Lstm, Svr, blend_weight
from dam_gui.settlement.models.hho_vmd_lstm_svr.mining import mine
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import BuildUp
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.hho_vmd_lstm_svr.tuning import TrainingSet
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.progress import Progress, Step, span

FEWEST_STEPS = 30
_MOST_STEPS = 900
# A mode is tuned where untuned learners explain this share of the whole residual's variance.
_WORTH_TUNING = 0.001


@dataclass(frozen=True)
class Grid:
    """Evenly spaced days that end on the last reading."""

    days: Floats
    near_reading: Mask
    """False inside long gaps, whose filled values teach nothing."""
    inputs: Inputs
    windows: Floats
    """For the days near a reading."""

    def resample(self, series: Series) -> Series:
        """Dense readings are averaged over each step, sparse ones joined by lines."""
        place = np.round((series.days - self.days[0]) / self.inputs.step).clip(0).astype(int)
        counts = np.bincount(place)
        days, values = (
            np.bincount(place, column)[counts > 0] / counts[counts > 0]
            for column in (series.days, series.values)
        )
        return Series(self.days, np.interp(self.days, days, values))


def make_grid(training: PreparedRecord) -> Grid | None:
    """None where the record is too short for the learners, or they have no inputs."""
    readings, basis = training.readings, training.basis
    usual = min(readings.spacing, 4 * readings.span / len(readings))
    step = float(np.ceil(max(usual, readings.span / _MOST_STEPS) - 0.25))
    days = readings.days[-1] - step * np.arange(int(readings.span / step) + 1)[::-1]
    after = np.searchsorted(readings.days, days).clip(1, len(readings) - 1)
    near = np.minimum(days - readings.days[after - 1], readings.days[after] - days) <= step
    groups = load_factors(basis, training.loads, days[near])
    if min(near.sum(), len(readings)) < FEWEST_STEPS or not groups:
        return None
    values, names = matrix(groups), tuple(group.name for group in groups)
    # Far-off first-filling levels would otherwise squeeze all of normal operation into a point.
    least, most = np.percentile(values, [1, 99.8], axis=0)
    values = np.clip(values, least, most)
    inputs = Inputs(basis, step, names, least, most, values.mean(axis=0), values.std(axis=0) + 1e-9)
    return Grid(days, near, inputs, inputs.windows(training.loads, days[near]))


def train_hybrid(
    training: PreparedRecord, settings: Settings, seed: int, progress: Progress
) -> Hybrid:
    readings, loads, grid = training.readings, training.loads, make_grid(training)

    def backbone_of(values: Floats) -> StateSpace:
        target = Series(readings.days, values)
        return StateSpace.fit("backbone", training.basis, loads, target, training.reliability)

    backbone = backbone_of(readings.values)
    if grid is None:
        return Hybrid(backbone, None, None)
    left = readings.values - backbone.regression(loads, readings.days)
    signal = grid.resample(Series(readings.days, left - left.mean()))
    decomposition, search = tuning.tune_vmd(signal, settings, seed, span(progress, 0, 0.05))
    components = np.vstack([decomposition.modes, decomposition.remainder])[:, grid.near_reading]
    modes: list[Mode] = []
    shown, predicted = signal[grid.near_reading], np.zeros(components.shape[1])
    for index, component in enumerate(components):
        part = span(progress, *(0.05 + 0.95 * np.array([index, index + 1]) / len(components)))
        share = component.var() / max(shown.values.var(), 1e-300)
        modes.append(_learn_mode(grid.windows, component, share, settings, seed + index, part))
        predicted = predicted + modes[-1].learned.predict(grid.windows)
        part(Step(1, detail=BuildUp(shown, predicted, index + 1, len(components))))
    hybrid = Hybrid(backbone, grid.inputs, Modes(grid.days, decomposition, search, tuple(modes)))
    # Refitted on what the learners leave, so that its drift does not count their share again.
    learned = hybrid.parts(loads, readings.days)[Part.LEARNED]
    return replace(hybrid, backbone=backbone_of(readings.values - learned))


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
    target = grid.resample(Series(readings.days, left)).values[grid.near_reading]
    centre, spread = float(target.mean()), float(target.std()) or 1.0
    examples = TrainingSet(grid.windows, (target - centre) / spread, settings, seed)
    columns = np.arange(len(grid.inputs.names))
    if name == "lstm":
        net = tuning.first_lstm(examples, progress)
        net = tuning.tune_lstm(examples, net, progress) if settings.tune else net
        lstm = tuning.final_lstm(examples, net.lstm, span(progress, 1, 1))
        learned = Learned(columns, centre, spread, lstm, None, (1, 0))
    else:
        svr = tuning.first_svr(examples)
        svr = tuning.tune_svr(examples, svr, progress) if settings.tune else svr
        learned = Learned(columns, centre, spread, None, tuning.final_svr(examples, svr), (0, 1))
    return SingleLearner(trend, grid.inputs, learned)


def _learn_mode(
    windows: Floats, values: Floats, share: float, settings: Settings, seed: int, progress: Progress
) -> Mode:
    """`share` is this mode's part of the variance of all of them."""
    spread = float(values.std()) or 1.0
    mined = mine(windows[:, -1], values)
    examples = TrainingSet(
        windows[:, :, mined.chosen], (values - values.mean()) / spread, settings, seed
    )
    lstm, svr = tuning.first_lstm(examples, progress), tuning.first_svr(examples)
    *_, skill = _blend(examples, lstm.lstm, svr)
    if tuned := settings.tune and bool(skill * share > _WORTH_TUNING):
        lstm = tuning.tune_lstm(examples, lstm, span(progress, 0.1, 0.8))
        svr = tuning.tune_svr(examples, svr, span(progress, 0.8, 0.9))
    lstm_share, gain, skill = _blend(examples, lstm.lstm, svr)
    learners = lstm.lstm, svr
    if gain:
        learners = (
            tuning.final_lstm(examples, lstm.lstm, span(progress, 0.9, 1)),
            tuning.final_svr(examples, svr),
        )
    weights = gain * lstm_share, gain * (1 - lstm_share)
    return Mode(
        mined, tuned, lstm_share, gain, skill, Learned(mined.chosen, 0, spread, *learners, weights)
    )


def _blend(examples: TrainingSet, lstm: Lstm, svr: Svr) -> tuple[float, float, float]:
    """The LSTM's share, the gain and the skill, all from held-out predictions.

    Means are taken off first, because the backbone's drift already carries any offset.
    """
    first, second, truth = (
        values - values.mean()
        for values in (examples.held_out(lstm), examples.held_out(svr), examples.truth)
    )
    total = max(truth @ truth, 1e-300)
    share = blend_weight(first, second, truth, examples.settings.penalty * total)
    blend = share * first + (1 - share) * second
    gain = float(np.clip(blend @ truth / (blend @ blend + examples.settings.penalty * total), 0, 1))
    return share, gain, float(1 - ((truth - gain * blend) ** 2).sum() / total)
