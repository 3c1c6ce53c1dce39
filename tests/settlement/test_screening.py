import numpy as np
import pytest

from dam_gui.settlement.records.screening import screen

DAYS = np.arange(400) * 7.0


def sound(seed):
    """Creep, a season and noise of 0.2."""
    noise = np.random.default_rng(seed).normal(0, 0.2, len(DAYS))
    return 80 * np.log1p(DAYS / 300) + 3 * np.sin(DAYS / 58.1) + noise


def found(*record):
    return [(finding.fault, finding.first, finding.last) for finding in screen(*record)]


@pytest.mark.parametrize("seed", range(10))
def test_each_planted_fault_is_found_and_nothing_else(seed):
    values = sound(seed)
    assert found(DAYS, values) == []
    values[60] += 5
    values[100:102] -= 6
    values[200:] -= 4
    values[390:] = values[389]
    days = DAYS + 100 * (np.arange(400) > 300)
    assert found(days, values) == [
        ("spike", 60, 60),
        ("spike", 100, 101),
        ("offset", 200, 200),
        ("gap", 300, 301),
        ("flat", 390, 399),
    ]
    assert screen(days, values)[2].size == pytest.approx(-4, abs=1)


def test_wild_readings_at_either_end_are_found():
    values = sound(0)
    values[[0, -1]] += 50
    assert found(DAYS, values) == [("spike", 0, 0), ("spike", 399, 399)]


def test_a_jump_that_the_reservoir_explains_is_movement():
    level = np.random.default_rng(1).normal(0, 0.3, 400).cumsum() + 15 * (DAYS > 1400)
    values = sound(0) + level
    assert found(DAYS, values) == [("offset", 201, 201)]
    assert found(DAYS, values, level[:, None]) == []


def test_speeding_up_is_movement():
    assert found(DAYS, sound(0) + np.clip(np.arange(400) - 200, 0, 6) * 5) == []


def test_a_coarse_gauge_at_rest_has_no_flat_lines():
    assert found(DAYS, np.round(DAYS / 200)) == []


@pytest.mark.parametrize("size", [0, 1, 7, 8, 9])
def test_short_records_raise_nothing(size):
    assert found(DAYS[:size], sound(0)[:size]) == []
