"""The even grid on which VMD and the learners see a record."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.models.factors import Part, matrix, paper_factors
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Inputs
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import FEWEST_STEPS
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask

_MOST_STEPS = 900


@dataclass(frozen=True)
class Grid:
    days: Floats
    near_reading: Mask
    """False inside long gaps, whose filled values teach nothing."""
    inputs: Inputs
    windows: Floats
    """For the days near a reading."""


def even_days(readings: Series) -> Floats:
    """They end on the last reading."""
    usual = min(readings.spacing, 4 * readings.span / len(readings))
    step = float(np.ceil(max(usual, readings.span / _MOST_STEPS) - 0.25))
    return np.asarray(readings.days[-1] - step * np.arange(int(readings.span / step) + 1)[::-1])


def resample(series: Series, days: Floats) -> Series:
    """Dense readings are averaged over each step, sparse ones joined by lines."""
    place = np.round((series.days - days[0]) / (days[1] - days[0])).clip(0).astype(int)
    counts = np.bincount(place)
    centres, values = (
        np.bincount(place, column)[counts > 0] / counts[counts > 0]
        for column in (series.days, series.values)
    )
    return Series(days, np.interp(days, centres, values))


def make_grid(training: PreparedRecord, with_time: bool = False) -> Grid | None:
    """None where the record is too short for the learners, or they have no load or season."""
    readings, basis = training.readings, training.basis
    if len(readings) < FEWEST_STEPS:
        return None
    days = even_days(readings)
    step, after = days[1] - days[0], np.searchsorted(readings.days, days).clip(1, len(readings) - 1)
    near = np.minimum(days - readings.days[after - 1], readings.days[after] - days) <= step
    groups = paper_factors(basis, training.loads, days[near])
    loads = [group for group in groups if group.part is not Part.CREEP]
    if near.sum() < FEWEST_STEPS or not loads:
        return None
    groups = groups if with_time else loads
    values, names = matrix(groups), tuple(group.name for group in groups)
    # Far-off first-filling levels would otherwise squeeze all of normal operation into a point.
    least, most = np.percentile(values, [1, 99.8], axis=0)
    values = np.clip(values, least, most)
    inputs = Inputs(basis, step, names, least, most, values.mean(axis=0), values.std(axis=0) + 1e-9)
    return Grid(days, near, inputs, inputs.windows(training.loads, days[near]))
