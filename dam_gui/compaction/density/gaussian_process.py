"""The smooth half of the default model: a Gaussian process that extrapolates along a plane.

Its covariance is a linear trend, a squared-exponential term with one length for each input, an
offset and a curve that only the pits of one lift share, and noise. Those two keep it from
mistaking what is peculiar to one lift for an effect of the inputs.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack, solve_triangular

from dam_gui.support.arrays import Floats, Ints, Mask, Matrix

_TUNING_PITS = 450
"""The likelihood costs the cube of the pits, so its lengths come from this many at most."""
_SOLVED_PITS = 2000
_UNEXPLAINED = 1e-10
"""Of a pit's nearness to itself, once the skeleton's pits stand in for it. Densities then
move by less than single precision can hold."""
_SKEWED, _NO_FENCE = 1.0, 1e30
# Normal priors on the logarithms of each length, and of the variances of the common curve, the
# trend, a lift's own curve, its offset, and noise.
_LENGTH_PRIOR, _VARIANCE_PRIORS, _PRIOR_SPREAD = 1.0, (-1.0, -2.5, -3.0, -3.0, -2.5), 0.75


@dataclass(frozen=True)
class Scaling:
    """Standardises inputs, taking the logarithm of those with a long upper tail, such as Cu.

    Far beyond the bulk of the pits it grows ever more slowly, so that one wild value neither
    tilts the trend nor is carried away by it.
    """

    knee: Floats
    """Where an input turns from linear to logarithmic; 0 for one that is linear throughout."""
    fences: Matrix
    """(2, inputs): between these the scale is even."""
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, x: Floats, straighten: bool = True) -> Scaling:
        zeros = np.zeros(x.shape[1])
        knee, fences = zeros.copy(), np.array([zeros - _NO_FENCE, zeros + _NO_FENCE])
        for k, column in enumerate(x.T if straighten else ()):
            if len(np.unique(column)) >= 5:
                if column.min() >= 0 and _skewness(column) > _SKEWED:
                    knee[k] = np.quantile(column[column > 0], 0.25)
                low, high = np.quantile(
                    np.arcsinh(column / knee[k]) if knee[k] else column, [0.1, 0.9]
                )
                if high > low:
                    fences[:, k] = low - (high - low) / 2, high + (high - low) / 2
        bent = cls(knee, fences, zeros, zeros + 1)(x)
        spread = bent.std(axis=0)
        return cls(knee, fences, bent.mean(axis=0), np.where(spread > 1e-12, spread, 1.0))

    def __call__(self, x: Floats) -> Floats:
        bent, logged = np.array(x, dtype=float), self.knee > 0
        bent[:, logged] = np.arcsinh(bent[:, logged] / self.knee[logged])
        fenced, ease = bent.clip(*self.fences), (self.fences[1] - self.fences[0]) / 8
        beyond = np.arcsinh((bent - fenced) / ease, out=np.zeros_like(bent), where=bent != fenced)
        return np.asarray((fenced + ease * beyond - self.centre) / self.spread)


@dataclass(frozen=True)
class GaussianProcess:
    scaling: Scaling
    parameters: Floats
    """Logarithms of the lengths and the five variances."""
    pits: Matrix
    """The scaled inputs that it was fitted to."""
    weights: Floats
    slopes: Floats
    level: float

    def predict(self, x: Floats) -> Floats:
        everything = np.ones(x.shape[1], dtype=bool)
        parts = [self._terms(block, everything) for block in np.array_split(x, len(x) // 2000 + 1)]
        return self.level + np.concatenate([near @ self.weights + plane for near, plane in parts])

    def predict_pairs(self, rows: Floats, draws: Floats, drawn: Mask) -> Floats:
        """As `Forest.predict_pairs`. The kernel is a product, so this is one matrix product."""
        draw_near, draw_plane = self._terms(draws, drawn)
        weights = (draw_near * self.weights).T
        if len(rows) > len(self.pits) / 2 and (skeleton := self._skeleton(~drawn)):
            row_near, row_plane = self._terms(rows, ~drawn, skeleton[0])
            weights = skeleton[1] @ weights
        else:
            row_near, row_plane = self._terms(rows, ~drawn)
        pairs = row_near @ weights
        pairs += row_plane[:, None]
        pairs += draw_plane + self.level
        return pairs

    def _terms(self, x: Floats, used: Mask, some: Ints | None = None) -> tuple[Floats, Floats]:
        z, lengths = self.scaling(x)[:, used], np.exp(self.parameters[:-5])[used]
        pits = self.pits if some is None else self.pits[some]
        return _nearness(z / lengths, pits[:, used] / lengths), z @ self.slopes[used]

    @cached_property
    def _skeletons(self) -> dict[bytes, tuple[Ints, Floats] | None]:
        return {}

    def _skeleton(self, used: Mask) -> tuple[Ints, Floats] | None:
        """A few pits, and the matrix that turns nearness to them into nearness to all.

        The kernel is so smooth that their number hardly grows with the pits', and so neither does
        a cell's cost. None where too many would be needed.
        """
        if (key := used.tobytes()) not in self._skeletons:
            z = (self.pits / np.exp(self.parameters[:-5]))[:, used]
            factor, order, rank, _ = lapack.dpstrf(_nearness(z, z).T, _UNEXPLAINED, True, True)
            self._skeletons[key] = None
            if rank < len(z) / 2:
                factor = np.tril(factor[:, :rank])
                blend = solve_triangular(factor[:rank].T, factor[np.argsort(order)].T)
                self._skeletons[key] = order[:rank].astype(np.int64) - 1, blend
        return self._skeletons[key]


def fit_process(
    x: Floats,
    y: Floats,
    lifts: Ints,
    parameters: Floats | None = None,
    tuning_pits: int = _TUNING_PITS,
) -> GaussianProcess:
    """Fits to the pits, with the most probable `parameters` unless they are given."""
    scaling = Scaling.of(x)
    level, spread = float(y.mean()), float(y.std()) or 1.0
    z, target = scaling(x), (y - level) / spread
    if parameters is None:
        some = _whole_lifts(lifts, tuning_pits)
        parameters = _most_probable(z[some], target[some], lifts[some])
    some = _whole_lifts(lifts, _SOLVED_PITS)
    z, target = z[some], target[some]
    covariance = _covariance(parameters, z, lifts[some, None] == lifts[some])[0]
    dual = spread * cho_solve(cho_factor(covariance, lower=True, check_finite=False), target)
    curve, trend = np.exp(parameters[-5:-3])
    level += float(dual.sum())
    return GaussianProcess(scaling, parameters, z, curve * dual, trend * z.T @ dual, level)


def _whole_lifts(lifts: Ints, most: int) -> Ints:
    """At most `most` rows, taken lift by lift in a fixed shuffled order; 25 of a lift go first."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(lifts))
    turn = rng.permutation(lifts.max() + 1)[lifts]
    rows = rows[np.argsort(turn[rows], kind="stable")]
    place_in_lift = np.arange(len(rows)) - np.searchsorted(turn[rows], turn[rows])
    chosen: Ints = rows[np.argsort(place_in_lift // 25, kind="stable")][:most]
    return np.sort(chosen)


def _skewness(values: Floats) -> float:
    return float(np.mean((values - values.mean()) ** 3) / values.std() ** 3)


def _nearness(a: Floats, b: Floats) -> Floats:
    exponent = a @ b.T
    exponent -= 0.5 * (a**2).sum(axis=1)[:, None]
    exponent -= 0.5 * (b**2).sum(axis=1)
    # Clipped, because numbers that underflow make the products after this many times slower.
    return np.exp(np.maximum(exponent, -60, out=exponent), out=exponent)


def _covariance(parameters: Floats, z: Floats, same_lift: Mask) -> tuple[Floats, Floats]:
    """The whole covariance, and its curved terms."""
    curve, trend, own, lift, noise = np.exp(parameters[-5:])
    stretched = z / np.exp(parameters[:-5])
    curved = curve * _nearness(stretched, stretched)
    curved[same_lift] *= 1 + own / curve
    whole = curved + (trend * z) @ z.T + 1
    whole[same_lift] += lift
    whole[np.diag_indices(len(z))] += noise
    return whole, curved


def _most_probable(z: Floats, y: Floats, lifts: Ints) -> Floats:
    from scipy.optimize import minimize  # slow to import, and predicting does without it

    prior = np.array([_LENGTH_PRIOR] * z.shape[1] + list(_VARIANCE_PRIORS))
    same_lift = lifts[:, None] == lifts

    def cost(parameters: Floats) -> tuple[float, Floats]:
        """The negative log posterior and its gradient (Rasmussen and Williams, eq. 5.9)."""
        whole, curved = _covariance(parameters, z, same_lift)
        factor = lapack.dpotrf(whole.T, lower=True, overwrite_a=True)[0]
        dual, log_determinant = cho_solve((factor, True), y), np.log(factor.diagonal()).sum()
        inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
        slack = inverse + inverse.T - np.outer(dual, dual)
        slack[np.diag_indices(len(z))] -= inverse.diagonal()
        curved *= slack
        stretched, sums = z / np.exp(parameters[:-5]), curved.sum(axis=1)
        lengths = sums @ stretched**2 - (stretched * (curved @ stretched)).sum(axis=0)
        curve, trend, own, lift, noise = np.exp(parameters[-5:])
        peculiar = curved[same_lift].sum() * own / (curve + own)
        linear, offset = trend * (z * (slack @ z)).sum(), lift * slack[same_lift].sum()
        variances = [sums.sum() - peculiar, linear, peculiar, offset, noise * slack.trace()]
        gradient = np.r_[lengths, np.divide(variances, 2)]
        pull = (parameters - prior) / _PRIOR_SPREAD
        return y @ dual / 2 + log_determinant + pull @ pull / 2, gradient + pull / _PRIOR_SPREAD

    bounds = [(-2.0, 5.0)] * z.shape[1] + [(-9.0, 4.0)] * 5
    options = {"maxiter": 40, "ftol": 1e-4}
    best = minimize(cost, prior, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return np.asarray(best.x)
