"""The bundled example: a simulated rockfill dam. All of it is synthetic, and says so."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.project import Project
from dam_gui.project.register import Instrument
from dam_gui.project.site import Site
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.settlement.simulate_construction import SimulatedDam
from dam_gui.support.clock import YEAR, dates_of
from dam_gui.support.geometry import Dam
from dam_gui.support.language import mark, tr
from dam_gui.support.progress import Progress, Step, silent, span
from dam_gui.workflows.dam import set_dam
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.example_compaction import add_compaction_example
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.publishing import set_site

_YEARS = 17
_SOURCE = mark("synthetic")
# Chainage, offset, elevation and fill height in m: five on the crest, three down the slope.
_POINTS = {
    "CS-1": (60, 0, 474, 32),
    "CS-2": (150, 0, 474, 60),
    "CS-3": (245, 0, 474, 75),
    "CS-4": (340, 0, 474, 64),
    "CS-5": (430, 0, 474, 36),
    "DS-1": (245, 30, 454, 55),
    "DS-2": (245, 60, 434, 35),
    "DS-3": (340, 30, 454, 44),
}


def create_example(path: Path, progress: Progress = silent) -> Project:
    with Project.creating(path) as project:
        progress(Step(0, tr("Simulating the example")))
        set_site(project, Site(tr("Example dam (synthetic data)")))
        add_settlement_example(project)
        add_compaction_example(project, span(progress, 0.1, 1))
    return Project.open(path)


def add_simulated_dam(
    project: Project, dam: SimulatedDam, until: float = np.inf, outlined: bool = True
) -> None:
    """Its loads, readings and register, as they stood on a day."""
    fill, level = dam.fill.until(until), dam.level.until(until)
    loads = {"date": dates_of(fill.days), "fill": fill.values, "level": level.values}
    import_frame(project, "environment", pd.DataFrame(loads), tr(_SOURCE))
    read = {name: cell.readings.until(until) for name, cell in dam.cells.items()}
    frame = pd.DataFrame({name: pd.Series(r.values, dates_of(r.days)) for name, r in read.items()})
    import_frame(project, "readings", frame.reset_index(names="date"), tr(_SOURCE))
    entries = [
        Instrument(name, tr(_SOURCE), 245, cell.offset, cell.elevation)
        for name, cell in dam.cells.items()
    ]
    save_instruments(project, entries)
    if outlined:
        set_dam(project, Dam(outline=dam.outline))


def add_settlement_example(project: Project) -> None:
    """In the last year, one point steps as if knocked, and two speed up together."""
    environment = simulate_environment(_YEARS, seed=1, filling=True)
    days = environment.series["level"].days
    loads = {name: series.values for name, series in environment.series.items()}
    import_frame(
        project, "environment", pd.DataFrame({"date": dates_of(days), **loads}), tr(_SOURCE)
    )
    readings = {}
    for number, (name, (_, offset, _, height)) in enumerate(_POINTS.items()):
        scale = (height / 75) ** 1.5
        usual = Behaviour("hyperbolic", 190 * scale, 9 * scale, wetting=25 * scale, wander=0.3)
        behaviour = replace(usual, law="logarithmic", water=3 * scale) if offset else usual
        series = simulate_point(environment, behaviour, seed=number)
        readings[name] = series.values
    left = days[-1] - series.days
    readings["CS-5"] = readings["CS-5"] + 5 * (left < 50)
    for name in ("CS-3", "DS-1"):
        readings[name] = readings[name] + 10 * np.maximum(200 - left, 0) / YEAR
    frame = pd.DataFrame({"date": dates_of(series.days), **readings}).round(
        dict.fromkeys(readings, 2)
    )
    import_frame(project, "readings", frame, tr(_SOURCE))
    save_instruments(
        project, [Instrument(name, tr(_SOURCE), *place) for name, place in _POINTS.items()]
    )
