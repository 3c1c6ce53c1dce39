from dataclasses import replace

import numpy as np
import pytest

from benchmarks.harness import rmse
from benchmarks.quick_fits import quick_fit
from dam_gui.project import Project
from dam_gui.settlement.monitoring.monitor import judge
from dam_gui.settlement.monitoring.online import regressed, stacked
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import YEAR
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.example import create_example
from tools.simulated_creep import stepped_creep

NO_RESETS = np.empty(0)


def trained(seed, years=2):
    record = stepped_creep(seed)
    last = record.readings.days[-1]
    monitor = quick_fit(record.until(last - years * YEAR))[1]
    loads = record.environment.loads(record.readings.days[0], last)
    return monitor, loads, record.readings.after(monitor.last_day)


@pytest.fixture(scope="module")
def slope():
    return trained(0, years=3)


def shifted(readings, first, size, count=None):
    values = readings.values.copy()
    values[first:][:count] += size
    return Series(readings.days, values)


def test_the_weights_approach_the_least_variance_and_none_is_negative():
    errors = np.random.default_rng(0).normal(size=(600, 4)) * [1, 2, 0.7, 1]
    errors[:, 3] += 3 * errors[:, 2]  # of use only with a negative weight
    told, sums = stacked(list(errors.T), np.zeros(600), np.ones(600, bool), np.inf, None)
    precisions = np.array([1, 1 / 4, 1 / 0.49, 0])
    assert sums.weights == pytest.approx(precisions / precisions.sum(), abs=0.06)
    assert sums.weights.min() >= 0
    assert rmse(told[50:]) == pytest.approx(precisions.sum() ** -0.5, rel=0.08)


def test_the_weights_leave_a_forecast_that_has_turned_bad():
    errors = np.random.default_rng(0).normal(size=(2, 400)) * [[1], [3]]
    errors[0, 300:] += 20
    told, _ = stacked(list(errors), np.zeros(400), np.ones(400, bool), np.inf, None)
    assert rmse(told[200:300]) < 1.1 and rmse(told[360:]) < 20 / 4


def test_the_regression_finds_its_coefficients_in_any_unit_despite_a_wild_row():
    factors = np.random.default_rng(0).normal(size=(2, 300)) * [[1e-3], [1e3]]
    target = 2000 * factors[0] - factors[1] / 1000
    read = target + 100 * (np.arange(300) == 200)
    told, _ = regressed(list(factors), read, np.ones(300, bool), 0.01, None)
    assert told[201:] == pytest.approx(target[201:], abs=0.02)


def test_on_stepped_creep_it_beats_the_model_and_the_last_reading_and_its_band_holds():
    ratios, covered = [], []
    for seed in range(8):
        monitor, loads, new = trained(seed)
        judged = judge(monitor, loads, new, NO_RESETS)
        misses = new.values - judged.expected
        others = new.values - judged.modelled, np.diff(new.values)
        ratios.append([rmse(misses) / rmse(other) for other in others])
        covered += list(np.abs(misses) <= judged.half_width)
    assert (np.mean(ratios, axis=0) < 0.95).all()
    assert 0.9 < np.mean(covered) < 0.995


def test_later_readings_change_no_earlier_expectation(slope):
    monitor, loads, new = slope
    whole = judge(monitor, loads, new, NO_RESETS)
    part = judge(monitor, loads, shifted(new, 20, 30)[:21], NO_RESETS)
    assert part.expected == pytest.approx(whole.expected[:21])
    assert part.half_width == pytest.approx(whole.half_width[:21])


@pytest.mark.parametrize("rate", [30, 300])
def test_it_changes_no_status_and_no_normal_reading_lies_far_outside_its_band(slope, rate):
    monitor, loads, new = slope
    moving = shifted(new, 10, rate * np.arange(len(new) - 10))
    judged = judge(monitor, loads, moving, NO_RESETS)
    alone = judge(replace(monitor, combination=None), loads, moving, NO_RESETS)
    assert judged.statuses == alone.statuses
    assert judged.statuses[-1] is Status.ALARM
    normal = np.array(judged.statuses) == Status.NORMAL
    assert (np.abs(moving.values - judged.expected) < 2 * judged.half_width)[normal].all()


@pytest.mark.parametrize("fault", ["typo", "replacement", "step"])
def test_a_gross_change_echoes_neither_next_month_nor_next_year(slope, fault):
    monitor, loads, new = slope
    clean = new.values - judge(monitor, loads, new, NO_RESETS).expected
    faulty = shifted(new, 3, 9000, 1 if fault == "typo" else None)
    judged = judge(monitor, loads, faulty, new.days[3:4] if fault == "replacement" else NO_RESETS)
    after = slice(12 if fault == "step" else 4, None)
    assert rmse((faulty.values - judged.expected)[after]) < 1.5 * rmse(clean[after])


def test_while_an_older_model_judges_the_combination_has_learned_nothing_after_it():
    environment = simulate_environment(6, seed=0)
    read = simulate_point(environment, Behaviour(), seed=0)
    running = shifted(read, len(read) - 12, 0.6 * np.arange(12))
    fit, monitor = quick_fit(Record(running, environment))
    assert monitor.last_day < running.days[-12] < fit.last_day
    assert monitor.combination.track.days[-1] == monitor.last_day
    assert monitor.combination.last == read.until(monitor.last_day).values[-1]


def test_a_point_that_keeps_running_away_is_expected_where_it_was_last_read():
    loads = simulate_environment(7, seed=2)
    read = simulate_point(loads, Behaviour(), seed=2)
    monitor = quick_fit(Record(read, loads).until(read.days[-30]))[1]
    new = read.after(monitor.last_day)
    running = Series(new.days, new.values + 30 * np.arange(len(new)))
    expected = judge(monitor, loads.loads(*read.days[[0, -1]]), running, NO_RESETS).expected
    assert np.abs(running.values - expected)[4:].max() < 45


def test_a_spike_on_a_young_dam_does_not_move_what_is_expected_next(tmp_path):
    create_example(path := tmp_path / "example.damproj")
    (spiked,) = (p.reviewed for p in check_points(Project.open(path)).points if p.name == "ES1-3")
    after = spiked.statuses.index(Status.ALARM) + 1
    assert abs(spiked.readings.values[after] - spiked.expected[after]) < 6
