"""Simulated projects of any size, with both jobs done, for the benchmarks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.compaction_speed import full_pits, noisy_track, rolled_site
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.project import Project, fits
from dam_gui.project.register import Instrument
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import dates_of
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import list_points
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lifts import assess_lift
from tools.simulated_sites import add_series, wide_frame

ENVIRONMENT = simulate_environment(17, seed=11, filling=True)
WEEKLY = simulate_point(ENVIRONMENT, Behaviour("power", wetting=20, wander=0.4), seed=11)


@dataclass(frozen=True)
class Size:
    points: int
    pits: int
    lifts: int
    lanes: int
    """Of the last lift, each 100 m long."""


SIZES = {
    "small": Size(5, 100, 10, 2),
    "usual": Size(50, 1000, 100, 20),
    "ten times": Size(500, 10_000, 1000, 200),
}


def build_site(folder: Path, size: Size) -> Project:
    """Also leaves readings.csv, pits.csv and roller.csv in the folder, to be imported."""
    project = rolled_site(folder / "site.damproj", size.pits, size.lifts, 3, 20)
    add_series(project, "environment", ENVIRONMENT.series)
    add_series(project, "readings", {"P": WEEKLY})
    fit_points(project, until=dates_of(WEEKLY.days[-27]).item())
    names = ["P", *clone_points(project, "P", size.points - 1)]
    places = [(20.0 * (i // 5), 15.0 * (i % 5), 474.0 - 10 * (i % 5)) for i in range(len(names))]
    save_instruments(project, [Instrument(n, "", *at) for n, at in zip(names, places, strict=True)])
    track = noisy_track(size.lanes, 100, size.lifts)
    import_frame(project, "roller", track, "simulated", "last")
    choose(project, "", Specification(target=2.18))
    assess_lift(project, "last")
    next_week = Series(
        np.r_[WEEKLY.days, WEEKLY.days[-1] + 7], np.r_[WEEKLY.values, WEEKLY.values[-1]]
    )
    wide_frame(dict.fromkeys(names, next_week)).to_csv(folder / "readings.csv", index=False)
    full_pits(size.pits).to_csv(folder / "pits.csv", index=False)
    track.to_csv(folder / "roller.csv", index=False)
    return project


def clone_points(project: Project, source: str, count: int) -> list[str]:
    """More points with the readings and the model of `source`, since training hundreds is slow."""
    readings = next(point.readings for point in list_points(project) if point.name == source)
    names = [f"{source}-{number}" for number in range(count)]
    add_series(project, "readings", dict.fromkeys(names, readings))
    with project.write() as db:
        origin = fits.ORIGINS.get(db, source)
        stored = origin, fits.load_fit(db, source, origin), fits.load_monitor(db, source, origin)
        for name in names:
            fits.store_fit(db, name, *stored)
    return names
