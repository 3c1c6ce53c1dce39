"""P5, Cu and Cc from a sieve curve, read on a logarithmic scale of size."""

from dataclasses import dataclass

import numpy as np

from dam_gui.support.arrays import Floats


@dataclass(frozen=True)
class SieveConvention:
    """How the site's sieve curves are read."""

    p5_coarser: bool = True
    """P5 is the share coarser than 5 mm; on some sites it is the share finer."""
    names: str = ""
    """Whether a sample is named after its "pit" or its "lift"; empty to go by the names."""


@dataclass(frozen=True)
class Grading:
    """Sizes in mm, shares in %. What the curve does not reach is NaN, never extrapolated."""

    sample: str
    sizes: Floats
    passing: Floats
    p5: float
    d10: float
    d30: float
    d60: float
    falls: bool
    """Less passes a larger sieve than a smaller one, so the curve is wrong and gives nothing."""

    def passing_at(self, size: float) -> float:
        if len(self.sizes) < 2 or self.falls:
            return np.nan
        return _passing(size, np.log(self.sizes), np.maximum.accumulate(self.passing))

    @property
    def cu(self) -> float:
        return self.d60 / self.d10

    @property
    def cc(self) -> float:
        return self.d30**2 / (self.d10 * self.d60)


def grade(sample: str, sizes: Floats, passing: Floats, p5_coarser: bool = True) -> Grading:
    known = np.isfinite(passing) & (sizes > 0)
    order = np.lexsort((passing[known], sizes[known]))
    sizes, passing = sizes[known][order], passing[known][order]
    rising = np.maximum.accumulate(passing)
    # Sieving and sedimentation often disagree by a few per cent where they meet.
    falls = bool(np.any(rising - passing > 5))
    if len(sizes) < 2 or falls:
        return Grading(sample, sizes, passing, np.nan, np.nan, np.nan, np.nan, falls)
    logs = np.log(sizes)
    finer = _passing(5, logs, rising)
    d10, d30, d60 = (_size_passing(share, logs, rising) for share in (10, 30, 60))
    return Grading(
        sample, sizes, passing, 100 - finer if p5_coarser else finer, d10, d30, d60, False
    )


def _passing(size: float, logs: Floats, rising: Floats) -> float:
    beyond = 0.0 if rising[0] == 0 else np.nan, 100.0 if rising[-1] >= 100 else np.nan
    return float(np.interp(np.log(size), logs, rising, *beyond))


def _size_passing(share: float, logs: Floats, passing: Floats) -> float:
    """The smallest size at which `share` passes."""
    if not passing[0] <= share <= passing[-1]:
        return np.nan
    end = int(np.searchsorted(passing, share)) + 1
    return float(np.exp(np.interp(share, passing[:end], logs[:end])))
