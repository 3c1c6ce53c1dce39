import sysconfig
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")


@pytest.mark.parametrize("system", ["windows", "linux"])
def test_the_pins_satisfy_every_dependency(system):
    files = (ROOT / "packaging" / "pins" / f"{name}.txt" for name in ("shipped", system))
    lines = [line for file in files for line in file.read_text().splitlines() if "==" in line]
    pins = {canonicalize_name(line.split("==")[0]): line.split("==")[1] for line in lines}
    for wanted in map(Requirement, PROJECT["project"]["dependencies"]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_wheel_lists_every_package():
    found = {".".join(f.parent.relative_to(ROOT).parts) for f in ROOT.glob("dam_gui/**/*.py")}
    assert found <= set(PROJECT["tool"]["setuptools"]["packages"])


def test_freezing_finds_imports_inside_functions_and_tells_modules_from_names(tmp_path):
    (package := tmp_path / "dam_gui").mkdir()
    (package / "a.py").write_text(
        "import torch, dam_gui.b\nfrom pandas import DataFrame\ndef f():\n from scipy import fft\n"
    )
    libraries = Path(sysconfig.get_path("purelib"))
    found = import_module("freezing").imported_modules(package, libraries)
    assert found == {"pandas", "scipy", "scipy.fft"}


def test_the_uninstaller_names_each_file_before_its_folder(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "a$.dll").touch()
    lines = import_module("build").removal_script(tmp_path).splitlines()
    assert lines == [r'Delete "$INSTDIR\lib\a$$.dll"', r'RMDir "$INSTDIR\lib"']


def test_a_step_is_made_again_only_when_its_input_changes_or_it_failed(tmp_path):
    cached, made = import_module("steps").cached, []

    def make(folder):
        folder.mkdir()
        made.append(folder)
        if len(made) == 1:
            raise OSError

    with pytest.raises(OSError):
        cached(tmp_path / "step", make, "a")
    for pin in "aab":
        cached(tmp_path / "step", make, pin)
    assert len(made) == 3
