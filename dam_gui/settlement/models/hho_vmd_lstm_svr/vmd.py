"""Variational mode decomposition (Dragomiretskiy and Zosso), and two measures of how good one is.

Mirroring a signal and taking its FFT equals a DCT-II, so the iteration runs on n real numbers.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from dam_gui.support.arrays import Floats, Matrix
from dam_gui.support.compiling import compiled

_BLOCK, _BINS = 64, 8
_MOST_ITERATIONS = 498


@dataclass(frozen=True)
class Decomposition:
    modes: Matrix
    """(k, len(signal)), by rising centre frequency."""
    frequencies: Floats
    """The modes' centres, in cycles a sample."""
    remainder: Floats
    """The signal less the sum of the modes."""
    alpha: float


def decompose(
    signal: ArrayLike,
    k: int,
    alpha: float,
    tolerance: float = 1e-7,
    iterations: int = _MOST_ITERATIONS,
) -> Decomposition:
    """`k` modes under the bandwidth penalty `alpha`. The defaults are those of vmdpy."""
    values = np.asarray(signal, float)
    if values.ndim != 1 or len(values) < 2 or not np.isfinite(values).all():
        raise ValueError("the signal must be two or more finite numbers in a row")
    if k < 1 or not alpha > 0:
        raise ValueError("k and alpha must be positive")
    modes, centres = _modes(values[None], k, alpha, tolerance, iterations)
    return Decomposition(modes, centres, values - modes.sum(axis=0), float(alpha))


def shares_of(part: Floats, signal: Floats, k: int, alpha: float, tolerance: float) -> Floats:
    """What `part` adds to each mode of `signal`: it goes through the signal's own filters."""
    return _modes(np.array([part, signal]), k, alpha, tolerance, _MOST_ITERATIONS)[0]


def separation_error(found: Decomposition, year: float) -> float:
    """The sum of three faults, each from 0 to 1, which pull K and α opposite ways.

    What the modes leave out; the likeness of two neighbours, which are then one mode split; and
    how much of the yearly cycle has no mode of its own. `year` is in samples.
    """
    modes, length = found.modes, len(found.remainder)
    with np.errstate(all="ignore"):
        left_out = found.remainder.std() / (modes[1:].sum(axis=0) + found.remainder).std()
        split = np.abs(np.diag(np.corrcoef(modes), 1)).max()
        # Rates under a taper, so that the trend does not leak into the yearly frequency.
        wave = np.hanning(length - 1) * np.exp(2j * np.pi * np.arange(length - 1) / year)
        cycles = np.diff([*modes, found.remainder]) @ wave
        own = np.abs(cycles[:-1]) * (np.abs(found.frequencies * year - 1) < 0.25)
        mixed = 1 - own.max() / np.abs(cycles.sum()) if 3 < year < length / 1.5 else 0
    return float(np.nan_to_num([left_out, split, mixed], nan=1).clip(0, 1).sum())


def envelope_entropy(modes: Floats) -> float:
    """Eq. 17, in bits a block, each mode weighted by its share of the variance."""
    count, length = modes.shape
    spectrum = fft.rfft(modes)
    envelopes = np.hypot(modes, fft.irfft(-1j * spectrum, length))
    ceiling = np.maximum(envelopes.max(axis=1, keepdims=True), 1e-300)
    bins = np.minimum(envelopes / ceiling * _BINS, _BINS - 1).astype(int)
    blocks = max(1, length // _BLOCK)
    block = np.arange(count)[:, None] * blocks + np.arange(length) * blocks // length
    counts = np.bincount((block * _BINS + bins).ravel(), minlength=count * blocks * _BINS)
    shares = (
        counts.reshape(count, blocks, _BINS)
        / counts.reshape(count, blocks, _BINS).sum(2)[..., None]
    )
    entropy = -(shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=2).mean(axis=1)
    variances = modes.var(axis=1)
    return float(entropy @ variances / max(variances.sum(), 1e-300))


def _modes(
    signals: Floats, k: int, alpha: float, tolerance: float, iterations: int
) -> tuple[Floats, Floats]:
    """The first signal's modes, about centres that follow the last signal."""
    spectra, centres = _iterate(fft.dct(signals), int(k), float(alpha), tolerance, iterations)
    modes = fft.idct(spectra)
    _add_nyquist(modes, spectra)
    return modes, centres


@compiled
def _iterate(
    spectra: Floats, k: int, alpha: float, tolerance: float, iterations: int
) -> tuple[Floats, Floats]:
    count, length = spectra.shape
    frequency, centres = np.arange(length) / (2 * length), np.arange(k) / (2 * k)
    modes, residuals = np.zeros((count, k, length)), spectra.copy()
    for _ in range(iterations):
        change = 0.0
        for row in range(k):
            centre = centres[row]
            for signal in range(count):
                mode, residual = modes[signal, row], residuals[signal]
                moved = power = moment = 0.0
                for i in range(length):
                    free = residual[i] + mode[i]
                    value = free / (1 + alpha * (frequency[i] - centre) ** 2)
                    moved += (value - mode[i]) ** 2
                    mode[i], residual[i] = value, free - value
                    power += value * value
                    moment += frequency[i] * value * value
            change += moved
            if power > 0:
                centres[row] = moment / power
        if change / (2 * length) <= tolerance:
            break
    order = np.argsort(centres)
    return modes[0][order], centres[order]


@compiled
def _add_nyquist(modes: Floats, spectra: Floats) -> None:
    """The authors' code, and so vmdpy, repeats the highest frequency in the Nyquist bin."""
    length = modes.shape[1]
    pad = length // 2
    phase = np.cos(np.pi * (length - 1) * (0.5 - pad) / length) * (1 - 2 * (pad % 2))
    for row in range(len(modes)):
        for i in range(length):
            modes[row, i] += (1 - 2 * (i % 2)) * spectra[row, -1] * phase / (2 * length)
