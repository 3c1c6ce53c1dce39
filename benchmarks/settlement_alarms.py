"""False alarms and detection by the whole review: `python -m benchmarks.settlement_alarms`."""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, has_shared, scratch_project
from benchmarks.quick_fits import quick_fit
from dam_gui.settlement import simulate
from dam_gui.settlement.monitoring.alarms import merged
from dam_gui.settlement.monitoring.safety_review import review
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.monitoring.watched import Watched
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import MONTH, YEAR
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.fitting import records_to_learn
from dam_gui.workflows.importing import import_file
from tools.simulated_construction import simulate_dam
from tools.simulated_sites import add_simulated_dam, varied_behaviour

CHECKED_YEARS = 4


def watched(whole: Record, taught: Record, place: Floats | None = None) -> Watched:
    fit, monitor = quick_fit(taught)
    return Watched(whole, place=place, monitor=monitor, trained_until=fit.last_day)


def delay(
    points: dict[str, Watched], name: str, start: float, fault: Callable[[Floats], Floats]
) -> float:
    """The days from the fault's start to its alarm; NaN where the point was in alarm anyway."""
    point, read = points[name], points[name].readings
    added = fault(read.days - start) * (read.days >= start)
    faulty = replace(point.record, readings=Series(read.days, read.values + added))
    found = review(points | {name: replace(point, record=faulty)}, np.inf)[name].episodes
    if any(episode.raised < start <= episode.last for episode in found):
        return np.nan
    return min((e.raised - start for e in found if e.raised >= start), default=np.inf)


def operating_point(seed: int) -> Watched:
    """Read weekly from first filling, trained on 5, 9 or 13 years, and then checked for four."""
    environment = simulate.simulate_environment(17, seed // 18, filling=True)
    origin = simulate.START + (5, 9, 13)[seed // 6 % 3] * YEAR
    read = simulate.simulate_point(environment, varied_behaviour(seed), seed)
    whole = Record(read, environment).until(origin + CHECKED_YEARS * YEAR)
    return watched(whole, whole.until(origin).staged())


def operating_trials(seed: int, point: Watched) -> dict[str, object]:
    behaviour, points = varied_behaviour(seed), {"": point}
    sigma, read = np.hypot(behaviour.noise, behaviour.wander), point.readings
    faults = {
        "step of 5σ": lambda days: 5 * sigma + 0 * days,
        "σ a month": lambda days: sigma * days / MONTH,
        "σ/4 a month": lambda days: sigma * days / MONTH / 4,
    }
    starts = read.after(point.trained_until).days[[10, 45, 80, 115]]
    trials = [
        {"errors": "wander" if behaviour.wander else "noise"}
        | {k: delay(points, "", day, lambda d, f=f, s=sign: s * f(d)) for k, f in faults.items()}
        for day, sign in zip(starts, (1, -1, 1, -1), strict=True)
    ]
    healthy = review(points, np.inf)[""]
    raised = np.array([alarm.episode.raised for alarm in merged([], {"": healthy.found})])
    checked = int(np.sum(raised > point.trained_until))
    watches = [status is Status.WATCH for status in healthy.statuses]
    return {
        "trials": trials,
        "watches": watches,
        "false": len(raised),
        "checked": checked,
        "years": read.span / YEAR,
    }


def young_dam(seed: int) -> dict[str, Watched]:
    """Trained after 300 days of rest, or for odd seeds a month after the reservoir is full."""
    dam = simulate_dam(seed)
    with scratch_project() as project:
        add_simulated_dam(project, dam)
        origin = dam.full + 30 if seed % 2 else dam.topped_out + 300
        whole, taught, _ = records_to_learn(project, None, None, origin)
    return {
        name: watched(whole[name], taught[name], np.array([0, cell.offset, cell.elevation]))
        for name, cell in dam.cells.items()
    }


def young_trials(seed: int, points: dict[str, Watched]) -> dict[str, object]:
    dam, healthy = simulate_dam(seed), review(points, np.inf).values()
    begun = dam.level.days[np.argmax(dam.level.values > dam.level.values[0] + 4)]

    def delays(rate: float, starts: Floats) -> list[float]:
        cells = zip(("ES1-3", "ES2-3", "ES2-3"), starts, strict=True)
        return [delay(points, name, day, lambda d: rate * d / MONTH) for name, day in cells]

    return {
        "cells": [any(e.raised > dam.topped_out + 300 for e in own.episodes) for own in healthy],
        "false": sum(len(merged([], {"": own.found})) for own in healthy),
        "years": sum(point.readings.span for point in points.values()) / YEAR,
        "unjudged": [status is Status.UNJUDGED for own in healthy for status in own.statuses],
        "40": [] if seed % 2 else delays(40, begun + np.array([0, 0.35, 0.7]) * (dam.full - begun)),
        "10": delays(10, dam.full + np.array([45, 120, 240])),
    }


def summarise(operating: list[dict], young: list[dict]) -> None:
    def joined(results: list[dict], key: str) -> list:
        return [item for result in results for item in result[key]]

    for name, results in (("operating", operating), ("young", young)):
        false, years = (sum(result[key] for result in results) for key in ("false", "years"))
        print(f"False alarms, {name}: {false} in {years:.0f} point-years")
    checked = sum(result["checked"] for result in operating)
    print(f"Of the operating, since training: {checked} in {len(operating) * CHECKED_YEARS}")
    print(f"Healthy readings to watch: {np.mean(joined(operating, 'watches')):.1%}")
    trials = pd.DataFrame(joined(operating, "trials")).dropna()
    for name, own in (*trials.groupby("errors"), ("all", trials)):
        days = own.drop(columns="errors")
        print(f"{name}, {len(own)} trials: median days {days.median().round().to_dict()}")
        print(f"  caught {np.isfinite(days).mean().round(3).to_dict()}")
        print(f"  within 183 days {(days <= 183).mean().round(3).to_dict()}")
    cells, unjudged = joined(young, "cells"), joined(young, "unjudged")
    print(
        f"Impoundment: {sum(cells)} of {len(cells)} cells alarm; {np.mean(unjudged):.1%} unjudged"
    )
    for rate, weeks in (("40", 12), ("10", 8)):
        days = pd.Series(joined(young, rate)).dropna()
        print(
            f"{rate} mm a month: {(days <= 7 * weeks).sum()} of {len(days)} within {weeks} weeks; "
            f"median {days.median():.0f} days, at worst {days.max():.0f}"
        )


def real_records() -> None:
    """With no model, over each whole record."""
    for folder in sorted((SHARED / "settlement").iterdir()):
        with scratch_project() as project:
            for kind in ("readings", "environment", "fill"):
                if (path := folder / f"{kind}.csv").exists():
                    import_file(project, kind, path)
            state = check_points(project)
        years = sum(point.watched.readings.span for point in state.points) / YEAR
        count = sum(not alarm.is_warning for alarm in state.alarms)
        print(f"{folder.name}: {count} alarms in {years:.0f} point-years")


def _operating(seed: int) -> dict[str, object]:
    return operating_trials(seed, operating_point(seed))


def _young(seed: int) -> dict[str, object]:
    return young_trials(seed, young_dam(seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=360, help="the first")
    first = parser.parse_args().seed
    with ProcessPoolExecutor() as pool:
        found = (
            pool.map(_operating, range(first, first + 54)),
            pool.map(_young, range(first, first + 14)),
        )
        summarise(*map(list, found))
    if has_shared():
        real_records()
