import numpy as np
import pytest
from scipy.signal import hilbert
from vmdpy import VMD

from dam_gui.settlement.models.hho_vmd_lstm_svr.mode_search import record_modes
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import decompose, envelope_entropy, shares_of
from dam_gui.settlement.records.series import Series


def signal(length, noise=0.3):
    t = np.arange(length)
    waves = 2 * np.sin(2 * np.pi * t / 52) + np.sin(2 * np.pi * t / 9)
    return 5 * np.log1p(t / 40) + waves + noise * np.random.default_rng(length).normal(size=length)


@pytest.mark.parametrize(("length", "k", "alpha"), [(300, 9, 664), (302, 4, 2000), (1000, 5, 100)])
@pytest.mark.parametrize("noise", [0.3, 30])
def test_agrees_with_vmdpy(length, k, alpha, noise):
    values = signal(length, noise)
    modes, _, centres = VMD(values, alpha, 0, k, 0, 1, 1e-7)
    difference = decompose(values, k, alpha).modes - modes[np.argsort(centres[-1])]
    assert np.abs(difference).max() < 0.01 * values.std()


def test_an_odd_length_keeps_its_newest_sample():
    values = signal(301)
    found = decompose(values, 3, 500)
    assert found.modes.shape == (3, 301)
    assert found.modes.sum(axis=0) + found.remainder == pytest.approx(values)
    assert abs(found.remainder[-1]) < 0.3 * values.std()


def test_finds_the_frequencies_of_two_tones():
    t = np.arange(801)
    found = decompose(np.sin(2 * np.pi * 0.21 * t) + np.sin(2 * np.pi * 0.04 * t), 2, 2000)
    assert found.frequencies == pytest.approx([0.04, 0.21], abs=1e-3)


def test_a_flat_signal_gives_finite_modes():
    assert np.array_equal(decompose(np.zeros(20), 3, 100).modes, np.zeros((3, 20)))


@pytest.mark.parametrize("arguments", [([1, np.nan, 2], 2, 10), ([1], 2, 10), ([1, 2], 0, 10)])
def test_refuses_what_it_cannot_decompose(arguments):
    with pytest.raises(ValueError, match="must be"):
        decompose(*arguments)


def test_envelope_entropy_follows_equation_17():
    modes = decompose(signal(257), 3, 500).modes
    entropies = []
    for envelope in np.abs(hilbert(modes)):
        blocks = np.array_split(envelope, 4)
        shares = [np.histogram(b, 8, (0, envelope.max()))[0] / len(b) for b in blocks]
        entropies.append(np.mean([-(p[p > 0] * np.log2(p[p > 0])).sum() for p in shares]))
    assert envelope_entropy(modes) == pytest.approx(np.average(entropies, weights=modes.var(1)))


def test_the_shares_of_a_signals_parts_add_up_to_its_modes():
    values, trend = signal(300), 5 * np.log1p(np.arange(300) / 40)
    slow, rest = (shares_of(part, values, 4, 300, 1e-7) for part in (trend, values - trend))
    assert slow + rest == pytest.approx(decompose(values, 4, 300).modes)
    assert slow[0] == pytest.approx(trend, abs=1)


def test_a_record_comes_apart_into_trend_season_and_noise_inside_the_bounds():
    weeks = np.arange(600.0)
    trend, season = 900 + 20 * np.log1p(weeks / 40), 3 * np.sin(2 * np.pi * weeks * 7 / 365.25)
    noise = np.random.default_rng(0).normal(0, 0.5, 600)
    found = record_modes(Series(7 * weeks, trend + season + noise), 0).decomposition
    assert 3 < len(found.modes) < 12 and 12 < found.alpha < 8000
    yearly = np.abs(found.frequencies * 365.25 / 7 - 1).argmin()
    assert np.abs(found.modes[:yearly].sum(axis=0) - trend).mean() < 0.5
    assert np.abs(found.modes[yearly] - season).mean() < 0.5
    assert record_modes(Series(7 * weeks[:20], trend[:20]), 0) is None
