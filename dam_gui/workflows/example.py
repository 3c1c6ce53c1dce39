"""The two examples: a dam under construction, and one in operation. Both are synthetic."""

import lzma
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.project import Project
from dam_gui.project.register import Instrument
from dam_gui.project.site import Site
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import YEAR, dates_of
from dam_gui.support.language import mark, tr
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.publishing import set_site

BUILT = "example.damproj.xz"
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


def create_example(path: Path, operating: bool = False) -> Project:
    """The dam under construction comes with its results, from `tools/example.py`."""
    with Project.creating(path) as project:
        if operating:
            add_settlement_example(project)
        else:
            project.path.write_bytes(
                lzma.decompress((files("dam_gui.resources") / BUILT).read_bytes())
            )
        set_site(project, Site(tr("Example dam (synthetic data)")))
    return Project.open(path)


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
