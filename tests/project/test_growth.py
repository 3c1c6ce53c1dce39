"""The program can grow without disturbing what older projects hold."""

import subprocess
import sys
import textwrap
from dataclasses import replace
from pathlib import Path
from shutil import copytree, ignore_patterns

import numpy as np
import pytest

import dam_gui
from dam_gui.cli import main
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.project import Project, density_models, fits, lifts
from dam_gui.settlement.models import factors, registry
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.lift_register import latest_lifts, view_lift
from tests.project.formats.printing import printed
from tests.project.test_formats import require_same, table

_FORECASTER = """
    from dataclasses import dataclass
    import numpy as np
    from dam_gui.settlement.models.factors import Part

    @dataclass(frozen=True)
    class Mean:
        value: float

        @classmethod
        def train(cls, name, trainer, progress):
            return cls(float(trainer.data.readings.values.mean()))

        def parts(self, loads, days):
            return {part: np.full(len(days), self.value * (part is Part.CREEP)) for part in Part}
"""
_RUN = """
import sys, pathlib
sys.path[:0] = sys.argv[1:3]
import dam_gui.project
assert dam_gui.project.__file__.startswith(sys.argv[1])
if sys.argv[3] == "same":
    from tests.project.test_formats import printed, require_same
    require_same(printed(pathlib.Path(sys.argv[4])), sys.argv[5])
else:
    from dam_gui.cli import main
    sys.exit(main(sys.argv[3:]))
"""


@pytest.fixture(scope="module")
def later_program(tmp_path_factory):
    """A copy of the source with new fields, renamed classes, renumbered causes and a forecaster."""
    root, source = tmp_path_factory.mktemp("later"), Path(dam_gui.__file__).parent
    copytree(source, root / "dam_gui", ignore=ignore_patterns("*.pyc"))
    for name, folder in (("resources", "resources"), ("manual", "docs")):
        copytree(source.parent / folder, root / "dam_gui" / name)
    edits = {
        "    pit_floor: float = 98\n": "    pit_floor: float = 98\n    defect: float = 10\n",
        "    unrecorded_vibrate: bool = False\n": "    unrecorded_vibrate: bool = False\n"
        "    roller: str | None = None\n",
        "    most_trees: Annotated": "    least_leaf: int = 1\n    most_trees: Annotated",
        "    fillings: Floats\n": "    fillings: Floats\n    topped_out: float | None = None\n",
        "Specification": "ZoneRules",
        "StateSpace": "DriftingRegression",
        "UNCERTAIN = 60\n    NONE = 61": "UNCERTAIN = 70\n    NONE = 71",
        '    "stepwise": Forecaster(': '    "flat": Forecaster("mean:Mean", 1, 1, compared=True),\n'
        '    "stepwise": Forecaster(',
    }
    unmade = set(edits)
    for file in (root / "dam_gui").rglob("*.py"):
        text = before = file.read_text("utf-8")
        for old, new in edits.items():
            if old in text and "migrations" not in file.parts:
                text = text.replace(old, new)
                unmade.discard(old)
        if text != before:
            file.write_text(text, "utf-8")
    assert not unmade
    (root / "dam_gui/settlement/models/mean.py").write_text(textwrap.dedent(_FORECASTER))

    def run(*arguments):
        command = [sys.executable, "-c", _RUN, root, source.parent, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=root)

    return run


@pytest.mark.parametrize("name", ["1-signed", "2"])
def test_new_fields_names_and_forecasters_leave_results_standing(later_program, sample, name):
    done = later_program("same", sample(name), name)
    assert done.returncode == 0 and " again on " not in done.stderr, done.stderr


def test_a_new_forecaster_is_one_file_and_one_entry(later_program, sample):
    asked = "forecast", (path := sample()), "--point", "short", "--model", "flat"
    assert "added after this point was trained" in later_program(*asked).stderr
    assert "short,flat," in later_program("fit", path, "--point", "short").stdout
    readings = table(later_program("export", path, "readings").stdout.splitlines())
    mean = readings[readings["point"] == "short"]["value"].mean()
    assert np.allclose(table(later_program(*asked).stdout.splitlines())["predicted"], mean)


def test_a_changed_limit_still_puts_a_lift_out_of_date(sample):
    """But not a released one, which keeps the limits that it was signed to."""
    project = Project.open(sample())
    rule = view_lift(project, "A").specification
    for limits, stale in (
        (replace(rule, max_speed=3), [True, True, False, False]),
        (rule, [True, *[False] * 3]),
    ):
        choose(project, "core", limits)
        assert [lift.out_of_date for lift in latest_lifts(project)] == stale
    with project.read() as db:
        assert lifts.SPECIFICATIONS.get(db, "core") == rule != Specification()


@pytest.mark.parametrize("upgraded_before", [False, True])
@pytest.mark.parametrize("read_only", [False, True])
def test_a_model_of_an_earlier_algorithm_is_trained_again_alike(
    sample, cli, monkeypatch, upgraded_before, read_only
):
    asked = "forecast", (path := sample()), "--point", "P1"
    before = table(cli(*asked)[1].splitlines())
    path = path if upgraded_before else sample()
    stored = path.read_bytes()
    newer = replace(registry.FORECASTERS["stepwise"], algorithm=2)
    monkeypatch.setitem(registry.FORECASTERS, "stepwise", newer)
    if read_only:
        monkeypatch.setattr("os.access", lambda file, _: file != path)
    code, out, said = cli(*asked)
    assert code == 0 and "P1: This model was trained again" in said
    after = table(out.splitlines())
    assert list(after["date"]) == list(before["date"])
    assert np.allclose(after["predicted"], before["predicted"], atol=0.1)
    assert (path.read_bytes() == stored) == read_only
    if not read_only:
        assert " again on " not in cli(*asked)[2]
        with Project.open(path).read() as db:
            origin = fits.ORIGINS.get(db, "P1")
        assert (origin.seed, origin.settings.epochs, origin.algorithms["stepwise"]) == (7, 6, 2)


def test_a_retuned_constant_is_noticed_though_nobody_raised_a_number(sample, monkeypatch):
    from dam_gui.workflows.checking import check_points
    from dam_gui.workflows.renewal import outdated_points

    project = Project.open(sample())
    assert not outdated_points(project)
    monkeypatch.setattr(factors, "_HEAD_START", 30)
    assert list(outdated_points(project)) == ["P1", "short"]
    monkeypatch.setattr(factors, "YEAR", 365)
    reviewed = check_points(project).points[0].reviewed
    assert not reviewed.judged and "must be trained again" in str(reviewed.reasons[-1][-1])


def test_a_density_model_of_an_earlier_algorithm_is_calibrated_again(sample, monkeypatch, capsys):
    path = Project.open(sample()).path
    monkeypatch.setattr(density_models, "ALGORITHM", 2)
    renewed = printed(path)
    assert capsys.readouterr().err.count("core: This model was calibrated again") == 1
    # The forest's search is no longer that of format 1, so its numbers are those of a new model.
    with Project.open(path).read() as db:
        seed = density_models.ORIGINS.get(db, "core").settings.seed
    assert main(["calibrate", str(path), "--seed", str(seed)]) == 0
    predict = "predict INPUTS --model all"
    assert renewed[predict] == printed(path)[predict]
    require_same(renewed, "1-signed", but=predict)
