"""dev.py's choice of torch, with real pip and stand-in indexes in folders."""

import importlib.util
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's torch brings CUDA")


@pytest.fixture
def dev():
    spec = importlib.util.spec_from_file_location("dev", Path(__file__).parents[2] / "dev.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def publish(index, version):
    (folder := index / "torch").mkdir(parents=True)
    name, about = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{about}/RECORD", "")
    (folder / "index.html").write_text(f'<!DOCTYPE html><a href="{name}">{name}</a>')


@pytest.mark.parametrize("place", ["at hand", "index", "nowhere"])
def test_torch_is_the_cpu_build_or_nothing(dev, place, tmp_path, monkeypatch):
    version = dev.pinned_torch().removeprefix("torch==")
    publish(tmp_path / "pypi", version)
    publish(tmp_path / place, f"{version}+cpu")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "pypi").as_uri())
    monkeypatch.setenv("PIP_FIND_LINKS", (tmp_path / "at hand" / "torch").as_uri())
    monkeypatch.setattr(dev, "TORCH_INDEX", (tmp_path / "index").as_uri())
    if place == "nowhere":
        with pytest.raises(SystemExit, match="DAM_TORCH_INDEX"):
            dev.install_cpu_torch(tmp_path / "venv/bin/python")
    else:
        dev.install_cpu_torch(tmp_path / "venv/bin/python")
    installed = [path.stem for path in tmp_path.glob("venv/lib/*/site-packages/torch-*")]
    assert installed == ([] if place == "nowhere" else [f"torch-{version}+cpu"])


@pytest.mark.parametrize(("action", "steps"), [("run", ["."]), ("test", ["torch", ".[dev]"])])
def test_only_the_tests_get_torch_and_before_pip_can_choose(
    dev, action, steps, tmp_path, monkeypatch
):
    taken = []
    monkeypatch.setattr(sys, "argv", ["dev.py", action])
    monkeypatch.setattr(dev, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(dev, "install_system_packages", lambda: None)
    monkeypatch.setattr(dev.venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(dev, "install_cpu_torch", lambda _: taken.append("torch"))
    monkeypatch.setattr(dev, "run", lambda *command: taken.append(command[-1]))
    dev.main()
    assert taken[:-1] == steps


def test_the_oldest_python_tries_each_lower_bound_and_neither_gets_torch(dev):
    assert all("==" in library for library in dev.libraries_for("oldest"))
    assert not any("torch" in library for age in dev.PYTHONS for library in dev.libraries_for(age))
