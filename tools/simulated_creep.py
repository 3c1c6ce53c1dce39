"""Records that no regression on the loads describes, for the benchmarks and the tests."""

import numpy as np
from scipy.signal import lfilter

from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import days_of


def stepped_creep(seed: int) -> Record:
    """A slope read monthly: nearly still, but for steps whose size varies from year to year.

    By turns they come with rain and drawdown, rain alone, a month after drawdown, or by season.
    """
    rng = np.random.default_rng(seed)
    months = np.arange(count := int(rng.integers(72, 130)))
    days, turn = days_of(np.datetime64("2007-01") + months), 2 * np.pi * months / 12
    level = 160 + 13 * np.cos(turn + 0.5) + rng.normal(0, 2.5, count)
    rain = rng.gamma(3, (85 - 70 * np.cos(turn - 0.1)) / 3)
    wet, share = (rain - 110).clip(0) / 80, rng.random()
    drawn = (-np.diff(level, prepend=level[0])).clip(0) / 5 * (level < 155)
    push = (
        share * wet + (1 - share) * drawn,
        wet**1.5,
        np.roll(drawn, 1) * (0.4 + wet),
        (np.cos(turn - 3.2) > 0.6) * rng.gamma(1.5, 1, count),
    )[seed % 4]
    activity = rng.normal(0, 0.55, 12)[months // 12] + rng.normal(-0.07, 0.12) * months / 12
    push = push * np.exp(activity + rng.normal(0, 0.3, count))
    push = lfilter([1], [1, -rng.uniform(0, 0.45)], push)
    moved = np.cumsum(12 * push / push.mean() + rng.uniform(0, 3))
    loads = Environment.of({"level": Series(days, level), "rain": Series(days, rain)})
    return Record(Series(days, moved + rng.normal(0, rng.uniform(1, 6), count)), loads)


def random_walk(seed: int, environment: Environment, spacing: int) -> Record:
    """Which nothing can tell better than its last reading does."""
    days = environment.series["level"].days[::spacing]
    steps = np.random.default_rng(seed).standard_normal(len(days))
    return Record(Series(days, np.cumsum(steps)), environment)
