from dataclasses import replace

import numpy as np
import pytest

from dam_gui.compaction.density.calibration import calibrate, predict
from dam_gui.compaction.density.folds import make_folds, sample_by_lift
from dam_gui.compaction.density.settings import Settings
from dam_gui.support.errors import InputError
from tools.simulated_sites import as_pits, pit_frame

QUICK = Settings(most_trees=100, flights=4)


@pytest.fixture(scope="module")
def calibrated():
    return calibrate(as_pits(pit_frame()), QUICK)


def test_intervals_cover_new_pits(calibrated):
    calibration, trained = calibrated
    new = as_pits(pit_frame(4000, seed=9))
    band = predict(calibration, trained, "default", new.matrix(trained.inputs))
    assert 0.90 <= np.mean((band.lower <= new.density) & (new.density <= band.upper)) <= 0.98
    claimed = calibration.scores["default"].agreement.rmse
    assert np.std(band.predicted - new.density) == pytest.approx(claimed, rel=0.2)


def test_intervals_widen_for_missing_and_unseen_inputs(calibrated):
    rows = np.array([(8.5, 42, 10), (8.5, 42, np.nan), (8.5, 42, 1)])
    band = predict(*calibrated, "default", rows)
    usual, missing, unseen = band.upper - band.lower
    assert missing > 1.5 * usual and unseen > 2 * usual


def test_a_held_out_fold_cannot_reach_its_own_predictions(calibrated):
    calibration, _ = calibrated
    pits = calibration.pits
    _, held = make_folds(pits.lift_numbers(), 0)[0]
    density, moisture = pits.density.copy(), pits.inputs["moisture"].copy()
    density[held], moisture[held[1:]] = density[held][::-1] + 0.3, 30
    changed, _ = calibrate(
        replace(pits, density=density, inputs=pits.inputs | {"moisture": moisture}), QUICK
    )
    for name, score in calibration.scores.items():
        assert changed.scores[name].held_out[held[0]] == pytest.approx(
            score.held_out[held[0]], abs=1e-12
        )


def test_what_is_peculiar_to_a_lift_earns_no_skill():
    frame, rng = pit_frame(100), np.random.default_rng(0)
    marks, offsets = rng.normal(size=(2, 20)).repeat(5, axis=1)
    frame = frame[["lift"]].assign(
        p5=marks, dry_density=2 + 0.05 * offsets + rng.normal(0, 0.002, 100)
    )
    grouped, _ = calibrate(as_pits(frame), QUICK)
    pooled, _ = calibrate(as_pits(frame.drop(columns="lift")), QUICK)
    assert grouped.scores["rf"].agreement.r < 0.5 < 0.9 < pooled.scores["rf"].agreement.r
    assert "little better than the mean" in str(grouped.remarks[0])


def test_importance_dependence_and_robustness_show_the_truth(calibrated):
    calibration, _ = calibrated
    assert max(calibration.importance, key=calibration.importance.get) == "passes"
    curve = calibration.dependence[calibration.inputs.index("passes")]
    gain = 0.35 * (np.exp(-curve.values[0] / 4) - np.exp(-curve.values[-1] / 4))
    assert curve.default[-1] - curve.default[0] == pytest.approx(gain, rel=0.2)
    for score in calibration.scores.values():
        assert score.noisy_r[0] == score.agreement.r > score.noisy_r[-1]


def test_the_fewest_pits_with_gaps_and_a_sites_own_column_calibrate():
    frame = pit_frame(12).rename(columns={"passes": "cmv"})
    frame.loc[:2, "p5"], frame["force"] = np.nan, 400
    calibration, _ = calibrate(as_pits(frame), replace(QUICK, inputs=("p5", "cmv")))
    assert calibration.inputs == ("p5", "cmv")
    assert all(np.isfinite(score.held_out).all() for score in calibration.scores.values())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda f: f[:5], "Too few pits"),
        (lambda f: f.assign(dry_density=np.where(f.index == 7, 2210, 2.2)), "P7 .* kg/m³"),
        (lambda f: f.assign(dry_density=2.2), "same dry density"),
        (lambda f: f[["dry_density"]], "nothing to predict"),
    ],
)
def test_bad_pits_are_named(spoil, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(as_pits(spoil(pit_frame())), QUICK)


def test_a_sample_for_tuning_takes_each_lifts_share_and_all_of_a_small_table():
    lifts = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [600, 300, 100]))
    assert np.bincount(lifts[sample_by_lift(lifts, 100, 0)]) == pytest.approx([60, 30, 10], abs=1)
    assert list(sample_by_lift(lifts, 3000, 0)) == list(range(1000))
