"""From a record to what every model trains on: usable loads, and readings without wild values."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from dam_gui.settlement.models.factors import Basis
from dam_gui.settlement.models.state_space.evidence import Posterior, Problem, regress
from dam_gui.settlement.models.state_space.kalman import UNKNOWN, ObservationVariances, look_back
from dam_gui.settlement.models.state_space.regression import NOISES, RECIPES
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.outliers import sound_readings
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series, robust_spread
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import YEAR
from dam_gui.support.messages import Message, message

_FEWEST_FOR_LOADS = 12
_FEWEST_FOR_CLEANING = 20
# In robust standard deviations: where a reading starts to lose weight, and
# where a step is no longer put down to the factors.
_DOUBTFUL, _STEP = 5, 7


@dataclass(frozen=True)
class PreparedRecord:
    """`readings` are daily, and all on the datum of the last one."""

    readings: Series
    loads: Loads
    basis: Basis
    reliability: ObservationVariances
    outliers: Floats
    """The days whose readings were left out."""
    offsets: Series
    """The steps found at known events, which `readings` no longer hold."""
    notes: tuple[Message, ...]

    def on_datum_of(self, day: float) -> Series:
        return Series(
            self.readings.days, self.readings.values - self.offsets.after(day).values.sum()
        )


def prepare(record: Record) -> PreparedRecord:
    """`record` must already end at the forecast's origin."""
    daily = record.readings.daily()
    loads = record.environment.loads(daily.days[0], daily.days[-1])
    names, covered, notes = _usable_loads(daily, loads)
    if record.young:  # whose level matters little until it is recorded, and whose fill moves it far
        covered, notes = (
            np.ones(len(daily), bool),
            tuple(n for n in notes if n.code != "fit.no_level"),
        )
    sound = sound_readings(record)
    outliers = np.setdiff1d(daily.days, sound.days)
    sound = sound[np.isin(sound.days, daily.days[covered])]
    basis = Basis.of(float(daily.days[0]), sound, loads, names, record.fillings)
    events = _first_readings_after(record, sound)
    reliability, steps = _weigh(sound, loads, basis, events)
    return PreparedRecord(
        Series(sound.days, sound.values + steps.sum() - np.cumsum(steps)),
        loads,
        basis,
        reliability,
        outliers,
        Series(sound.days[events], steps[events]),
        notes,
    )


def _usable_loads(readings: Series, loads: Loads) -> tuple[list[str], Mask, tuple[Message, ...]]:
    """The loads that the record supports, and the readings for which the level is known."""
    names, notes, covered = [], [], np.ones(len(readings), bool)
    if loads.values and len(readings) < _FEWEST_FOR_LOADS:
        return (
            [],
            covered,
            (message("fit.creep_alone"),),
        )
    for name, values in loads.values.items():
        known = ~loads.assumed(readings.days, (name,)) | (name == "fill")
        met = readings[known]
        # Readings after the last known level are kept, on a typical year: they anchor the forecast.
        since = readings.days > met.days.max(initial=-np.inf)
        enough = known.mean() >= 0.5 or (name == "level" and met.span >= 2 * YEAR)
        if not enough or len(met) < max(_FEWEST_FOR_LOADS, int(since.sum())):
            notes.append(message("fit.load_not_covered", load=message(f"load.{name}")))
        elif np.ptp(values[loads.index(met.days)]) > 0:
            names.append(name)
            covered &= (known | since) if name == "level" else True
    if not covered.all():
        count = int((~covered).sum())
        notes.append(message("fit.no_level", count=count))
    return names, covered, tuple(notes)


def _first_readings_after(record: Record, readings: Series) -> Mask:
    events = np.zeros(len(readings) + 1, bool)
    events[np.searchsorted(readings.days, np.floor(np.r_[record.resets, record.shocks]))] = True
    events[0] = False
    return events[:-1]


def _weigh(
    readings: Series, loads: Loads, basis: Basis, events: Mask
) -> tuple[ObservationVariances, Floats]:
    """How far each reading is trusted, and the step at each event."""
    age = basis.age(readings.days) / basis.span
    # Old readings say less about the dam as it is now, and those of its first years least.
    unrest = np.exp(0.5 * (1 - age)) * (1 + np.exp(-10 * age))
    reliability = ObservationVariances(unrest, np.zeros(len(age)), np.where(events, UNKNOWN, 0.0))
    groups = RECIPES["state-space"].factors(basis, loads, readings.days)
    problem = Problem.of(readings.days, groups, readings.values)
    noise = NOISES[0]
    for attempt in range(4 if len(readings) >= _FEWEST_FOR_CLEANING else 1):
        choice = [noise] if attempt % 2 else NOISES[1::3]
        fit = max(
            (regress(problem, noise, reliability) for noise in choice), key=lambda fit: fit.evidence
        )
        noise, residual = fit.noise, problem.columns @ fit.residual_weights
        if len(readings) >= _FEWEST_FOR_CLEANING:
            reliability = _downweight(readings.days, residual, fit, reliability)
    steps = np.where(events, look_back(readings.days, residual, noise, reliability).step, 0)
    return reliability, steps


def _downweight(
    days: Floats, residual: Floats, fit: Posterior, reliability: ObservationVariances
) -> ObservationVariances:
    seen = look_back(days, residual, fit.noise, reliability)
    errors = np.abs(seen.error) / np.sqrt(seen.error_variance)
    steps = np.nan_to_num(np.abs(seen.step) / np.sqrt(seen.step_variance))
    steps[0] = 0
    # One fault disturbs its neighbours too, so only the strongest sign nearby is believed.
    strongest = maximum_filter1d(np.maximum(errors, steps), 3) * (1 - 1e-9)
    error_size, step_size = (
        sizes / max(robust_spread(sizes), 0.2 * np.sqrt(fit.variance)) for sizes in (errors, steps)
    )
    doubtful = (error_size > _DOUBTFUL) & (errors >= strongest)
    stepped = (step_size > _STEP) & (steps >= strongest) & ~doubtful
    doubt = np.where(doubtful, (error_size**2 - _DOUBTFUL**2) * seen.error_variance, 0)
    jump = np.where(stepped, step_size**2 * seen.step_variance, 0)
    return replace(reliability, doubt=reliability.doubt + doubt, jump=reliability.jump + jump)
