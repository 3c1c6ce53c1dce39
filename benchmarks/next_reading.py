"""The next reading where the model is wrong: `python -m benchmarks.next_reading`.

Each simulated point is trained on the first 80 % of its span. A ratio is of RMSEs on the rest,
over that of repeating the last reading.
"""

import numpy as np

from benchmarks.harness import geometric_mean, rmse
from benchmarks.quick_fits import quick_fit
from dam_gui.settlement.monitoring.monitor import judge
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.simulate import simulate_environment
from tools.simulated_creep import random_walk, stepped_creep


def measure(record: Record) -> tuple[float, float, float]:
    """The ratios of the expected reading and of the model's own, and the share inside the band."""
    read = record.readings
    fit, monitor = quick_fit(record.until(read.days[0] + 0.8 * read.span))
    new, loads = read.after(monitor.last_day), record.environment.loads(*read.days[[0, -1]])
    judged, test = judge(monitor, loads, new, record.resets), new.days > fit.last_day
    repeating = rmse(np.diff(read.values)[-test.sum() :])
    misses = (new.values - judged.expected)[test]
    return (
        rmse(misses) / repeating,
        rmse((new.values - judged.modelled)[test]) / repeating,
        float(np.mean(np.abs(misses) <= judged.half_width[test])),
    )


if __name__ == "__main__":
    seeds = range(1000, 1100)
    kinds = {
        "Stepped creep": map(stepped_creep, seeds),
        "Random walk": (
            random_walk(seed, simulate_environment(7, seed), (7, 30)[seed % 2])
            for seed in seeds[:30]
        ),
    }
    for kind, records in kinds.items():
        *ratios, covered = np.transpose([measure(record) for record in records])
        print(f"{kind}, {len(covered)} points: {covered.mean():.1%} inside the band")
        for name, own in zip(("expected", "model alone"), ratios, strict=True):
            print(
                f"  {name}: {geometric_mean(own):.3f}; "
                f"{(own > 1).sum()} over 1, at worst {own.max():.2f}"
            )
