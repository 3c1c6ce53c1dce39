import numpy as np
import pytest
import statsmodels.api as sm

from dam_gui.settlement.models.factors import Group, Part
from dam_gui.settlement.models.state_space.evidence import Problem, regress
from dam_gui.settlement.models.state_space.kalman import (
    Noise,
    ObservationVariances,
    look_back,
    run_filter,
)
from dam_gui.settlement.models.stepwise import select
from dam_gui.support.clock import YEAR

RNG = np.random.default_rng(1)
DAYS = np.cumsum(RNG.integers(1, 30, 60)).astype(float)
NOISE = Noise(drift=2.0, passing=3.0, memory=40.0)
TRUST = ObservationVariances(np.ones(60), np.zeros(60), np.zeros(60))
# The same errors as one dense covariance matrix.
COVARIANCE = (
    1e7
    + NOISE.drift * (np.minimum.outer(DAYS, DAYS) - DAYS[0]) / YEAR
    + NOISE.passing * np.exp(-np.abs(np.subtract.outer(DAYS, DAYS)) / NOISE.memory)
    + np.eye(60)
)


def test_the_filter_whitens_as_a_cholesky_factor_does():
    columns = RNG.normal(size=(60, 3))
    expected = np.linalg.solve(np.linalg.cholesky(COVARIANCE), columns)
    assert run_filter(DAYS, columns, NOISE, TRUST).innovations == pytest.approx(expected, abs=1e-6)


def test_looking_back_equals_generalised_least_squares_on_a_spike_or_a_step():
    values, precision = RNG.normal(size=60), np.linalg.inv(COVARIANCE)
    seen = look_back(DAYS, values, NOISE, TRUST)
    spike, step = np.arange(60) == 25, np.arange(60) >= 25
    for shape, size, variance in (
        (spike, seen.error, seen.error_variance),
        (step, seen.step, seen.step_variance),
    ):
        assert variance[25] == pytest.approx(1 / (shape @ precision @ shape), rel=1e-5)
        assert size[25] == pytest.approx(variance[25] * shape @ precision @ values, rel=1e-5)


def test_the_evidence_keeps_a_real_factor_and_shrinks_idle_ones():
    real, idle = RNG.normal(size=(60, 1)), RNG.normal(size=(60, 5))
    values = 4 * real[:, 0] + 0.2 * np.linalg.cholesky(COVARIANCE - 1e7) @ RNG.normal(size=60)
    groups = [Group("real", Part.WATER, real), Group("idle", Part.SEASON, idle)]
    fit = regress(Problem.of(DAYS, groups, values), NOISE, TRUST)
    assert fit.coefficients == pytest.approx([4, 0, 0, 0, 0, 0], abs=0.1)
    assert fit.variance**0.5 == pytest.approx(0.2, rel=0.25)


@pytest.mark.parametrize("seed", range(6))
def test_stepwise_selection_follows_statsmodels_p_values(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(90, 7)) @ (np.eye(7) + 0.6 * rng.normal(size=(7, 7)))
    y = x[:, :3] @ [1, -0.5, 0.2] + rng.normal(size=90)

    def p_values(columns):
        return sm.OLS(y, sm.add_constant(x[:, columns])).fit().pvalues[1:]

    chosen = select(x - x.mean(axis=0), y - y.mean())
    assert p_values(chosen).max() <= 0.10
    assert all(p_values([*chosen, other])[-1] >= 0.05 for other in set(range(7)) - set(chosen))
