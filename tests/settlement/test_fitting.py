from dataclasses import replace

import numpy as np
import pytest

from dam_gui.project.codec import encode
from dam_gui.settlement.forecast.fitting import hybrid_of
from dam_gui.settlement.forecast.outlook import final_settlement, limit_reached, outlook
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.forecast.slowing import rate_reached
from dam_gui.settlement.models.factors import Part, smoothed
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS
from dam_gui.settlement.models.training import total, train
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import START, Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import MONTH, YEAR
from dam_gui.support.progress import silent

ENVIRONMENT = simulate_environment(10, seed=3)
BEHAVIOUR = Behaviour("hyperbolic")
READINGS = simulate_point(ENVIRONMENT, BEHAVIOUR, seed=3)
RECORD = Record(READINGS, ENVIRONMENT)
ORIGIN = START + 8 * YEAR
TEST = READINGS.after(ORIGIN)
LATE_LEVEL = Environment({"level": ENVIRONMENT.series["level"].after(START + 4 * YEAR)})


@pytest.fixture(scope="module")
def fit(fitted):
    return fitted(RECORD, ORIGIN)[0]


def miss(fit, truth=TEST, name="default"):
    return np.sqrt(
        np.mean((forecast(fit, ENVIRONMENT, truth.days, name).predicted - truth.values) ** 2)
    )


def spoiled_after(series, day):
    return Series(series.days, np.where(series.days > day, 999 - series.values, series.values))


def test_the_forecast_is_near_the_noise_and_its_band_widens_and_covers(fit):
    made = forecast(fit, ENVIRONMENT, TEST.days)
    assert miss(fit) < 1.6 * BEHAVIOUR.noise < miss(fit, name="stepwise")
    assert np.mean((made.lower < TEST.values) & (TEST.values < made.upper)) > 0.9
    assert np.diff(made.upper - made.lower).min() > 0
    assert fit.has_skill


def test_nothing_after_the_origin_reaches_any_model(fitted, fit):
    loads = {
        name: spoiled_after(series, fit.last_day) for name, series in ENVIRONMENT.series.items()
    }
    later = np.array([ORIGIN + 30])
    other = Record(spoiled_after(READINGS, ORIGIN), Environment(loads), later, later, later)
    assert encode(fitted(other, ORIGIN)[0]) == encode(fit)


def test_nothing_after_a_backtest_origin_reaches_its_forecasts(fitted, fit):
    fold = fit.folds[1]
    drifted = READINGS.values + np.maximum(READINGS.days - fold.origin, 0) / 200
    other = fitted(Record(Series(READINGS.days, drifted), ENVIRONMENT), ORIGIN)[0].folds[1]
    for name in fit.names:
        assert np.array_equal(other.predicted[name], fold.predicted[name])


def test_the_parts_are_those_that_were_simulated(fit):
    parts = forecast(fit, ENVIRONMENT, TEST.days).parts
    still = replace(BEHAVIOUR, noise=0, creep=0, water=0, season=0)
    for part, cause in ((Part.WATER, "water"), (Part.SEASON, "season"), (Part.CREEP, "creep")):
        alone = replace(still, **{cause: getattr(BEHAVIOUR, cause)})
        truth = simulate_point(ENVIRONMENT, alone, 0).after(ORIGIN).values
        assert (parts[part] - truth).std() < 0.35 * truth.std()


def test_rates_and_dates_follow_the_simulated_law(fit):
    def creep(day):
        years = (day - START) / YEAR
        return 120 * 19.5 / 17 * years / (2.5 + years)

    ahead = outlook(fit, ENVIRONMENT, fit.last_day)
    assert ahead.yearly_rate == pytest.approx(
        creep(fit.last_day + YEAR) - creep(fit.last_day), rel=0.2
    )
    assert ahead.monthly_rate == pytest.approx(
        creep(fit.last_day + MONTH) - creep(fit.last_day), rel=0.2
    )
    slowed = rate_reached(fit, ENVIRONMENT, fit.readings, 0.2).expected
    assert creep(slowed + MONTH) - creep(slowed) == pytest.approx(0.2, rel=0.25)
    limit = TEST.values[-60:].max() - 1
    reaching = limit_reached(fit, ENVIRONMENT, fit.readings, limit)
    assert reaching.earliest <= reaching.expected
    assert reaching.expected == pytest.approx(TEST.days[np.argmax(TEST.values >= limit)], abs=90)
    assert limit_reached(fit, ENVIRONMENT, fit.readings, 1e4).earliest is None


@pytest.mark.parametrize(
    ("law", "end"),
    [
        (lambda y: 100 * y / (1.5 + y), 100),
        (lambda y: -80 * np.expm1(-y / 3), 80),
        (lambda y: 30 * np.log1p(y), None),
        (lambda y: 20 * y**0.5, None),
        (lambda y: 3 * y, None),
        (lambda y: 0 * y, None),
    ],
)
def test_a_final_settlement_is_given_only_where_creep_ends(law, end):
    years = np.arange(0, 15, 1 / 52)
    values = law(years) + np.random.default_rng(0).normal(0, 0.4, len(years))
    final = final_settlement(Series(years * YEAR, values))
    assert final is None if end is None else final.least < end < final.most < 1.2 * end


def test_ten_wild_readings_are_left_out_and_change_little(fitted, fit):
    values, wild = READINGS.values.copy(), np.arange(20, 420, 41)
    values[wild] += [30, -8, 500, 12, -9999, 10, 60, -15, 1e6, 9]
    other = fitted(Record(Series(READINGS.days, values), ENVIRONMENT), ORIGIN)[0]
    assert list(other.outliers) == list(READINGS.days[wild])
    assert miss(other) == pytest.approx(miss(fit), rel=0.1)


def test_a_replaced_instrument_is_followed_on_its_new_datum(fitted):
    replaced = START + 6.5 * YEAR
    readings = Series(READINGS.days, READINGS.values - 97 * (READINGS.days >= replaced))
    fit = fitted(Record(readings, ENVIRONMENT, resets=np.array([replaced])), ORIGIN)[0]
    assert fit.offsets.values == pytest.approx([-97], abs=0.7)
    assert miss(fit, readings.after(ORIGIN)) < 1
    assert miss(fit, readings.until(ORIGIN)) < 1
    assert fit.held_out["stepwise"].rmse < 10


def test_creep_that_a_late_first_filling_sets_off_is_followed(fitted):
    filled = START + 4.5 * YEAR
    fresh = -40 * np.expm1(-np.maximum(READINGS.days - filled, 0) / YEAR)
    readings = Series(READINGS.days, READINGS.values + fresh)
    told, untold = (
        fitted(Record(readings, ENVIRONMENT, fillings=np.array(days)), ORIGIN)[0]
        for days in ([filled], [])
    )
    assert forecast(told, ENVIRONMENT, np.empty(0)).predicted.size == 0
    assert miss(told, readings.after(ORIGIN)) < miss(untold, readings.after(ORIGIN))


def test_the_default_spends_nothing_on_the_hybrid_where_nothing_is_left_to_learn(fitted):
    fit = fitted(RECORD, ORIGIN, PRESETS["standard"])[0]
    assert fit.lacks([*fit.names, "lstm", "svr", "vmd-lstm-svr"]) == ["vmd-lstm-svr", "lstm", "svr"]
    assert set(fit.weights) < set(fit.names) and sum(fit.weights.values()) == pytest.approx(1)
    assert miss(fit) < 1.6 * BEHAVIOUR.noise and hybrid_of(fit.models).modes is None


def test_the_papers_method_decomposes_the_record_and_sees_nothing_after_its_origin():
    settings = replace(PRESETS["paper"], hawks=6, iterations=2, epochs=20, layers=1)
    spoiled = Record(spoiled_after(READINGS, ORIGIN), ENVIRONMENT)
    hybrid, other = (
        hybrid_of(train(record.until(ORIGIN), settings, 0, silent, ["vmd-lstm-svr"])[1])
        for record in (RECORD, spoiled)
    )
    assert encode(hybrid) == encode(other)
    found, known = hybrid.modes.decomposition, READINGS.until(ORIGIN).values
    assert found.modes.sum(axis=0) + found.remainder == pytest.approx(known)
    assert {"theta", "ln"} < set(hybrid.inputs.names) and all(m.tuned for m in hybrid.modes.modes)
    parts = hybrid.parts(ENVIRONMENT.loads(START, TEST.days[-1]), TEST.days)
    # The loads' whole effect is the learners' to tell.
    assert (total(parts) - TEST.values).std() < 0.4 * (parts[Part.CREEP] - TEST.values).std()
    assert np.ptp(parts[Part.WATER]) < 0.1 and np.abs(total(parts) - TEST.values).mean() < 2


def test_the_default_trains_the_learners_on_what_the_backbone_cannot_express(fitted):
    level, warmth = (
        smoothed(ENVIRONMENT.series[name].values, 2.0)[::7] for name in ("level", "temperature")
    )
    hidden = 3 * np.tanh((level - 462) / 3) * np.tanh((warmth - 16) / 4)
    readings = Series(READINGS.days, READINGS.values + hidden)
    settings = replace(PRESETS["standard"], hawks=3, iterations=1)
    fit = fitted(Record(readings, ENVIRONMENT), ORIGIN, settings)[0]
    assert "vmd-lstm-svr" in fit.weights
    made, truth = (
        forecast(fit, ENVIRONMENT, TEST.days, "vmd-lstm-svr"),
        readings.after(ORIGIN).values,
    )
    assert any(mode.tuned for mode in hybrid_of(fit.models).modes.modes)
    assert (made.predicted - truth).std() < (
        made.predicted - made.parts[Part.LEARNED] - truth
    ).std()


def test_settlement_under_staged_filling_is_forecast_from_its_last_stage(fitted):
    age = np.arange(0.0, 520, 7)
    truth = sum(
        200 * (age - start).clip(0) / (70 + (age - start).clip(0)) for start in (0, 60, 150)
    )
    readings = Series(START + age, truth + np.random.default_rng(0).normal(0, 1, len(age)))
    fit, later = fitted(Record(readings), START + 410)[0], readings.after(START + 410)
    assert miss(fit, later, "late-creep") < 4
    assert miss(fit, later) < 0.3 * miss(fit, later, "stepwise")


def test_noise_has_no_skill(fitted):
    noise = Series(READINGS.days, np.random.default_rng(0).normal(size=len(READINGS)))
    fit = fitted(Record(noise, ENVIRONMENT), ORIGIN)[0]
    assert not fit.has_skill
    assert "not validated" in str(fit.notes[0])


@pytest.mark.parametrize(
    ("readings", "environment", "note"),
    [
        (READINGS[:6], ENVIRONMENT, "Too few readings to learn from the loads"),
        (READINGS[:25], ENVIRONMENT, "too short to show a yearly cycle"),
        (READINGS[:100:4], ENVIRONMENT, "fall back on their regressions"),
        (READINGS[:330], LATE_LEVEL, "for want of a reservoir level"),
        (READINGS[:150], Environment(), "by the date alone"),
        (READINGS[:300], ENVIRONMENT.until(START + 200), "level covers too little"),
    ],
)
def test_a_record_that_lacks_something_gets_a_simpler_model_and_is_told(
    fitted, readings, environment, note
):
    fit = fitted(Record(readings, environment))[0]
    ahead = READINGS.after(fit.last_day)[:3]
    assert any(note in str(said) for said in fit.notes)
    for name in fit.names:
        made = forecast(fit, environment, ahead.days, name)
        assert made.predicted == pytest.approx(ahead.values, abs=8)
        assert np.all(made.lower < made.upper)


def test_an_exact_line_and_a_record_that_was_flat_at_first_are_fitted(fitted):
    days = START + 30 * np.arange(40.0)
    line = fitted(Record(Series(days, (days - START) / 10)))[0]
    assert forecast(line, Environment(), days[-1:] + 100).predicted == pytest.approx([127], abs=0.1)
    late = fitted(Record(Series(days, np.maximum(days - days[30], 0) / 30)))[0]
    assert forecast(late, Environment(), days[-1:] + 30).predicted == pytest.approx([10], abs=3)


def test_loads_beyond_the_trained_range_are_marked(fit):
    level = ENVIRONMENT.series["level"]
    flood = Series(level.days, np.where(level.days > ORIGIN + 300, 480, level.values))
    made = forecast(
        fit, Environment({**ENVIRONMENT.series, "level": flood}), ORIGIN + np.array([10, 310])
    )
    assert list(made.outside) == [False, True]
