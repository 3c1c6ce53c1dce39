import numpy as np
import pytest

from dam_gui.settlement.forecast.scenarios import Scenario, move_to
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import YEAR

DAYS = np.arange(10000.0, 10000 + 6 * 365)


def seasonal(days):
    return 100 + 10 * np.sin(2 * np.pi * days / YEAR)


def level_on(environment, days):
    loads = environment.loads(DAYS[0], days[-1])
    return loads.values["level"][loads.index(days)], loads.assumed(days, ("level",))


def test_past_the_record_the_level_follows_a_typical_year_without_first_filling():
    filling = np.minimum(DAYS - DAYS[0] - 900, 0) / 5
    ahead = DAYS[-1] + np.arange(1.0, 800)
    level, assumed = level_on(Environment({"level": Series(DAYS, seasonal(DAYS) + filling)}), ahead)
    assert level == pytest.approx(seasonal(ahead), abs=1.5)
    assert assumed.all()


def test_the_typical_year_starts_from_the_last_known_level():
    levels = seasonal(DAYS) + 8 * (DAYS[-30] < DAYS)
    level, _ = level_on(Environment({"level": Series(DAYS, levels)}), DAYS[-1] + np.arange(1.0, 3))
    assert level[0] == pytest.approx(levels[-1], abs=0.5)


def test_short_gaps_count_as_known_and_long_ones_do_not():
    kept = ~(((DAYS > 10100) & (DAYS < 10120)) | ((DAYS > 11000) & (DAYS < 11300)))
    environment = Environment({"level": Series(DAYS, seasonal(DAYS))[kept]})
    assert list(level_on(environment, np.array([10110.0, 11150.0]))[1]) == [False, True]


def test_hourly_rain_is_summed_and_the_level_averaged():
    hours = Series(10000 + np.arange(48) / 24, np.ones(48))
    daily = Environment.of({"rain": hours, "level": hours}).series
    assert (list(daily["rain"].values), list(daily["level"].values)) == ([24, 24], [1, 1])


def test_a_drawdown_runs_at_its_rate_then_holds():
    environment = Environment({"level": Series(DAYS, np.full(len(DAYS), 100.0))})
    under = Scenario("down", move_to(DAYS[-1], 100, 90, 0.5)).apply(
        environment, DAYS[-1], DAYS[-1] + 60
    )
    level, assumed = level_on(under, DAYS[-1] + np.array([0.0, 4, 20, 60]))
    assert list(level) == [100, 98, 90, 90]
    assert not assumed.any()


def test_a_scenario_never_rewrites_what_the_model_was_trained_on():
    environment = Environment({"level": Series(DAYS, seasonal(DAYS))})
    old = Scenario("old", Series(DAYS[[5, 10]], np.array([50.0, 60.0])))
    level, _ = level_on(old.apply(environment, DAYS[-1], DAYS[-1] + 9), np.r_[DAYS, DAYS[-1] + 9])
    assert level == pytest.approx([*seasonal(DAYS), 60])
