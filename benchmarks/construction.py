"""Forecasts of dams that are being built: `python -m benchmarks.construction`.

A figure is the RMSE over that of repeating the last reading, as a geometric mean over the cells.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, geometric_mean, has_shared, rmse, scratch_project
from benchmarks.quick_fits import quick_fit
from dam_gui.project import Project
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.forecast.slowing import rate_reached
from dam_gui.settlement.records.record import Record
from dam_gui.workflows.fitting import records_to_learn
from dam_gui.workflows.importing import import_file
from tools.simulated_construction import simulate_dam
from tools.simulated_sites import add_simulated_dam


def fits_at(
    project: Project, origin: float, names: list[str] | None = None
) -> Iterator[tuple[str, Fit, Record]]:
    whole, taught, _ = records_to_learn(project, names, None, origin)
    for name, record in taught.items():
        yield name, quick_fit(record)[0], whole[name]


def scores(fit: Fit, record: Record, last_day: float) -> dict[str, float]:
    test, last = record.readings.after(fit.last_day).until(last_day), fit.readings.values[-1]
    made = forecast(fit, record.environment, test.days)
    return {
        "ratio": rmse(made.predicted - test.values) / rmse(last - test.values),
        "covered": np.mean((made.lower <= test.values) & (test.values <= made.upper)),
        "width": np.mean(made.upper - made.lower) * 1000 / max(abs(last), 1000),
        "widest": np.max(made.upper - made.lower) * 1000 / max(abs(last), 1000),
        "validated": fit.has_skill,
    }


def simulated(seed: int) -> list[dict[str, object]]:
    """Every second dam has no outline, so that the slopes must be found from the records."""
    dam, rows = simulate_dam(seed), []
    stages = {
        "through topping out": (dam.topped_out - 100, 270),
        "at rest": (dam.topped_out + 60, 290),
        "reservoir full": (dam.full + 30, 365),
    }
    with scratch_project() as project:
        add_simulated_dam(project, dam, outlined=seed % 2 == 0)
        for stage, (origin, days) in stages.items():
            for name, fit, record in fits_at(project, origin):
                row = {"stage": stage, "law": dam.law, **scores(fit, record, origin + days)}
                truth = dam.cells[name].truth.until(dam.topped_out + 360)
                fast = truth.days[30:][truth.values[30:] - truth.values[:-30] > 5]
                if stage == "at rest" and origin < (true := fast.max() + 1) < truth.days[-1]:
                    told = rate_reached(fit, record.environment, fit.readings, 5)
                    row["days ahead"] = true - origin
                    row["days off"] = (
                        abs(told.expected - true) if told and told.expected else np.inf
                    )
                    row["in range"] = bool(
                        told and told.earliest <= true <= (told.latest or np.inf)
                    )
                rows.append(row)
    return rows


def plates(share: float) -> list[dict[str, object]]:
    """Each is trained to that share of its span, and tested on the next fifth."""
    rows = []
    with scratch_project() as project:
        for kind in ("readings", "fill"):
            import_file(project, kind, SHARED / f"settlement/reclamation/{kind}.csv")
        for name, whole in records_to_learn(project, None, None, np.inf)[0].items():
            first, span = whole.readings.days[0], whole.readings.span
            for _, fit, record in fits_at(project, first + share * span, [name]):
                rows.append(
                    {
                        "stage": f"plates from {share:.0%}",
                        **scores(fit, record, first + (share + 0.2) * span),
                    }
                )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(200, 214), metavar=("FROM", "TO"))
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        found = [
            pool.map(plates, (0.6, 0.8) * has_shared()),
            pool.map(simulated, range(*options.seeds)),
        ]
        table = pd.DataFrame([row for work in found for rows in work for row in rows])
    summary = {
        "ratio": geometric_mean,
        "covered": "mean",
        "width": "median",
        "widest": "median",
        "validated": "mean",
    }
    print(table.groupby("stage").agg(summary).round(2))
    if "law" in table:
        print(table.pivot_table("covered", "law", "stage").round(2))
        print(table.pivot_table("ratio", "law", "stage", geometric_mean).round(2))
        for days in (210, 300):
            dated = table[table["days ahead"] <= days]
            print(
                f"Slab dates up to {days} days ahead, {len(dated)} cells: a median of "
                f"{dated['days off'].median():.0f} days off, "
                f"{(dated['days off'] <= 45).mean():.0%} "
                f"within 45 days, and {dated['in range'].mean():.0%} within the stated range"
            )


if __name__ == "__main__":
    main()
