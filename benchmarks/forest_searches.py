"""The swarms against random search, tuning the forest: python -m benchmarks.forest_searches

Every search scores as many candidates as calibrating does, on the inner folds of each of five outer
folds. Its choice is held against the best of the whole space, which is listed here to find it, and
is then scored on the outer fold.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.compaction_speed import full_pits
from benchmarks.harness import SHARED, has_shared
from dam_gui.compaction.density.folds import make_folds
from dam_gui.compaction.density.forest_errors import MOST_LEAF, Candidate, ForestErrors
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.tuning import LEAST_TREES, SAMPLE_STEP, Trials
from dam_gui.compaction.pits.input_selection import choose_inputs
from dam_gui.compaction.pits.table import Pits, filled
from dam_gui.optimize import firefly, harris_hawks, improved_firefly
from dam_gui.support.errors import CancelledError
from tools.simulated_sites import as_pits, pit_frame

SEEDS, USUAL = 40, Settings()
SWARM, FLIGHTS = USUAL.swarm, USUAL.flights
BUDGET = SWARM * (2 * FLIGHTS + 1)


def at_random(trials: Trials, seed: int) -> None:
    low, high = np.transpose(trials.bounds)
    trials.scores(np.random.default_rng(seed).uniform(low, high, (BUDGET, len(low))))


# The improved firefly scores twice an iteration. Hawks score extra dives, so the budget stops them.
SEARCHES: dict[str, Callable[[Trials, int], object]] = {
    "IFA": lambda t, seed: improved_firefly(t.scores, t.bounds, SWARM, FLIGHTS, seed),
    "FA": lambda t, seed: firefly(t.scores, t.bounds, SWARM, 2 * FLIGHTS, seed),
    "HHO": lambda t, seed: harris_hawks(t.scores, t.bounds, SWARM, 2 * FLIGHTS, seed),
    "random": at_random,
}


def searched(name: str, errors: ForestErrors, seed: int) -> Trials:
    def pause() -> None:
        if len(trials.tried) == BUDGET:
            raise CancelledError

    trials = Trials(errors, pause)
    with suppress(CancelledError):
        SEARCHES[name](trials, seed)
    return trials


def trees_grown(tried: list[Candidate]) -> int:
    return sum({(c.mtry, c.sample): c.ntree for c in sorted(tried)}.values())


def best_of(errors: ForestErrors, leaves: range, samples: range) -> Candidate:
    rows = product(range(1, errors.levels + 1), leaves, samples)
    ends = (
        Candidate(LEAST_TREES + int(errors.by_ntree(*row)[LEAST_TREES - 1 :].argmin()), *row)
        for row in rows
    )
    return min(ends, key=errors.of)


def outcomes(pits: Pits) -> Iterator[tuple[str, int, float, float, int]]:
    """Search, seed, % over the least inner RMSE, outer MSE, and trees grown on each fold."""
    for fold, (kept, held) in enumerate(make_folds(pits.lift_numbers(), 0)):
        inner = pits.take(kept)
        x, y = pits.matrix(choose_inputs(inner, None)), pits.density
        x = filled(x, np.nanmedian(x[kept], axis=0))
        errors = ForestErrors(x[kept], y[kept], make_folds(inner.lift_numbers(), 0), USUAL)
        outer, row = ForestErrors(x, y, [(kept, held)], USUAL), errors.levels * USUAL.most_trees
        samples = range(SAMPLE_STEP, 101, SAMPLE_STEP)
        best = best_of(errors, range(1, MOST_LEAF + 1), samples)
        chosen = [
            ("all listed", 0, best, row * len(samples)),
            ("Ntree and Mtry listed", 0, best_of(errors, range(1, 2), range(100, 101)), row),
        ]
        for name, seed in product(SEARCHES, range(SEEDS)):
            trials = searched(name, errors, fold * SEEDS + seed)
            chosen.append((name, seed, trials.best, trees_grown(trials.tried)))
        for name, seed, choice, trees in chosen:
            excess = 100 * (errors.of(choice) / errors.of(best) - 1)
            yield name, seed, excess, outer.of(choice) ** 2, trees


def main() -> None:
    tables = {"simulated, 3 inputs": pit_frame(), "simulated, 6 inputs": full_pits(106)}
    for name in ("leipzig.csv", "bgs.csv") if has_shared() else ():
        tables[name] = pd.read_csv(SHARED / "pits" / name)
    for name, table in tables.items():
        columns = ["search", "seed", "% over the best", "outer RMSE", "trees"]
        found = pd.DataFrame(outcomes(as_pits(table)), columns=columns)
        by_seed = found.groupby(["search", "seed"], sort=False).mean()
        by_seed["outer RMSE"] **= 0.5
        summary = by_seed.groupby("search", sort=False).agg(["mean", "sem"])
        print(f"\n{name}, {BUDGET} candidates\n{summary.round(5).to_string()}", flush=True)


if __name__ == "__main__":
    main()
