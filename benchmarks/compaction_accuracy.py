"""How right the compaction models and verdicts are: python -m benchmarks.compaction_accuracy"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from benchmarks.harness import SHARED, has_shared
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.density.calibration import calibrate, predict
from dam_gui.compaction.density.folds import make_folds
from dam_gui.compaction.density.learners import MODELS
from dam_gui.compaction.density.settings import Settings
from dam_gui.workflows.lifts import Overrides, assess_lift
from tools.simulated_sites import as_pits, material, pit_frame, site, track_frame, truth

SEEDS, SITES, LIMITS = 3, 20, (2.14, 2.16, 2.18, 2.19, 2.2)


def real_table(name: str) -> None:
    """A whole calibration, intervals included, is made without each outer fold and scored on it."""
    pits = as_pits(pd.read_csv(SHARED / "pits" / name))
    x, y = pits.matrix(pits.usable_inputs()), pits.density
    for seed in range(SEEDS):
        predicted = {model: np.empty(len(y)) for model in (*MODELS, "scikit-learn")}
        inside = np.empty(len(y), dtype=bool)
        for train, test in make_folds(pits.lift_numbers(), seed):
            calibration, trained = calibrate(pits.take(train), Settings(seed=seed))
            for model in MODELS:
                band = predict(calibration, trained, model, pits.take(test).matrix(trained.inputs))
                predicted[model][test] = band.predicted
                if model == "default":
                    inside[test] = (band.lower <= y[test]) & (y[test] <= band.upper)
            peer = RandomForestRegressor(500, max_features=2, random_state=seed)
            predicted["scikit-learn"][test] = peer.fit(x[train], y[train]).predict(x[test])
        rmse = {model: np.sqrt(np.mean((p - y) ** 2)) for model, p in predicted.items()}
        print(
            f"{name}, seed {seed}: {', '.join(f'{model} {e:.4f}' for model, e in rmse.items())}; "
            f"default is {rmse['default'] / rmse['scikit-learn']:.3f} of scikit-learn's forest "
            f"and covers {inside.mean():.1%}"
        )


def simulated_lifts(folder: Path) -> None:
    """Lanes of 0 to 16 passes; pits only where there were 6 or more; no limit on passes."""
    right: dict[float, list[tuple[int, float]]] = {limit: [] for limit in LIMITS}
    fewest = np.inf
    for seed in range(SITES):
        project = site(folder / f"{seed}.damproj", pit_frame(seed=seed), A=track_frame(range(17)))
        rng = np.random.default_rng(seed)
        for limit in LIMITS:
            result = assess_lift(project, "A", Overrides(limit))
            passing = result.cells.values["passes"][result.verdicts == Verdict.PASS]
            if len(passes := passing.repeat(50)):
                meets = truth(material(len(passes), rng), passes, rng) >= limit
                right[limit].append((len(passing), meets.mean()))
                fewest = min(fewest, passes.min())
    for limit, found in right.items():
        counts, shares = np.array(found or [(1, np.nan)]).T
        print(
            f"Limit {limit}: cells pass on {len(found)} of {SITES} sites; "
            f"{counts @ shares / counts.sum():.1%} of them truly meet it, "
            f"{shares.min():.1%} on the worst site"
        )
    print(f"The least rolled cell that passed had {fewest:.0f} passes")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        simulated_lifts(Path(folder))
    for name in ("leipzig.csv", "bgs.csv") if has_shared() else ():
        real_table(name)


if __name__ == "__main__":
    main()
