"""A Bayesian regression under one noise model, each group's prior set by the evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from dam_gui.settlement.models.factors import Group, Part, matrix
from dam_gui.settlement.models.state_space.kalman import (
    Noise,
    ObservationVariances,
    State,
    run_filter,
)
from dam_gui.support.arrays import Floats, Ints, Mask, Matrix

# Stopping short of convergence keeps weak factors faintly alive, which forecasts better.
_ROUNDS = 6


@dataclass(frozen=True)
class Problem:
    days: Floats
    columns: Floats
    """The factors, then the readings; each less its last value, to keep rounding errors small."""
    last_row: Floats
    group_of: Ints
    is_creep: Mask
    """For each group."""

    @classmethod
    def of(cls, days: Floats, groups: list[Group], values: Floats) -> Problem:
        columns = np.column_stack([matrix(groups), values])
        group_of = np.repeat(np.arange(len(groups)), [group.columns.shape[1] for group in groups])
        is_creep = np.array([group.part is Part.CREEP for group in groups])
        return cls(days, columns - columns[-1], columns[-1], group_of, is_creep)


@dataclass(frozen=True)
class Posterior:
    noise: Noise
    evidence: float
    """The logarithm of the marginal likelihood, less a constant."""
    variance: float
    """Of the white noise, in the readings' unit squared."""
    coefficients: Floats
    root: Matrix
    """The coefficients' covariance is `variance * root.T @ root`."""
    end: State

    @property
    def residual_weights(self) -> Floats:
        """Turns a row of factors and reading into the reading's residual."""
        return np.append(-self.coefficients, 1)


def regress(
    problem: Problem, noise: Noise, reliability: ObservationVariances, firm_creep: bool = False
) -> Posterior:
    """MacKay's updates. With `firm_creep`, the creep factors are hardly shrunk."""
    filtered = run_filter(problem.days, problem.columns, noise, reliability)
    gram = filtered.innovations.T @ filtered.innovations
    freedom, group_of = len(problem.days) - 1, problem.group_of
    priors = np.where(problem.is_creep, 1e3, 1.0) * (1 + noise.passing)
    # A record that the factors explain exactly must not give a variance of zero.
    least_misfit = 1e-10 * gram[-1, -1] + 1e-20
    for _ in range(_ROUNDS):
        spread = np.sqrt(priors[group_of])
        precision = gram[:-1, :-1] * spread * spread[:, None]
        precision.flat[:: len(spread) + 1] += 1
        lower, _ = lapack.dpotrf(precision, lower=1)
        root, _ = lapack.dtrtri(lower, lower=1)
        explained = root @ (spread * gram[-1, :-1])
        misfit = max(gram[-1, -1] - explained @ explained, least_misfit)
        weights = root.T @ explained
        determined = np.bincount(group_of, 1 - (root**2).sum(axis=0))
        size = np.bincount(group_of, weights**2) * freedom / misfit + firm_creep * problem.is_creep
        priors = np.clip(priors * size / np.maximum(determined, 1e-9), 1e-6, 1e8)
    evidence = -(freedom * np.log(misfit) + np.log(filtered.variances).sum()) / 2
    evidence -= np.log(np.diag(lower)).sum()
    return Posterior(
        noise, evidence, misfit / freedom, spread * weights, root * spread, filtered.end
    )
