import shutil

import pytest

from tests.project.formats.printing import FOLDER


@pytest.fixture
def sample(tmp_path, monkeypatch):
    """A copy of a format's sample, not yet opened."""
    monkeypatch.setenv("DAM_BACKUPS", str(tmp_path / "backups"))
    return lambda name="1-signed": shutil.copy(FOLDER / f"{name}.damproj", tmp_path / "old.damproj")
