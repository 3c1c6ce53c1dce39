"""In whatever order readings, training and checks come, a large movement is never green."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dam_gui.presentation.safety_tables import counts_sentence
from dam_gui.project import Project
from dam_gui.project.reviewed import Channel
from dam_gui.settlement.construction.question import Question
from dam_gui.settlement.monitoring.alarms import Acknowledgement
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.records.screening import SPIKE, screen
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import START, Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import MONTH, YEAR, dates_of
from dam_gui.support.progress import silent
from dam_gui.workflows import checking, data_review, fitting, undoing
from dam_gui.workflows.construction import construction_of
from dam_gui.workflows.forecasting import study_point
from tests.settlement.conftest import BRIEF
from tools.simulated_sites import add_series

LOADS = simulate_environment(7, seed=2)
READ = simulate_point(LOADS, Behaviour(), seed=2)
TRAINED, END = START + 5.5 * YEAR, READ.days[-1]
SIGNED = Acknowledgement("inspector", date(2014, 1, 1), "")


@pytest.fixture(scope="module", autouse=True)
def in_this_process():
    """Starting workers would take longer than the training."""

    def here(work, tasks, progress):
        yield from ((index, work(task, silent)) for index, task in enumerate(tasks))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "in_processes", here)
        yield


def fit(project):
    fitting.fit_points(project, settings=BRIEF)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, in_this_process):
    project = Project.create(tmp_path_factory.mktemp("judging") / "a.damproj")
    add_series(project, "environment", LOADS.until(TRAINED).series)
    add_series(project, "readings", {"P": READ.until(TRAINED)})
    fit(project)
    return project


@pytest.fixture
def site(trained, tmp_path):
    trained.save_copy(tmp_path / "copy.damproj")
    add_series(project := Project.open(tmp_path / "copy.damproj"), "environment", LOADS.series)
    return project


def add(project, first, last, fault=lambda days: 0 * days):
    new = READ.after(first).until(last)
    add_series(project, "readings", {"P": Series(new.days, new.values + fault(new.days))})


def state(project):
    return checking.check_points(project).points[0]


def test_a_healthy_point_is_normal_before_and_after_training(site, project):
    for own, first in ((site, TRAINED), (project, START - 1)):
        add(own, first, END)
        assert state(own).status is Status.NORMAL and state(own).reviewed.step < 12


@pytest.mark.parametrize("has_model", [True, False])
def test_a_step_is_judged_before_training_can_learn_it(site, project, has_model):
    own = site if has_model else project
    add_series(own, "environment", LOADS.series)
    add(own, TRAINED if has_model else START - 1, END, lambda days: 40 * (days > END - 50))
    fit(own)
    (alarm,) = checking.list_alarms(own)
    assert END - 50 < alarm.episode.raised < END - 40
    assert state(own).reviewed.statuses[-1] is Status.ALARM
    checking.acknowledge(own, [alarm.number], SIGNED)
    fit(own)
    assert not state(own).open_alarms and state(own).watched.monitor.last_day == END


def test_a_drift_too_slow_for_the_record_s_own_tests_is_not_learned_either(project):
    add_series(project, "environment", LOADS.series)
    add(project, START - 1, END, lambda days: 10 * (days - END + 200).clip(0) / YEAR)
    fit(project)
    assert [alarm.episode.kind for alarm in checking.list_alarms(project)] == ["model"]
    assert "are in alarm" in str(study_point(project, "P").point.fit.notes[0])


def test_an_acknowledged_alarm_opens_again_when_it_has_grown_and_shows_its_size(site):
    def fault(days):
        return 4 * (days > TRAINED + 20) + (days - TRAINED - 100).clip(0) / 2

    add(site, TRAINED, TRAINED + 60, fault)
    checking.acknowledge(site, [state(site).open_alarms[0].number], SIGNED)
    add(site, TRAINED + 60, TRAINED + 100, fault)
    assert not state(site).open_alarms
    add(site, TRAINED + 100, TRAINED + 390, fault)
    (alarm,) = state(site).open_alarms
    assert alarm.outgrown == (SIGNED,) and alarm.episode.size == pytest.approx(147, abs=6)


def test_a_reading_typed_with_last_year_s_date_is_judged(site):
    add_series(
        site,
        "readings",
        {"P": Series(np.array([TRAINED // 1 - 360]), READ.until(TRAINED).values[-1:] + 3)},
    )
    for _ in range(2):
        (row,) = checking.check_table([state(site)]).itertuples()
        assert row.status == "alarm"


def test_a_reading_dated_a_year_ahead_is_set_aside_and_checking_goes_on(site):
    add_series(site, "readings", {"P": Series(np.array([END + 365]), READ.values[-1:])})
    add(site, TRAINED, END - 100)
    fit(site)
    add(site, END - 100, END, lambda days: 5 + 0 * days)
    assert [alarm.episode.kind for alarm in state(site).open_alarms] == ["model", "date"]


def test_readings_that_were_not_judged_are_counted_and_keep_a_point_from_green(trained, tmp_path):
    trained.save_copy(tmp_path / "a.damproj")
    own = Project.open(tmp_path / "a.damproj")
    add(own, TRAINED, TRAINED + 150)
    last = READ.until(TRAINED + 150).days[-1]
    add_series(
        own, "environment", {n: s.after(last - 1).until(last) for n, s in LOADS.series.items()}
    )
    assert (
        state(own).reviewed.statuses[-1] is Status.NORMAL and state(own).status is Status.UNJUDGED
    )
    assert "could not be judged: 2" in counts_sentence(checking.check_points(own))


def test_without_a_model_any_reading_past_a_limit_alarms_and_the_limit_can_be_undone(project):
    add(project, START - 1, END)
    checking.set_limits(project, {"P": Limits(rate=3)})
    assert state(project).open_alarms[0].episode.raised < START + YEAR
    assert "rate 0 → 3" in data_review.describe(undoing.undo(project))
    assert state(project).watched.limits == Limits()


def test_what_training_leaves_out_is_on_the_data_page_and_can_be_overruled(project):
    add(
        project,
        START - 1,
        TRAINED,
        lambda days: 30.0 * np.isin(np.arange(len(days)), (90, len(days) - 1)),
    )
    for _ in range(2):
        fitting.fit_points(project, None, dates_of(READ.days[200]).item(), BRIEF)
        left_out = study_point(project, "P").point.fit.outliers
        shown = [
            p
            for p in data_review.open_findings(project)[Channel("readings", "P")]
            if p.fault == SPIKE
        ][:1]
        assert [p.first / 86_400e6 for p in shown if p.first / 86_400e6 < READ.days[200]] == list(
            left_out
        )
        data_review.decide(project, Channel("readings", "P"), shown, accepted=False)
    assert not len(left_out)


def test_two_wild_readings_that_return_in_steps_are_one_spike():
    values = 6 + 3 * np.sin(np.arange(80) / 4) + np.random.default_rng(0).normal(0, 1.6, 80)
    values[39:43] = 8.8, -20.5, -11.2, 3.3
    assert [(f.fault, f.first, f.last) for f in screen(7.0 * np.arange(80), values)] == [
        (SPIKE, 40, 41)
    ]


FAULTS = {
    "step": lambda days: 40 * (days > 0),
    "drift": lambda days: 15 * days.clip(0) / MONTH,
    "runaway": lambda days: 40 * (days.clip(0) / 90) ** 2,
    "spike": lambda days: 60 * ((days > 0) & (days <= 7)),
}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    fault=st.sampled_from(list(FAULTS)),
    sign=st.sampled_from([1, -1]),
    begins=st.integers(10, 400),
    has_model=st.booleans(),
    gauge_fails=st.integers(0, 600),
    order=st.lists(st.sampled_from(["early", "late", "check", "fit"]), max_size=4, unique=True),
)
def test_no_order_of_work_gives_a_green_cover_over_a_large_movement(
    trained, tmp_path_factory, fault, sign, begins, has_model, gauge_fails, order
):
    path = tmp_path_factory.mktemp("order") / "a.damproj"
    if has_model:
        trained.save_copy(path)
    else:
        add(Project.create(path), START - 1, TRAINED)
    own, onset = Project.open(path), TRAINED + begins
    add_series(own, "environment", LOADS.until(TRAINED + gauge_fails).series)
    periods = {"early": (TRAINED, onset + 20), "late": (onset + 20, onset + 85)}
    for step in dict.fromkeys([*order, *periods]):
        if step in periods:
            add(own, *periods[step], lambda days: sign * FAULTS[fault](days - onset))
        else:
            (state if step == "check" else fit)(own)
    assert state(own).status is Status.ALARM


def test_a_mistyped_fill_neither_excuses_a_movement_nor_hides_later_filling(project):
    read = READ.until(START + 700)
    fill = np.interp(read.days, START + np.array([0, 200, 640, 670]), [100, 160, 160, 165])
    fill[70] += 100
    add_series(project, "environment", {"fill": Series(read.days, fill)})
    add(project, START - 1, START + 700, lambda days: 100 * (days >= read.days[70]))
    assert state(project).open_alarms[0].episode.raised == read.days[70]
    assert construction_of(project, Question()).slab.checks[0].rest.months == pytest.approx(
        1, abs=0.2
    )


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda days: 40 * (days - START) / MONTH, "is not slowing"),
        (lambda days: (days > END - 70) * (READ.values[-11] - READ.values), "may be stuck"),
    ],
)
def test_what_has_always_been_fast_or_has_gone_still_is_watched(project, fault, words):
    add(project, START - 1, END, fault)
    assert state(project).status is Status.WATCH and words in str(state(project).reasons[0])


def test_a_review_is_shared_only_until_the_project_or_the_day_changes(site, monkeypatch):
    add(site, TRAINED, TRAINED + 60)
    checking.check_points(site)  # which stores its judgements
    shared = checking.check_points(site)
    assert checking.check_points(site) is shared and not shared.points[0].open_alarms

    class Tomorrow(date):
        today = staticmethod(lambda: date.today() + timedelta(1))

    monkeypatch.setattr(checking, "date", Tomorrow)
    assert checking.check_points(site) is not shared
    add(site, TRAINED + 60, TRAINED + 80, lambda days: 30 + 0 * days)
    assert state(site).status is Status.ALARM


def test_no_reading_of_a_stuck_spell_is_normal(project):
    add(project, START - 1, END, lambda days: (days > END - 70) * (READ.values[-11] - READ.values))
    assert Status.NORMAL not in state(project).reviewed.statuses[-10:]


def flood(site, days):
    """Ten metres above all before, from a month after training."""
    level = LOADS.series["level"]
    high = (level.days > TRAINED + 30) & (level.days <= TRAINED + 30 + days)
    flooded = Series(level.days, np.where(high, level.values.max() + 10, level.values))
    add_series(site, "environment", {"level": flooded})


@pytest.mark.parametrize("days", [1, 20])
def test_a_record_level_does_not_switch_the_model_off_for_good(site, days):
    flood(site, days)
    add(site, TRAINED, END, lambda days: (days - TRAINED - 300).clip(0) / 40)
    assert state(site).reviewed.statuses[-1] is Status.ALARM
    assert Status.NORMAL not in state(site).reviewed.statuses[-15:]


def test_a_new_load_stops_excusing_a_departure_that_keeps_growing(site):
    flood(site, 20)
    add(site, TRAINED, END, lambda days: (days - TRAINED - 30).clip(0) / 15)
    statuses = state(site).reviewed.judged.statuses
    assert (statuses[20], statuses[-1]) == (Status.WATCH, Status.ALARM)


def test_a_step_that_a_leap_of_the_level_would_hide_is_not_normal(site):
    level = LOADS.series["level"]
    leapt = Series(level.days, level.values + 60 * (level.days > TRAINED + 30))
    add_series(site, "environment", {"level": leapt})
    add_series(site, "readings", dict.fromkeys("QR", READ.until(TRAINED + 37)))  # to compare with
    add(site, TRAINED, TRAINED + 37)
    own = state(site).reviewed
    as_expected = own.judged.modelled - own.judged.readings.values
    add(site, TRAINED, TRAINED + 37, lambda days: as_expected * (days > TRAINED + 30))
    assert state(site).reviewed.statuses[-1] is Status.UNJUDGED


def test_a_point_that_stepped_up_is_never_said_to_be_below_its_model(site):
    add(site, TRAINED, END, lambda days: 4 * (days > TRAINED + 60))
    assert "below" not in " ".join(map(str, sum(state(site).reviewed.reasons[10:], ())))


def test_no_reading_of_the_last_month_is_normal_beyond_a_limit_though_trained_on(site):
    checking.set_limits(site, {"P": Limits(value=1)})
    assert set(checking.check_table([state(site)])["status"]) == {"alarm"}
    assert set(state(site).reviewed.statuses) == {Status.ALARM}


def test_an_alarm_whose_reading_was_corrected_says_so_and_loses_its_size(site):
    add(site, TRAINED, TRAINED + 40, lambda days: 30.0 * (days == days[-1]))
    assert state(site).size_of(state(site).open_alarms[0]) == pytest.approx(30, abs=2)
    add(site, TRAINED, TRAINED + 40)
    (alarm,) = state(site).open_alarms
    assert alarm.explained and abs(state(site).size_of(alarm)) < 2


def test_a_departure_that_a_new_load_may_explain_is_watched_for_as_long_as_it_lasts(site):
    flood(site, 20)
    add(site, TRAINED, END, lambda days: (days - TRAINED - 30).clip(0, 80) / 12)
    assert state(site).status.rank >= Status.WATCH.rank
    assert Status.NORMAL not in state(site).reviewed.statuses[20:]
    assert "new highest level" in str(state(site).reviewed.reasons[-1][0])


def test_an_alarm_that_a_later_fill_survey_explains_says_so(project):
    days = READ.days[:90]
    fill = Series(days, np.interp(days, START + np.array([0, 200, 560, 630]), [100, 160, 160, 181]))
    add_series(project, "readings", {"P": Series(days, READ.values[:90] + 9 * fill.values)})
    add_series(project, "environment", {"fill": fill.until(START + 555)})
    assert not state(project).open_alarms[0].explained
    add_series(project, "environment", {"fill": fill})
    assert "would not be raised" in str(state(project).open_alarms[0].reasons[0])
