"""Harris hawks and random search on the `paper` preset's own tasks, given equal numbers of
evaluations: `python -m benchmarks.hawks_against_random`. It also counts how often each criterion
for VMD ends on a bound.

The tasks are each point's VMD, and the SVRs of its first three modes.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import geometric_mean
from benchmarks.paper_accuracy import PAPER, first_part, points
from dam_gui.optimize import harris_hawks
from dam_gui.settlement.models.hho_vmd_lstm_svr import mode_search, tuning
from dam_gui.settlement.models.hho_vmd_lstm_svr.pipeline import train_hybrid
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS
from dam_gui.support.progress import silent

SEEDS = 10
BUDGETS = [(s.hawks, s.iterations) for s in (PRESETS["standard"], PAPER)]


def duel(f, bounds, hawks: int, iterations: int, seed: int) -> tuple[float, float]:
    """The best that each finds. A repeated candidate counts against either's budget."""
    spent = []
    found = harris_hawks(lambda x: spent.append(len(x)) or f(x), bounds, hawks, iterations, seed)
    drawn = np.random.default_rng([seed, 1]).uniform(
        *np.transpose(bounds), (sum(spent), len(bounds))
    )
    return found.fun, float(f(drawn).min())


def tasks_of(known):
    """The objectives and bounds that training hands to the hawks, and the trained hybrid."""
    with (
        patch.object(mode_search, "harris_hawks", wraps=harris_hawks) as vmd,
        patch.object(tuning, "harris_hawks", wraps=harris_hawks) as svr,
        patch.object(tuning, "tune_lstm", lambda examples, first, progress: first),
    ):
        hybrid = train_hybrid(known, replace(PAPER, epochs=6), 0, silent)
    return {"VMD": vmd.call_args_list, "SVR": svr.call_args_list[:3]}, hybrid


def main() -> None:
    results, on_bounds = defaultdict(list), Counter()
    for _, record in points():
        known = first_part(record)
        tasks, hybrid = tasks_of(known)
        for name, calls in tasks.items():
            for budget in BUDGETS:
                duels = [duel(*c.args[:2], *budget, seed) for c in calls for seed in range(SEEDS)]
                results[name, *budget] += duels
        signal = mode_search.resample(known.readings, hybrid.modes.days)
        by_entropy = mode_search.tune_vmd(signal, replace(PAPER, entropy=True), 0, silent)
        (_, most), alphas = tasks["VMD"][0].args[1]
        for name, chosen in (("separation error", hybrid.modes), ("envelope entropy", by_entropy)):
            k, alpha = len(chosen.decomposition.modes), np.log10(chosen.decomposition.alpha)
            at_k, at_alpha = k in (3, round(most)), min(abs(alpha - a) for a in alphas) < 0.05
            on_bounds.update({f"{name}: K": int(at_k), f"{name}: α": int(at_alpha)})
        on_bounds["points"] += 1
    for (name, hawks, iterations), found in results.items():
        ratio = np.divide(*np.transpose(found))
        print(
            f"{name}, {hawks} hawks, {iterations} iterations, {len(ratio)} runs: hawks better in "
            f"{np.mean(ratio < 0.999):.0%}, worse in {np.mean(ratio > 1.001):.0%}; their best is "
            f"{geometric_mean(ratio):.3f} of random search's"
        )
    print("On a bound:", dict(on_bounds))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
