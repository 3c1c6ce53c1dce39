"""What wild readings do to a forecast: `python -m benchmarks.wild_readings`."""

import numpy as np

from benchmarks.harness import SHARED, has_shared, rmse, scratch_project
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import dates_of
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import list_points, load_points
from dam_gui.workflows.importing import import_file
from tools.simulated_sites import add_series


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


if __name__ == "__main__" and has_shared():
    wild_readings()
