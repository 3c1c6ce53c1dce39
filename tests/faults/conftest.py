import shutil
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from dam_gui.compaction.settings import Settings as ForestSettings
from dam_gui.project import Project
from dam_gui.project.register import Event, Instrument
from dam_gui.project.reviewed import EXCLUSION, Channel, Proposal
from dam_gui.project.site import Site
from dam_gui.settlement.alarms import Acknowledgement
from dam_gui.settlement.limits import Limits
from dam_gui.settlement.scenarios import move_to
from dam_gui.settlement.settings import Settings
from dam_gui.workflows import checking, review
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.example_compaction import ZONE, add_compaction_example
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import save_scenario
from dam_gui.workflows.importing import import_file, import_frame
from dam_gui.workflows.publishing import set_site
from tests.ui.conftest import application, user  # noqa: F401


@pytest.fixture(scope="session")
def full_original(tmp_path_factory):
    """Every kind of content, as small as it can be."""
    folder = tmp_path_factory.mktemp("full")
    project = Project.create(folder / "full.damproj")
    days, rng = pd.date_range("2020-01-01", periods=900), np.random.default_rng(0)
    level = 460 + 8 * np.sin(np.arange(900) / 58)
    import_frame(project, "environment", pd.DataFrame({"date": days, "level": level}), "made up")
    values = 40 * np.log1p(np.arange(900) / 400) + 0.3 * level + rng.normal(0, 0.1, 900)
    values[860:] += 9
    readings = pd.DataFrame({"date": days, "P1": values, "P2": values / 2})[::10]
    readings.round({"P1": 2, "P2": 2}).to_csv(folder / "readings.csv", index=False)
    import_file(project, "readings", folder / "readings.csv")
    set_site(project, Site("大坝"))
    review.save_instruments(project, [Instrument("P1", "gauge", 10, 0, 470, 60)])
    review.add_events(project, [Event(datetime(2021, 1, 5), "earthquake", None, "felt")])
    stamp = int(days[50].timestamp()) * 10**6
    review.decide(project, Channel("readings", "P1"), [Proposal(EXCLUSION, stamp, stamp, 0)], True)
    fit_points(project, ["P1"], datetime(2022, 2, 1), Settings(tune=False, modes=2, epochs=6))
    checking.set_limits(project, {"P2": Limits(value=90)})
    first = checking.check_points(project).alarms[0].number
    checking.acknowledge(project, [first], Acknowledgement("Li", date(2022, 7, 1), "seen"))
    save_scenario(project, move_to("Draw down", 19_200, 460, 450, 0.5))
    choose(project, ZONE, ForestSettings(fireflies=6, iterations=3, most_trees=60))
    add_compaction_example(project)
    return project


@pytest.fixture
def full(full_original, tmp_path):
    return Project.open(shutil.copy(full_original.path, tmp_path / "full.damproj"))


@pytest.fixture
def add_reading():
    """Each call stores one more reading of the point P."""
    days = iter(pd.date_range("2024-01-01", periods=999))

    def add(project, value=1.0):
        frame = pd.DataFrame({"date": [next(days)], "P": [value]})
        import_frame(project, "readings", frame, f"value {value}")

    return add


@pytest.fixture
def small(project, add_reading):
    add_reading(project)
    return project
