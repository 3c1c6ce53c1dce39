from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm, Episode, merged
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.monitoring.monitor import Status
from dam_gui.settlement.monitoring.safety_review import Watched, review
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import START, Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import MONTH, YEAR
from dam_gui.support.messages import message

ENVIRONMENT = simulate_environment(9, seed=5)
ORIGIN = START + 7 * YEAR
SIGMA = 0.5
BEGINS = ORIGIN + 200


@pytest.fixture(scope="module")
def points(fitted):
    """Three points in a row, levelled from one benchmark whose error they share."""
    shared, found = np.random.default_rng(9).normal(0, 0.4, 470), {}
    for number, name in enumerate("ABC"):
        own = simulate_point(ENVIRONMENT, Behaviour(noise=0.3), seed=number)
        readings = Series(own.days, own.values + shared)
        fit, monitor = fitted(Record(readings, ENVIRONMENT), ORIGIN)
        place = np.array([50.0 * number**2, 0, 100])
        found[name] = Watched(
            "mm", readings, np.empty(0), Limits(), monitor, fit.last_day, place, ENVIRONMENT
        )
    return found


def moved(point, change):
    days = point.readings.days
    return replace(point, readings=Series(days, point.readings.values + change(days - BEGINS)))


def step(days):
    return 5 * SIGMA * (days >= 0)


def reviewed(points, environment=ENVIRONMENT, **changed):
    return review(
        {n: replace(p, environment=environment) for n, p in (points | changed).items()},
        ENVIRONMENT.last_day,
    )


def test_a_quiet_dam_raises_no_alarm_and_neighbours_sharpen_the_expectation(points):
    covered = []
    for point in reviewed(points).values():
        misses = point.readings.values - point.judged.expected
        assert not point.episodes
        assert misses.std() == pytest.approx(SIGMA, rel=0.2)
        covered += list(np.abs(misses) < point.judged.half_width)
        assert (point.readings.values - point.with_neighbours).std() < 0.85 * misses.std()
    assert 0.88 < np.mean(covered) < 0.99


def test_a_step_in_one_instrument_is_one_alarm_and_points_to_the_instrument(points):
    (episode,) = reviewed(points, A=moved(points["A"], step))["A"].episodes
    assert BEGINS <= episode.raised < BEGINS + 21
    assert "check the instrument" in str(episode.reasons[1])


def test_a_step_that_neighbours_share_points_to_the_dam(points):
    (episode,) = reviewed({name: moved(p, step) for name, p in points.items()})["A"].episodes
    assert "movement of the dam" in str(episode.reasons[1])


def test_a_neighbours_slow_drift_does_not_vouch_for_a_step(points):
    drifting = moved(points["B"], lambda days: 2 * SIGMA * (days + 150).clip(0) / MONTH)
    (episode,) = reviewed(points, A=moved(points["A"], step), B=drifting)["A"].episodes
    assert "check the instrument" in str(episode.reasons[1])


def test_slow_drift_is_not_absorbed(points):
    drifting = moved(points["B"], lambda days: -SIGMA * days.clip(0) / MONTH)
    found = reviewed(points, B=drifting)["B"]
    (episode,) = found.episodes
    assert BEGINS < episode.raised < BEGINS + 6 * MONTH
    assert "stayed below" in str(episode.reasons[0])
    assert found.statuses[-1] is Status.ALARM


def test_a_typing_error_alarms_once_and_does_not_spoil_what_follows(points):
    typo = moved(points["A"], lambda days: 900 * ((days >= 0) & (days < 7)))
    found, clean = reviewed(points, A=typo)["A"], reviewed(points)["A"]
    assert found.statuses.count(Status.ALARM) == 1
    assert found.judged.expected == pytest.approx(clean.judged.expected, abs=0.2)


def test_no_reading_reaches_its_own_or_an_earlier_expectation(points):
    before, after = (
        reviewed(points)["A"],
        reviewed({n: moved(p, step) for n, p in points.items()})["A"],
    )
    first = np.searchsorted(before.readings.days, BEGINS)
    assert after.judged.expected[: first + 1] == pytest.approx(before.judged.expected[: first + 1])
    assert after.statuses[:first] == before.statuses[:first]


def test_readings_without_a_level_are_never_normal_but_a_gross_one_still_alarms(points):
    gross = moved(points["A"], lambda days: 200 * (days > 500))
    found = reviewed(points, ENVIRONMENT.until(BEGINS), A=gross)["A"]
    statuses, days = np.array(found.statuses), found.readings.days - BEGINS
    assert set(statuses[(days > 1) & (days < 500)]) == {Status.UNJUDGED}
    assert set(statuses[days > 500]) == {Status.ALARM}
    assert np.isfinite(found.judged.expected).all()


def test_a_level_beyond_the_trained_range_is_never_normal(points):
    level = ENVIRONMENT.series["level"]
    flood = Series(level.days, np.where(level.days >= BEGINS, 476, level.values))
    found = reviewed(points, replace(ENVIRONMENT, series={**ENVIRONMENT.series, "level": flood}))[
        "A"
    ]
    assert Status.NORMAL not in np.array(found.statuses)[found.readings.days >= BEGINS]


def test_a_recorded_replacement_is_no_alarm(points):
    replaced = replace(
        moved(points["A"], lambda days: -90 * (days >= 0)), resets=np.array([BEGINS])
    )
    found = reviewed(points, A=replaced)["A"]
    assert not found.episodes
    assert (
        found.statuses.count(Status.UNJUDGED)
        == reviewed(points)["A"].statuses.count(Status.UNJUDGED) + 1
    )


@pytest.mark.parametrize(
    ("limits", "kind"),
    [
        (Limits(value=9), "value"),
        (Limits(rate=2), "rate"),
        (Limits(difference=8), "difference"),
        (Limits(overdue=20), "overdue"),
    ],
)
def test_limits_hold_without_a_model(limits, kind):
    days = 100 + 10 * np.arange(11.0)
    sinking, still = Series(days, -np.arange(11.0)), Series(days, np.full(11, -1.0))

    def kinds(own):
        dam = {
            "A": Watched("mm", sinking, np.empty(0), own, None, None, np.zeros(3), ENVIRONMENT),
            "B": Watched("mm", still, np.empty(0), Limits(), None, None, np.ones(3), ENVIRONMENT),
        }
        return [episode.kind for episode in review(dam, 230)["A"].episodes]

    assert kinds(limits) == [kind]
    assert kinds(Limits(10, 3.1, 9, 30)) == []


def test_a_point_left_behind_by_the_others_is_overdue(points):
    stopped = replace(points["C"], readings=points["C"].readings.until(BEGINS))
    assert [episode.kind for episode in reviewed(points, C=stopped)["C"].episodes] == ["overdue"]


def test_the_register_prolongs_alarms_and_only_overdue_ones_close_themselves():
    def episode(kind, raised, last):
        return Episode(kind, raised, raised, last, (message("why"),))

    signed = Acknowledgement("inspector", date(2024, 1, 1), "")
    known = [
        Alarm(1, "A", episode("model", 10, 12), signed),
        Alarm(2, "A", episode("value", 11, 11)),
        Alarm(3, "A", episode("overdue", 12, 12)),
    ]
    after = merged(known, {"A": [episode("model", 10, 20), episode("model", 30, 31)]})
    assert [(a.number, a.episode.last, a.acknowledgement) for a in after] == [
        (1, 20, signed),
        (2, 11, None),
        (4, 31, None),
    ]
