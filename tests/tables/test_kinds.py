"""What holds for every kind in the registry, and for one that is added to it."""

import io
import subprocess
import sys

import pandas as pd
import pytest

from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import WHEN
from dam_gui.tables.layout.roles import needed, role
from dam_gui.workflows.import_trials import likely_kind

ROWS = 6
TABLES = [kind for kind in KINDS.values() if not kind.register]
SEEPAGE = Kind(
    "seepage",
    "Seepage",
    {"date": needed(WHEN), "flow": needed(role("Flow", "number", "flow|渗流量"))},
    clock="date",
    dated=True,
)
CORES = Kind(
    "cores",
    "Cores",
    {
        "core": needed(role("Core", "text", "core")),
        "depth": needed(role("Depth", "m", "depth")),
    },
    identity=("core",),
)


def clean_table(kind):
    """A column for each role, but those that stand for another or that qualify it."""

    def cells(name, measure):
        if measure == "time":
            return [f"2021-03-{14 + n}" for n in range(ROWS)]
        if measure == "text":
            shared = name in ("lift", kind.name_role)
            return [f"{name[0].upper()}{0 if shared else n}" for n in range(ROWS)]
        return [n % 2 if measure == "flag" else 1.25 + n / 4 for n in range(ROWS)]

    names = [name for name, role in kind.roles.items() if role.stored]
    return pd.DataFrame({name: cells(name, kind.roles[name].measure) for name in names})


@pytest.fixture(
    params=[
        *TABLES,
        SEEPAGE,
        CORES,
    ],
    ids=lambda kind: kind.name,
)
def kind(request, monkeypatch):
    """Each registered kind, and two that are added by one entry."""
    monkeypatch.setitem(KINDS, request.param.name, request.param)
    return request.param


@pytest.fixture
def load(cli, kind, tmp_path):
    """Imports a table, or text, and returns the exit code, the messages and the export."""

    def run(table, project="site"):
        path, project = tmp_path / "table.csv", tmp_path / f"{project}.damproj"
        path.write_text(table if isinstance(table, str) else table.to_csv(index=False), "utf-8")
        code, _, said = cli("import", project, kind.name, path)
        return code, said, cli("export", project, kind.name)[1]

    return run


def test_a_kind_is_recognised_imported_exported_and_imported_again(kind, load):
    table = clean_table(kind)
    # Nothing in a table of fill by point tells it from one of readings.
    likely = likely_kind(Source.pasted(table.to_csv(index=False)), None)
    assert likely == ("readings" if kind.name == "fill" else kind.name)
    code, said, exported = load(table)
    assert code == 0 and "Left out" not in said
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(exported)), table)
    assert load(exported, "other")[2] == exported

    _, said, again = load(exported)
    assert ": 0 new" in said and " 0 changed" in said and again == exported

    measured = [name for name in table.select_dtypes(float) if name not in kind.identity]
    table.loc[0, measured[0]] += 0.125
    _, said, corrected = load(table)
    assert ": 0 new" in said and " 1 changed" in said
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(corrected)), table)


@pytest.mark.parametrize("kind", TABLES, ids=lambda kind: kind.name)
def test_a_table_with_no_numbers_is_refused_with_a_remedy(kind, load):
    table = clean_table(kind).select_dtypes(exclude="number").assign(remark="x", observer="y")
    code, said, _ = load(table)
    assert code == 2 and "--map COLUMN=" in said


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_agrees_with_itself(name):
    kind = KINDS[name]
    named = {kind.clock, kind.name_role, kind.value_role, kind.named_by, *kind.identity}
    assert kind.name == name and named - {""} <= set(kind.roles)
    assert kind.clock in ("", kind.time_role)
    assert kind.clock if kind.dated else kind.identity
    assert "lift" in kind.identity or not kind.by_lift
    assert kind.by_lift or not kind.replaced_whole


def test_the_registry_loads_no_numerics():
    code = "import sys, dam_gui.tables.kinds; sys.exit(bool({'numpy', 'pandas'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
