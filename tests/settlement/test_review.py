from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm, Episode, Found, merged
from dam_gui.settlement.monitoring.limits import Grade, Graded, Limits
from dam_gui.settlement.monitoring.safety_review import review
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.monitoring.watched import Watched
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record, Siting
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import Stage
from dam_gui.settlement.simulate import START, Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import MONTH, YEAR, days_of
from dam_gui.support.messages import message
from tools.simulated_construction import simulate_dam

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
            Record(readings, ENVIRONMENT), "mm", "settlement", place, monitor, fit.last_day
        )
    return found


def changed(point, **changes):
    return replace(point, record=replace(point.record, **changes))


def moved(point, change):
    days = point.readings.days
    return changed(point, readings=Series(days, point.readings.values + change(days - BEGINS)))


def step(days):
    return 5 * SIGMA * (days >= 0)


def reviewed(points, environment=ENVIRONMENT, **others):
    dam = {name: changed(p, environment=environment) for name, p in (points | others).items()}
    return review(dam, ENVIRONMENT.last_day)


def alarms(own):
    return [alarm.episode for alarm in merged([], {"": own.found})]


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
    (episode,) = alarms(reviewed(points, A=moved(points["A"], step))["A"])
    assert BEGINS <= episode.raised < BEGINS + 21
    assert "check the instrument" in str(episode.reasons[1])


def test_a_step_that_neighbours_share_points_to_the_dam(points):
    (episode,) = alarms(reviewed({name: moved(p, step) for name, p in points.items()})["A"])
    assert "movement of the dam" in str(episode.reasons[1])


def test_a_neighbours_slow_drift_does_not_vouch_for_a_step(points):
    drifting = moved(points["B"], lambda days: 2 * SIGMA * (days + 150).clip(0) / MONTH)
    (episode,) = alarms(reviewed(points, A=moved(points["A"], step), B=drifting)["A"])
    assert "check the instrument" in str(episode.reasons[1])


def test_slow_drift_is_not_absorbed(points):
    drifting = moved(points["B"], lambda days: -SIGMA * days.clip(0) / MONTH)
    found = reviewed(points, B=drifting)["B"]
    (episode,) = alarms(found)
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


def test_beyond_the_trained_level_the_record_itself_judges(points):
    level = ENVIRONMENT.series["level"]
    flood = replace(
        ENVIRONMENT,
        series={
            **ENVIRONMENT.series,
            "level": Series(level.days, np.where(level.days >= BEGINS, 480, level.values)),
        },
    )
    assert not reviewed(points, flood)["A"].episodes
    assert reviewed(points, flood, A=moved(points["A"], lambda days: 20 * (days > 200)))[
        "A"
    ].episodes


def test_a_recorded_replacement_is_no_alarm(points):
    replaced = changed(
        moved(points["A"], lambda days: -90 * (days >= 0)), resets=np.array([BEGINS])
    )
    found = reviewed(points, A=replaced)["A"]
    assert not [episode for episode in found.episodes if episode.raised < BEGINS + 90]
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
            "A": Watched(Record(sinking), place=np.zeros(3), graded=(Graded(Grade(), own),)),
            "B": Watched(Record(still), place=np.ones(3)),
        }
        return [episode.kind for episode in review(dam, 230)["A"].episodes]

    assert kinds(limits) == [kind]
    assert kinds(Limits(10, 3.1, 9, 30)) == []


def test_a_point_left_behind_by_the_others_is_overdue(points):
    stopped = changed(points["C"], readings=points["C"].readings.until(BEGINS))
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
    after = merged(known, {"A": [Found(episode("model", 10, 20)), Found(episode("model", 30, 31))]})
    assert [(a.number, a.episode.last, a.acknowledgement) for a in after] == [
        (1, 20, signed),
        (2, 11, None),
        (4, 31, None),
    ]


def test_an_alarm_dates_from_the_test_that_failed_first():
    found = [
        Found(Episode("model", 5, 20, 30, (message("later"),))),
        Found(Episode("movement", 8, 10, 25, (message("first"),))),
    ]
    (alarm,) = merged([], {"A": found})
    assert alarm.episode == Episode("model", 5, 10, 30, (message("first"),))
    assert alarm.holds_back and merged([alarm], {"A": found}) == [alarm]


def test_a_step_is_never_normal_again_while_the_point_stays_displaced(points):
    found = reviewed(points, A=moved(points["A"], step))["A"]
    assert set(np.array(found.statuses)[found.readings.days > BEGINS + 21]) == {Status.ALARM}


def test_a_drift_of_the_size_that_a_point_says_it_would_notice_is_noticed(points):
    least = reviewed(points)["A"].drift
    drifting = moved(points["A"], lambda days: 1.5 * least * (days + 200).clip(0) / MONTH)
    assert least < SIGMA and alarms(reviewed(points, A=drifting)["A"])[0].raised < ORIGIN + 200


def test_a_huge_band_excuses_no_tenfold_rate(points):
    vague = replace(points["A"], monitor=replace(points["A"].monitor, inflation=300))
    assert reviewed(points, A=moved(vague, lambda days: 3 * days.clip(0) / MONTH))["A"].episodes


def test_a_step_is_seen_while_the_level_gauge_is_down(points):
    stepped = moved(points["A"], lambda days: 25 * SIGMA * (days > 60))
    assert (
        alarms(reviewed(points, ENVIRONMENT.until(BEGINS), A=stepped)["A"])[0].raised < BEGINS + 70
    )


def test_untrained_neighbours_vouch_for_a_movement_and_a_wire_does_not_deny_it(points):
    dam = {name: moved(p, lambda days: 15 * (days >= 0)) for name, p in points.items()}
    dam |= {name: replace(dam[name], monitor=None, trained_until=None) for name in "BC"}
    dam["wire"] = replace(points["B"], quantity="horizontal", place=points["A"].place)
    said = str(alarms(reviewed(dam)["A"])[0].reasons[1])
    assert "movement of the dam" in said and "wire" not in said


def test_accelerating_creep_needs_no_model_and_is_given_a_date():
    days = START + np.arange(0, 2.5 * YEAR, 7)
    noise = np.random.default_rng(0).normal(0, 0.5, len(days))
    halves = np.interp(days, START + np.arange(6) * YEAR / 2, np.cumsum([0, 4, 5, 4, 15, 29]))
    assert (
        review({"A": Watched(Record(Series(days, halves + noise)))}, np.inf)["A"].statuses[-1]
        is Status.ALARM
    )
    failing = Series(days, -200 * np.log(days[-1] + 20 - days) + noise)
    (reason,) = [
        r
        for e in review({"A": Watched(Record(failing))}, np.inf)["A"].episodes
        for r in e.reasons
        if "inverse" in str(r)
    ]
    assert days_of(reason.values["date"]) == pytest.approx(days[-1] + 20, abs=25)


def test_a_point_far_faster_than_its_like_is_watched_though_it_always_was():
    days, rng = START + np.arange(0, 400, 7.0), np.random.default_rng(0)
    dam = {
        name: Watched(
            Record(Series(days, rate * days / MONTH + rng.normal(0, 0.5, len(days)))),
            place=np.full(3, rate),
        )
        for name, rate in (("A", 30), ("B", 1), ("C", 2))
    }
    assert [own.statuses[-1].value for own in review(dam, np.inf).values()] == [
        "watch",
        "normal",
        "normal",
    ]


def test_a_runaway_in_first_impoundment_is_told_from_the_water_s_own_work(fitted):
    dam = simulate_dam(6)
    loads = Environment({"fill": dam.fill, "level": dam.level})
    cells = {
        name: Watched(
            Record(cell.readings, loads, siting=Siting(cell.offset)).until(dam.full + 60),
            place=np.array([0, cell.offset, cell.elevation]),
        )
        for name, cell in dam.cells.items()
    }
    fit, monitor = fitted(cells["ES2-3"].record, dam.topped_out + 300)
    for point in (
        cells["ES2-3"],
        replace(cells["ES2-3"], monitor=monitor, trained_until=fit.last_day),
    ):
        healthy = review(cells | {"ES2-3": point}, np.inf).values()
        assert {own.statuses[-i] for own in healthy for i in range(1, 25)} == {Status.NORMAL}
        read, start = point.readings, dam.full - 100
        away = changed(
            point,
            readings=Series(read.days, read.values + 40 * (read.days - start).clip(0) / MONTH),
        )
        assert (
            start < alarms(review(cells | {"ES2-3": away}, np.inf)["ES2-3"])[0].raised < start + 84
        )


def test_limits_go_by_level_direction_and_stage():
    read = Series(100 + 30.0 * np.arange(6), np.array([0.0, 20, 40, 44, 47, 45]))
    graded = (
        Graded(Grade(), Limits(rate=3.5)),
        Graded(Grade("warning"), Limits(rate=2.5)),
        Graded(Grade(direction="negative"), Limits(rate=1)),
        *(
            Graded(Grade(level, stage="filling"), Limits(rate=30))
            for level in ("action", "warning")
        ),
    )
    found = review(
        {"A": Watched(Record(read), graded=graded, stages=(Stage("filling", 0, 170),))}, 300
    )["A"]
    assert sorted((e.kind, e.raised) for e in found.episodes) == [
        ("rate", 190),
        ("rate", 250),
        ("rate warning", 190),
    ]
