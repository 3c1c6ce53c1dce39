"""dev.py's environments."""

import importlib.util
from pathlib import Path

import pytest


@pytest.fixture
def dev():
    spec = importlib.util.spec_from_file_location("dev", Path(__file__).parents[2] / "dev.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_an_environment_is_kept_for_its_own_python_alone(dev, tmp_path, monkeypatch):
    installed = []
    monkeypatch.setattr(dev, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(dev.venv.EnvBuilder, "_setup_pip", lambda *_: None)
    monkeypatch.setattr(dev, "run", lambda *command: installed.append(command[-1]))
    (foreign := tmp_path / "python-3.11").touch()
    dev.install_python_packages(".")
    (own := tmp_path / "a library").touch()
    for target in (".", ".[dev]"):
        dev.install_python_packages(target)
    assert installed == [".", ".[dev]"] and own.exists() and not foreign.exists()


def test_the_oldest_python_is_the_installers_and_tries_each_lower_bound(dev):
    assert all("==" in library for library in dev.oldest_libraries())
    pins = (dev.ROOT / "packaging" / "pins" / "windows-python.txt").read_text()
    assert "\npython={}.{}.".format(*dev.OLDEST_PYTHON) in pins
