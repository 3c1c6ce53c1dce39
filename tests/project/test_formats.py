"""What each format stored goes on meaning the same."""

import io
import json
import pkgutil
import sqlite3
import sys
from contextlib import closing
from importlib import import_module

import pandas as pd
import pytest
from pypdf import PdfReader

import dam_gui.project
from dam_gui.project import Project, codec, fits, rows
from dam_gui.project.migrations import FORMAT_VERSION
from dam_gui.project.stores import Entries, ModelCaches, Records
from dam_gui.settlement.models.registry import FORECASTERS
from dam_gui.support.messages import catalogue
from tests.project.formats.printing import FOLDER, SAMPLES, STORED, printed


def table(lines):
    return pd.read_csv(io.StringIO("\n".join(lines)))


def require_same(now, name, but=None):
    for command, then in json.loads((FOLDER / f"{name}.json").read_text("utf-8")).items():
        if command == but:
            continue
        expected = table(then["sample"])
        if command == "check":  # whose reasons are worded anew each time
            expected = expected.drop(columns="reason")
        assert now[command]["rows"] == then["rows"], command
        found = table(now[command]["sample"])[expected.columns]
        pd.testing.assert_frame_equal(found, expected, atol=1e-4, obj=command)
        assert command not in STORED or now[command]["sha256"] == then["sha256"], command


def declared_types():
    """By table and kind."""
    for module in pkgutil.iter_modules(dam_gui.project.__path__):
        import_module(f"dam_gui.project.{module.name}")
    import_module("dam_gui.workflows.fill")
    values = [
        v for n, m in sys.modules.items() if n.startswith("dam_gui") for v in vars(m).values()
    ]
    values += map(fits.forecaster_caches, FORECASTERS)
    stores = [v._caches if type(v) is ModelCaches else v for v in values]
    return {
        (getattr(store, "table", "entries"), store.kind): store.type
        for store in stores
        if issubclass(type(store), Records | Entries)
    }


def stored_blobs(path):
    with closing(sqlite3.connect(path)) as db:
        for name in ("records", "entries", "caches"):
            for kind, row, blob in db.execute(f"SELECT kind, id, value FROM {name}"):
                yield (name, kind), rows.bound(row, blob)


def leaves(tree, path=""):
    if isinstance(tree, dict | list):
        for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, tree


def leaves_of(blob):
    return dict(leaves(json.loads(blob[: blob.index(0)])))


def test_there_is_a_sample_of_every_format():
    assert {int(name[0]) for name in SAMPLES} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_project_of_each_format_gives_the_numbers_that_it_gave(name, sample, capsys):
    require_same(printed(sample(name)), name)
    assert " again on " not in capsys.readouterr().err


@pytest.mark.parametrize("name", SAMPLES)
def test_no_stored_kind_field_or_message_is_lost_to_a_renaming(name, sample):
    types = declared_types()
    for kind, blob in stored_blobs(Project.open(sample(name)).path):
        stored = leaves_of(blob)
        assert stored.keys() <= leaves_of(codec.encode(codec.decode(types[kind], blob))).keys()
        for section, key in (code.split(".") for at, code in stored.items() if at[-5:] == "/code"):
            assert key in catalogue()[section]


def test_the_newest_sample_holds_every_kind(sample):
    assert {kind for kind, _ in stored_blobs(sample(FORMAT_VERSION))} == declared_types().keys()


@pytest.mark.parametrize(
    ("report", "words"),
    [
        (["settlement", "--with", "method"], ["IMF1", "P1 Own settings 1 7 0.1.0"]),
        (["compaction"], ["IFA-RF", "Pits left out P16", "0.1.0"]),
        (["compaction", "--lift", "A"], ["Released by 签字 (synthetic)", "second lane", "0.1.0"]),
        (["compaction", "--lift", "D"], ["Out of date"]),
    ],
)
def test_results_of_format_1_still_print_as_signed(report, words, sample, cli, tmp_path):
    pdf = tmp_path / "report.pdf"
    assert cli("report", sample(), report[0], pdf, *report[1:])[0] == 0
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())
    assert [word for word in ("示例", *words) if word not in text] == []


def test_the_logo_of_format_1_is_still_printed(sample, cli, tmp_path):
    assert cli("report", sample(1), "compaction", tmp_path / "a.pdf", "--lift", "A")[0] == 0
    assert len(PdfReader(tmp_path / "a.pdf").pages[0].images) >= 2  # with the map
