import re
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
        "import dam_gui.b\nfrom pandas import DataFrame\ndef f():\n from scipy import fft\n"
    )
    libraries = Path(import_module("scipy").__file__).parents[1]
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


@pytest.mark.parametrize(("system", "own"), [("windows", []), ("linux", ["ICU 73, in PySide6"])])
def test_the_notices_cover_what_the_wheels_bundle(system, own, tmp_path):
    (tmp_path / "frozen.json").write_text('{"binaries": []}')
    tools = import_module("toolchain").Toolchain(tmp_path / system, tmp_path, print, "")
    text = import_module("notices").all_notices(tools, tmp_path, tmp_path)
    fonts = ["Libertinus Project Authors", "GUST Font License", "Bitstream, Inc.", "PDFium Authors"]
    qt = ["GNU LESSER GENERAL PUBLIC", "HarfBuzz", "Independent JPEG Group", "Unicode, Inc."]
    assert [words for words in (*own, *fonts, *qt) if words not in text] == []


def test_a_new_pin_means_looking_into_its_wheel_again():
    pins = "".join(file.read_text() for file in ROOT.glob("packaging/pins/*.txt")).splitlines()
    for file in ROOT.glob("packaging/licences/**/*.txt"):
        wheel = re.match(r".* in (\S+) (\S+):", file.read_text("utf-8"))
        assert "==".join(wheel.groups()) in pins, file.name
