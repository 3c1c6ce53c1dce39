"""The compaction job's speed beside scikit-learn: python -m benchmarks.compaction_speed

All on one core, in CPU time, with the compiled code already cached.
"""

import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits

from benchmarks.harness import command_cost, cpu_seconds
from dam_gui.compaction.density.calibration import calibrate
from dam_gui.compaction.density.folds import Fold, make_folds
from dam_gui.compaction.density.forest import grow_forest
from dam_gui.compaction.density.forest_errors import Candidate, ForestErrors
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.tuning import Trials
from dam_gui.optimize import improved_firefly
from dam_gui.project import Project, density_models
from dam_gui.support.arrays import Floats
from dam_gui.support.progress import Step
from dam_gui.workflows.compaction_model import calibrate_zones, view_zone
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import latest_lifts
from dam_gui.workflows.lifts import Overrides, assess_lift
from tools.simulated_sites import START, as_pits, pit_frame, site, track_frame

INPUTS = ("moisture", "p5", "passes", "thickness", "speed", "humidity")

# So that a thousand lifts are all in the past.
_HOURS_APART = 18


def full_pits(count: int) -> pd.DataFrame:
    """Density depends on four inputs that change from cell to cell, which is the costly case."""
    pits, rng = pit_frame(count), np.random.default_rng(1)
    thickness, speed, humidity = rng.uniform((0.2, 2, 20), (0.35, 3, 80), (count, 3)).T
    density = (
        pits["dry_density"]
        - 0.2 * (thickness - 0.27)
        - 0.03 * (speed - 2.5)
        - 4e-4 * (humidity - 50)
    )
    return pits.assign(thickness=thickness, speed=speed, humidity=humidity, dry_density=density)


def refitted(x: Floats, y: Floats, folds: list[Fold], tried: Candidate, library: bool) -> float:
    held_out, (ntree, mtry, leaf, sample) = np.empty(len(y)), tried
    for train, test in folds:
        if library:
            sizes = {"min_samples_split": leaf + 1, "max_samples": round(len(train) * sample / 100)}
            peer = RandomForestRegressor(ntree, max_features=mtry, random_state=0, **sizes)
            held_out[test] = peer.fit(x[train], y[train]).predict(x[test])
        else:
            forest = grow_forest(x[train], y[train], ntree, mtry, 0, leaf, sample)
            held_out[test] = forest.predict(x[test])
    return float(np.sqrt(np.mean((held_out - y) ** 2)))


def tuning() -> None:
    """Against refitting each distinct forest that the search scored; scikit-learn, every tenth."""
    pits, settings = as_pits(full_pits(106)), Settings()
    x, y, folds = pits.matrix(INPUTS), pits.density, make_folds(pits.lift_numbers(), 0)

    def search() -> tuple[ForestErrors, list[Candidate]]:
        trials = Trials(errors := ForestErrors(x, y, folds, settings))
        improved_firefly(trials.scores, trials.bounds, settings.swarm, settings.flights)
        return errors, list(dict.fromkeys(trials.tried))

    (errors, tried), ours = search(), cpu_seconds(search, 3)
    print(f"Tuning 106 pits: {ours:.2f} s for {len(tried)} distinct forests")
    for name, library, sample in (
        ("our forest", False, tried),
        ("scikit-learn", True, tried[::10]),
    ):
        start = time.process_time()
        scores = np.array([refitted(x, y, folds, candidate, library) for candidate in sample])
        theirs = (time.process_time() - start) * len(tried) / len(sample)
        gap = np.abs(scores / [*map(errors.of, sample)] - 1)
        print(
            f"  refitting {name}: {theirs / ours:.0f} times as long; scores within {gap.max():.1e}"
        )


def calibration() -> None:
    for count in (100, 1000):
        stamps = [time.process_time()]

        def note(step: Step, stamps: list[float] = stamps) -> None:
            stamps.append(time.process_time())

        calibrate(as_pits(full_pits(count)), Settings(), note)
        print(
            f"Calibrating {count} pits: {stamps[-1] - stamps[0]:.1f} s; "
            f"a cancel waits at most {np.diff(stamps).max():.2f} s"
        )


def noisy_track(lanes: int, length: float, number: int) -> pd.DataFrame:
    rng = np.random.default_rng(number)
    track = track_frame(rng.choice([12, 14, 16], lanes).tolist(), length, _HOURS_APART * number)
    x, y, z = rng.normal(0, 0.015, (3, len(track)))
    return track.assign(x=track["x"] + x, y=track["y"] + y, z=0.27 * number + z)


def rolled_site(path: Path, pits: int, lifts: int, lanes: int, length: float) -> Project:
    """Five pits of each lift take their rolling and weather from its log."""
    rng, frame = np.random.default_rng(2), full_pits(pits)
    own = frame.index[-5 * lifts :]
    frame.loc[own, "lift"] = [str(k // 5) for k in range(len(own))]
    frame.loc[own, ["x", "y"]] = rng.uniform((1, 1), (length - 1, 2 * lanes - 1), (len(own), 2))
    frame.loc[own, "humidity"] = np.nan
    project = site(path, frame, **{str(k): noisy_track(lanes, length, k) for k in range(lifts)})
    hours = pd.date_range(START, periods=_HOURS_APART * lifts + 720, freq="h")
    humidity = 50 + 25 * np.sin(np.arange(len(hours)) / 3.8)
    import_frame(project, "weather", pd.DataFrame({"time": hours, "humidity": humidity}), "weather")
    return project


def use_every_member(project: Project) -> None:
    """Makes the stored model the slowest that tuning could choose: 500 trees, and equal shares."""
    with project.write() as db:
        for model, store in (
            (density_models.load_model(db, ""), density_models.store_model),
            (density_models.load_screened(db, ""), density_models.store_screened),
        ):
            if model:
                pits, trained = model.calibration.pits, model.trained
                forest = grow_forest(trained.matrix(pits), pits.density, 500, 2, 0)
                mix = replace(trained.models.mix, forest=forest, shares=np.full(3, 1 / 3))
                trained = replace(trained, models=replace(trained.models, mix=mix))
                store(db, "", replace(model, trained=trained))


def whole_lift(folder: Path, lanes: int) -> None:
    """From the project file to the stored result, with the lift below read for thickness."""
    project = rolled_site(folder / f"{lanes}.damproj", 106, 2, lanes, 200)
    result = assess_lift(project, "1", Overrides(2.18))
    cells, fixes = len(result.cells), len(noisy_track(lanes, 200, 1))
    print(f"{cells} cells and {fixes} fixes")
    pits, rng = full_pits(106), np.random.default_rng(0)
    drawn = {name: rng.choice(pits[name], 100) for name in ("moisture", "p5")}
    for trees in (132, 500):
        peer = RandomForestRegressor(trees, max_features=2).fit(
            pits[list(INPUTS)].to_numpy(), pits["dry_density"]
        )
        start = time.process_time()
        for k in range(10):  # a tenth of the simulations, each of which costs the same
            values = result.cells.values | {name: np.full(cells, d[k]) for name, d in drawn.items()}
            peer.predict(np.nan_to_num(np.column_stack([values[name] for name in INPUTS])))
        print(f"  scikit-learn, {trees} trees: {10 * (time.process_time() - start):.1f} s")
    command = "assess", project.path, "1", "--min-density", "2.18"
    for case in ("as tuned", "slowest model"):
        ours = cpu_seconds(partial(assess_lift, project, "1", Overrides(2.18)), 3)
        costs = [command_cost(*command) for _ in range(3)]
        whole, peak = min(c.cpu_seconds for c in costs), max(c.megabytes for c in costs)
        print(f"  assessed, {case}: {ours:.2f} s; as a command {whole:.2f} s and {peak:.0f} MB")
        use_every_member(project)


def many_lifts(folder: Path) -> None:
    for pits, lifts in ((100, 10), (1000, 100)):
        project = rolled_site(folder / f"site {lifts}.damproj", pits, lifts, 10, 60)
        joined = cpu_seconds(partial(view_zone, project), 1)
        calibrate_zones(project)
        steps = {
            "assessing one": partial(assess_lift, project, str(lifts - 1), Overrides(2.18)),
            "listing": partial(latest_lifts, project),
            "showing the pits": partial(view_zone, project),
        }
        times = ", ".join(f"{name} {cpu_seconds(step, 2):.2f} s" for name, step in steps.items())
        print(f"{pits} pits, {lifts} lifts: first join {joined:.1f} s, {times}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        tuning()
        for lanes in (5, 50):
            whole_lift(Path(folder), lanes)
        calibration()
        many_lifts(Path(folder))


if __name__ == "__main__":
    main()
