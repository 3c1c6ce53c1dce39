import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["DAM_LANGUAGE"] = "en"
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, which is read in place and is no part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the real data is not at {folder}")
    return folder


@pytest.fixture(scope="session", autouse=True)
def backups_apart(tmp_path_factory):
    os.environ["DAM_BACKUPS"] = str(tmp_path_factory.mktemp("backups"))


@pytest.fixture
def project(tmp_path):
    from dam_gui.project import Project

    return Project.create(tmp_path / "site.damproj")


@pytest.fixture
def cli(capsys):
    """Runs dam-cli in this process and returns (exit code, stdout, stderr)."""
    from dam_gui.cli import main

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run
