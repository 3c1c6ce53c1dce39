"""False alarms, detection and robustness on simulated weekly records.

`python -m benchmarks.settlement_alarms`. Each record is trained on 5 to 13 years and then
checked, frozen, for four.
"""

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, has_shared, rmse, scratch_project
from dam_gui.project import fits
from dam_gui.settlement import simulate
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.monitoring.alarms import model_runs
from dam_gui.settlement.monitoring.monitor import Monitor, Status, judge
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import Behaviour
from dam_gui.support.clock import MONTH, YEAR, dates_of
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import list_points, load_points
from dam_gui.workflows.importing import import_file
from tools.simulated_sites import add_series, varied_behaviour

CHECKED_YEARS = 4
# The learners play no part in judging readings, so they are trained as briefly as can be.
BRIEF = Settings(tune=False, modes=2, epochs=6)


def alarms(seeds: range) -> None:
    environment = simulate.simulate_environment(17, 7, filling=True)
    behaviours = {str(seed): varied_behaviour(seed) for seed in seeds}
    points = {
        name: simulate.simulate_point(environment, b, int(name)) for name, b in behaviours.items()
    }
    origins = {name: simulate.START + (5, 9, 13)[int(name) // 6 % 3] * YEAR for name in points}
    with scratch_project(environment, points) as project:
        for origin in set(origins.values()):
            names = [name for name in points if origins[name] == origin]
            fit_points(project, names, dates_of(origin).item(), BRIEF)
        with project.read() as db:
            monitors = {n: fits.load_monitor(db, n, o) for n, o in fits.ORIGINS.all(db).items()}
    loads = environment.loads(simulate.START, environment.last_day)
    trials, false = [], 0
    for name, behaviour in behaviours.items():
        new = points[name].after(origins[name]).until(origins[name] + CHECKED_YEARS * YEAR)
        false += len(model_runs(judge(monitors[name], loads, new, np.empty(0))))
        trials += injected(monitors[name], loads, new, behaviour)
    years = len(points) * CHECKED_YEARS
    print(f"False alarms: {false} in {years} point-years, {10 * false / years:.2f} in ten")
    table = pd.DataFrame(trials)
    measures = {
        "trials": ("step", "size"),
        "5σ step within 3 readings": ("step", lambda readings: np.mean(readings <= 3)),
        "drift within 6 months": ("drift", lambda months: np.mean(months <= 6)),
        "median months": ("drift", "median"),
    }
    for groups in (["errors", "level"], lambda _: "all"):
        print(table.groupby(groups).agg(**measures).round(3).to_string())


def injected(monitor: Monitor, loads: Loads, new: Series, behaviour: Behaviour) -> list[dict]:
    """A step, and a drift of σ a month, from each of four dates on."""

    def judged(added: np.ndarray) -> tuple[Status, ...]:
        return judge(monitor, loads, Series(new.days, new.values + added), np.empty(0)).statuses

    sigma, clean, trials = np.hypot(behaviour.noise, behaviour.wander), judged(0 * new.values), []
    for start, sign in ((10, 1), (45, -1), (90, 1), (150, -1)):
        if Status.ALARM in clean[start - 1 : start + 1]:
            continue
        since, unseen = new.days - new.days[start], Status.UNJUDGED in clean[start : start + 26]
        trials.append(
            {
                "errors": "noise and wander" if behaviour.wander else "noise",
                "level": "beyond the trained range" if unseen else "within it",
                "step": delay(judged(sign * 5 * sigma * (since >= 0))[start:]) + 1,
                "drift": delay(judged(sign * sigma * since.clip(0) / MONTH)[start:]) * 7 / MONTH,
            }
        )
    return trials


def delay(statuses: tuple[Status, ...]) -> float:
    return statuses.index(Status.ALARM) if Status.ALARM in statuses else np.inf


def wild_readings() -> None:
    """Ten readings of each training record are moved by 3 to 30 of its standard deviations."""
    changes = []
    for record in ("icold", "gravity-wire", "gravity-plumb"):
        with scratch_project() as project:
            for kind in ("readings", "environment"):
                import_file(project, kind, SHARED / "settlement" / record / f"{kind}.csv")
            listed, rng = list_points(project)[:3], np.random.default_rng(0)
            origin = listed[0].readings.days[0] + 0.8 * listed[0].readings.span
            spoiled = {}
            for point in listed:
                values = point.readings.values.copy()
                wild = rng.choice(len(point.readings.until(origin)), 10, replace=False)
                values[wild] += rng.choice([-1, 1], 10) * rng.uniform(3, 30, 10) * values.std()
                spoiled[f"{point.name} spoiled"] = Series(point.readings.days, values)
            add_series(project, "readings", spoiled)
            names = [*(point.name for point in listed), *spoiled]
            fit_points(project, names, dates_of(origin).item())
            errors = [
                rmse(forecast(p.fit, p.environment, test.days).predicted - test.values)
                for p in load_points(project, names)
                for test in [p.readings.after(origin)]
            ]
        changes += list(np.divide(errors[len(listed) :], errors[: len(listed)]) - 1)
    print("Change in the forecast's RMSE from ten wild readings:", *(f"{c:+.1%}" for c in changes))


if __name__ == "__main__":
    alarms(range(200, 254))
    if has_shared():
        wild_readings()
