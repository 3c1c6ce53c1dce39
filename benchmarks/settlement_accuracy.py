"""Held-out accuracy of the settlement models: `python -m benchmarks.settlement_accuracy`.

Each point is trained on the first 80 % of its time span and tested on the rest. A figure is a
ratio of RMSEs: the geometric mean over a record's points, then over the records.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from threadpoolctl import threadpool_limits

from benchmarks.harness import SHARED, geometric_mean, has_shared, rmse, scratch_project
from dam_gui.project import Project
from dam_gui.settlement import simulate
from dam_gui.settlement.forecast.fitting import hybrid_of
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.forecast.study import Point
from dam_gui.settlement.models.factors import smoothed
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Hybrid
from dam_gui.settlement.models.registry import HYBRID, compared
from dam_gui.settlement.models.training import total
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import YEAR, dates_of
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.comparing import with_models
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import list_points, load_points
from dam_gui.workflows.importing import import_file
from tools.simulated_sites import varied_behaviour

RECORDS = ("gravity-plumb", "gravity-wire", "icold", "bazimen")


def train(project: Project, share: float) -> list[Point]:
    origins = defaultdict(list)
    for point in list_points(project):
        origins[point.readings.days[0] + share * point.readings.span].append(point.name)
    for origin, names in origins.items():
        fit_points(project, names, dates_of(origin).item())
    return with_models(project, load_points(project, None), compared())


def measure(project: Project, share: float, references: list[float] | None = None) -> pd.DataFrame:
    """A row a point. Long-range ratios are against `references`, or else our own stepwise."""
    points = train(project, share)
    states = {state.name: state.reviewed for state in check_points(project).points}
    rows = []
    for number, point in enumerate(points):
        test, judged = point.readings.after(point.fit.last_day), states[point.name].judged
        told = {
            name: forecast(point.fit, point.environment, test.days, name)
            for name in point.fit.names
        }
        predicted = {name: made.predicted for name, made in told.items()}
        predicted |= ablations(point, test) | {"tuned boosted trees": boosted_trees(point, test)}
        errors = {name: rmse(values - test.values) for name, values in predicted.items()}
        reference = references[number] if references else errors["stepwise"]
        repeating = rmse(np.diff(point.readings.values)[-len(test) :])
        misses, band = test.values - judged.expected, told["default"]
        rows.append(
            {name: error / reference for name, error in errors.items()}
            | {
                "default / own stepwise": errors["default"] / errors["stepwise"],
                "total with the hybrid in default": HYBRID in point.fit.weights,
                "next reading": rmse(misses) / repeating,
                "next, with neighbours": rmse(test.values - states[point.name].with_neighbours)
                / repeating,
                "covered, long range": np.mean(
                    (band.lower <= test.values) & (test.values <= band.upper)
                ),
                "covered, next reading": np.mean(np.abs(misses) <= judged.half_width),
                "total alarms": sum(
                    e.raised > point.fit.last_day for e in states[point.name].episodes
                ),
                "total point-years": test.span / YEAR,
            }
        )
    return pd.DataFrame(rows, index=[point.name for point in points])


def ablations(point: Point, test: Series) -> dict[str, np.ndarray]:
    """The trained hybrid with its learners' share given to one learner."""
    hybrid = hybrid_of(point.fit.models)
    loads = point.environment.loads(hybrid.backbone.basis.start, test.days[-1])

    def only(learner: int) -> Hybrid:
        modes = [
            replace(
                mode, learned=replace(mode.learned, weights=tuple(mode.gain * np.eye(2)[learner]))
            )
            for mode in hybrid.modes.modes
        ]
        return replace(hybrid, modes=replace(hybrid.modes, modes=tuple(modes)))

    models = {
        "hybrid: VMD-LSTM": only(0),
        "hybrid: VMD-SVR": only(1),
    }
    return {name: total(model.parts(loads, test.days)) for name, model in models.items()}


def boosted_trees(point: Point, test: Series) -> np.ndarray:
    """The usual machine-learning peer, on loads, their lags, season and time."""
    past = point.readings.until(point.fit.last_day)
    days = np.r_[past.days, test.days]
    loads = point.environment.loads(days[0], days[-1])
    lagged = [
        smoothed(load, lag)[loads.index(days)]
        for load in loads.values.values()
        for lag in (0.1, 7.0, 30.0, 90.0)
    ]
    turn = 2 * np.pi * days / YEAR
    x = np.column_stack([*lagged, np.sin(turn), np.cos(turn), days])
    grid = {"max_depth": [2, 4], "learning_rate": [0.03, 0.1], "min_samples_leaf": [3, 15]}
    trees = HistGradientBoostingRegressor(max_iter=300)
    search = GridSearchCV(trees, grid, cv=TimeSeriesSplit(3), scoring="neg_mean_squared_error")
    with threadpool_limits(1):
        return search.fit(x[: len(past)], past.values).predict(x[len(past) :])


def summary(table: pd.DataFrame) -> pd.Series:
    def combined(column: pd.Series) -> float:
        kind = column.name.split(",")[0].split()[0]
        return {"covered": np.mean, "total": np.sum}.get(kind, geometric_mean)(column)

    return table.apply(combined)


def real_projects() -> Iterator[tuple[str, Project]]:
    for name in RECORDS:
        with scratch_project() as project:
            for kind in ("readings", "environment"):
                import_file(project, kind, SHARED / "settlement" / name / f"{kind}.csv")
            yield name, project


def real_records(share: float) -> Iterator[tuple[str, pd.Series]]:
    """The references are this project's own earlier measurement of stepwise regression."""
    described = (SHARED / "README.md").read_text("utf-8")
    for name, project in real_projects():
        measured = re.search(rf"`{name}`.*\| ([\d., ]+) \|", described)[1].split(",")
        references = list(map(float, measured)) if share == 0.8 else None
        yield name, summary(measure(project, share, references))


def simulated_records(share: float, count: int) -> pd.DataFrame:
    tables = []
    for seed in range(100, 100 + count):
        environment = simulate.simulate_environment((17, 8, 12)[seed % 5 % 3], seed, seed % 4 == 1)
        behaviour = varied_behaviour(seed)
        readings = simulate.simulate_point(environment, behaviour, seed, 30 if seed % 7 == 0 else 7)
        with scratch_project(environment, {behaviour.law: readings}) as project:
            tables.append(measure(project, share))
    table = pd.concat(tables)
    return pd.DataFrame(
        {law: summary(rows) for law, rows in table.groupby(level=0)} | {"all": summary(table)}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=0.8, help="of the time span, to train on")
    parser.add_argument("--simulated", type=int, default=18, help="how many simulated records")
    options = parser.parse_args()
    if has_shared():
        table = pd.DataFrame(dict(real_records(options.share)))
        print(table.assign(all=summary(table.T)).round(3).to_string(), flush=True)
    if options.simulated:
        print(simulated_records(options.share, options.simulated).round(3).to_string())


if __name__ == "__main__":
    main()
