import shutil

import pandas as pd
import pytest

from dam_gui.project import Project
from dam_gui.project.migrations import FORMAT_VERSION
from dam_gui.workflows.importing import import_frame
from tests.project.formats.printing import FOLDER
from tests.ui.conftest import application, user  # noqa: F401


@pytest.fixture(scope="session")
def full_original(tmp_path_factory):
    """The sample of the current format, which holds every kind of content."""
    copy = tmp_path_factory.mktemp("full") / "full.damproj"
    return Project.open(shutil.copy(FOLDER / f"{FORMAT_VERSION}.damproj", copy))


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
