import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from dam_gui.compaction.acceptance.material import simulate
from dam_gui.compaction.pits.gradation import grade
from dam_gui.compaction.pits.input_selection import choose_inputs, driving_models
from dam_gui.compaction.pits.statistics import agreement, entropy, flag_pits, summarise
from tools.simulated_sites import as_pits, pit_frame


def test_entropy_of_the_papers_table_3():
    assert round(entropy([9, 34, 37, 11, 9]), 4) == 0.8766
    assert (entropy([7, 0, 0]), entropy([3, 3, 3])) == (0, pytest.approx(1))
    p5 = np.repeat([38.2, 41, 43, 45, 48.2], [9, 34, 37, 11, 9])
    summary, _ = summarise(as_pits(pd.DataFrame({"p5": p5, "dry_density": 2.2})))
    assert (round(summary.entropy, 4), summary.count, summary.median) == (0.8766, 100, 43)


def test_agreement_matches_statsmodels():
    predicted, noise = np.random.default_rng(0).normal([[2], [0]], 0.1, (2, 30))
    found, fit = (
        agreement(predicted + noise, predicted),
        sm.OLS(predicted + noise, sm.add_constant(predicted)).fit(),
    )
    assert (found.t, found.p, found.r**2) == pytest.approx(
        (fit.tvalues[1], fit.pvalues[1], fit.rsquared)
    )
    assert (found.slope_low, found.slope_high) == pytest.approx(tuple(fit.conf_int()[1]))
    assert found.nmse == pytest.approx(np.mean(noise**2) / np.var(predicted + noise))


def test_driving_models_match_statsmodels_on_normalised_groups():
    frame = pit_frame()
    material, rolling = driving_models(as_pits(frame))
    scaled = frame[["moisture", "p5", "dry_density"]].apply(lambda c: (c - c.min()) / np.ptp(c))
    fit = sm.OLS(scaled["dry_density"], sm.add_constant(scaled[["moisture", "p5"]])).fit()
    assert [material.constant, *(t.coefficient for t in material.terms)] == pytest.approx(
        list(fit.params)
    )
    assert [t.p_coefficient for t in material.terms] == pytest.approx(list(fit.pvalues[1:]))
    assert [term.name for term in rolling.terms] == ["passes"]


def test_inputs_with_a_peak_or_a_joint_effect_are_chosen_and_noise_is_not():
    steps = np.linspace(-1, 1, 5)
    moisture, a, b, idle = (axis.ravel() for axis in np.meshgrid(steps, steps, steps, [0.0, 1.0]))
    density = 2 - 0.1 * moisture**2 + 0.1 * a * b + np.random.default_rng(1).normal(0, 0.001, 250)
    pits = as_pits(
        pd.DataFrame({"moisture": moisture, "a": a, "b": b, "idle": idle, "dry_density": density})
    )
    assert choose_inputs(pits) == ("moisture", "a", "b")
    assert choose_inputs(pits, ("idle",)) == ("idle",)


def test_outliers_and_pits_above_the_zero_air_voids_line_are_flagged():
    frame = pit_frame().assign(dry_density=lambda f: f["dry_density"] - 0.2)
    frame.loc[3, "p5"], frame.loc[5, ["moisture", "dry_density"]] = 2.4, (10.0, 2.13)
    flags = flag_pits(as_pits(frame), 2.7)
    assert {(flag.pit, flag.name) for flag in flags} == {("P3", "p5"), ("P5", "dry_density")}
    assert flags[-1].saturated == pytest.approx(2.126, abs=1e-3)


def test_grading_of_a_curve_that_is_straight_on_the_log_scale():
    sizes, passing = np.array([100, 0.01, 1.0]), np.array([100, 0, 50.0])
    grading = grade("a", sizes, passing)
    assert (grading.d10, grading.cu, grading.cc) == pytest.approx((10**-1.6, 100, 10**-0.4))
    assert grading.p5 == pytest.approx(50 - 25 * np.log10(5))
    assert grade("a", sizes, passing, p5_coarser=False).p5 == pytest.approx(100 - grading.p5)


def test_a_curve_is_not_extrapolated_and_a_falling_one_gives_nothing():
    short = grade("a", np.array([0.1, 1, 2.0]), np.array([30, 70, 100.0]))
    assert short.p5 == 0 and np.isnan(short.cu)
    retained = grade("a", np.array([0.1, 1, 20.0]), np.array([90, 40, 0.0]))
    assert retained.falls and np.isnan(retained.p5)


def test_simulated_material_keeps_spread_and_correlation_and_honours_the_lifts_pits():
    frame = pit_frame(400)
    zone, centres = as_pits(frame), np.array([(0.0, 0.0), (0, 2), (50, 50)])
    draws = simulate(zone, zone.of_lift("none"), centres, 100, 0).draws
    assert set(draws) == {"moisture", "p5"}
    assert np.corrcoef(draws["p5"][0], draws["moisture"][0])[0, 1] == pytest.approx(
        frame["p5"].corr(frame["moisture"]), abs=0.03
    )
    assert draws["p5"][0].std() == pytest.approx(frame["p5"].std(), rel=0.05)
    own = as_pits(pd.DataFrame({"x": [0], "y": [0], "p5": [48], "dry_density": [2.2]}))
    simulation = simulate(zone, own, centres, 100, 0)
    here, near, far = simulation.draws["p5"][simulation.classes]
    assert (here == 48).all() and 48 > near.mean() > far.mean() > frame["p5"].mean() + 1
