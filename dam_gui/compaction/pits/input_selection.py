"""The driving models (eqs. 10-12), and the inputs that they choose."""

from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.density.gaussian_process import Scaling
from dam_gui.compaction.pits.statistics import correlation, regress
from dam_gui.compaction.pits.table import GROUPS, Pits, filled, group_of
from dam_gui.support.arrays import Floats

SIGNIFICANCE = 0.02
"""For each of an input's tests, so that chance passes one of them about once in twenty times."""


@dataclass(frozen=True)
class Term:
    name: str
    coefficient: float
    p_coefficient: float
    r: float
    p_r: float
    p_joint: float
    """Of its linear, square or product terms beside all other inputs. A straight line alone would
    miss moisture, whose effect rises and falls again."""

    @property
    def significant(self) -> bool:
        return min(self.p_coefficient, self.p_r, self.p_joint) < SIGNIFICANCE


@dataclass(frozen=True)
class DrivingModel:
    """Density on one group of inputs, all scaled from 0 to 1."""

    group: str
    constant: float
    r: float
    terms: tuple[Term, ...]


def driving_models(pits: Pits) -> tuple[DrivingModel, ...]:
    names = pits.usable_inputs()
    if not names or np.ptp(pits.density) == 0:
        return ()
    raw = filled(pits.matrix(names))
    x, y = _normalised(raw), _normalised(pits.density)
    joint = _joint_significance(Scaling.of(raw)(raw), y)
    models = []
    for group in GROUPS:
        if members := [k for k, name in enumerate(names) if group_of(name) == group]:
            fit = regress(x[:, members], y)
            terms = tuple(
                Term(
                    names[k],
                    float(fit.coefficients[place]),
                    float(fit.p[place]),
                    correlation(x[:, k], y),
                    float(regress(x[:, k], y).p[1]),
                    float(joint[k]),
                )
                for place, k in enumerate(members, 1)
            )
            models.append(DrivingModel(group, float(fit.coefficients[0]), fit.r, terms))
    return tuple(models)


def choose_inputs(pits: Pits, wanted: tuple[str, ...] | None = None) -> tuple[str, ...]:
    """The engineer's `wanted`, or else the significant ones; all, where that leaves none."""
    usable = pits.usable_inputs()
    if wanted is None:
        terms = [term for model in driving_models(pits) for term in model.terms]
        wanted = tuple(term.name for term in terms if term.significant)
    return tuple(name for name in usable if name in wanted) or usable


def _normalised(values: Floats) -> Floats:
    return np.asarray((values - values.min(axis=0)) / np.ptp(values, axis=0))


def _joint_significance(z: Floats, y: Floats) -> Floats:
    count = z.shape[1]
    curved = [k for k in range(count) if len(np.unique(z[:, k])) > 2]
    design = np.column_stack([z, z[:, curved] ** 2])
    fit = regress(design, y)
    p = fit.p[1 : count + 1].copy()
    p[curved] = np.minimum(p[curved], fit.p[count + 1 :])
    left = y - fit.coefficients[0] - design @ fit.coefficients[1:]
    for j, k in zip(*np.triu_indices(count, 1), strict=True):
        # Each input is in many products, so Bonferroni's factor keeps chance from choosing it.
        chance = regress(z[:, j] * z[:, k], left).p[1] * (count - 1)
        p[[j, k]] = np.minimum(p[[j, k]], chance)
    return p
