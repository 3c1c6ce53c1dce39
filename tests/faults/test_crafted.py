"""Files made by someone who knows the format, so with every checksum right."""

import sqlite3
from dataclasses import replace

import numpy as np
import pytest

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.density.training import Trained
from dam_gui.project import Project, compaction
from dam_gui.project.checksums import with_checksum
from dam_gui.project.codec import decode
from dam_gui.settlement.monitoring.monitor import Monitor
from dam_gui.support.arrays import Floats
from dam_gui.support.errors import DamagedError
from dam_gui.support.language import Phrase
from dam_gui.workflows.checking import check_points
from tests.faults.damage import blob_of, recode, run_sql, values

_FOR_EVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


def with_part(whole, path, part):
    name, _, rest = path.partition(".")
    old = getattr(whole, name)
    return replace(whole, **{name: with_part(old, rest, part) if rest else part(old)})


@pytest.mark.parametrize(
    "script",
    [
        f"DROP VIEW live; CREATE VIEW live(action) AS {_FOR_EVER}",
        f"DROP TABLE seal; CREATE VIEW seal(digest) AS {_FOR_EVER}",
        "CREATE TRIGGER t AFTER INSERT ON actions BEGIN DELETE FROM series_blocks; END",
        "DROP TABLE plane; CREATE VIRTUAL TABLE plane USING fts5(latitude, longitude)",
        "ALTER TABLE limits ADD COLUMN large AS (zeroblob(999999999))",
        "CREATE INDEX i ON actions (printf('%.999c', verb))",
    ],
)
def test_a_foreign_schema_is_refused_before_any_of_it_runs(small, add_reading, script):
    try:
        run_sql(small.path, script)
    except sqlite3.OperationalError as error:
        pytest.skip(str(error))
    before = small.path.read_bytes()
    for opening in (Project.open, Project.salvage):
        with pytest.raises(DamagedError):
            opening(small.path)
    with pytest.raises(DamagedError):
        add_reading(small)
    assert small.path.read_bytes() == before


@pytest.mark.parametrize(
    ("dtype", "shape"),
    [
        ("|O", [1]),
        ("V8", [1]),
        ("<f8", [10**12]),
        ("<f8", [10**12, 0]),
        ("<U0", [10**12]),
        ("<f8", [-1]),
        ("<f8", ["x", 10**12]),
        ("<f8", [float("inf")]),
    ],
)
def test_an_array_holds_no_objects_and_no_more_than_its_blob(dtype, shape):
    assert decode(Floats, blob_of({"dtype": "<f8", "shape": [1]}, bytes(8))).tolist() == [0]
    with pytest.raises(DamagedError):
        decode(Floats, blob_of({"dtype": dtype, "shape": shape}, bytes(8)))


@pytest.mark.parametrize(
    "blob",
    [
        blob_of({"class": "Popen", "fields": {"args": "calc"}}),
        blob_of({"class": "Phrase", "fields": {"text": ["no", "text"]}}),
        with_checksum((10**6).to_bytes(8, "little"), b"[" * 10**6),
        with_checksum(b"cos\nsystem\n(S'calc'\ntR."),
        "no blob",
    ],
    ids=range(5),
)
def test_only_the_expected_class_is_built(blob):
    with pytest.raises(DamagedError):
        decode(Phrase, blob)


@pytest.mark.parametrize(
    "text", ["{n:9999999999}", "{n:.999999999f}", "{n:{n}}", "{n", "{n!z}", "{s:g}", "{n:c}"]
)
def test_a_stored_sentence_stays_short_and_never_fails(text):
    assert str(Phrase(text, {"n": 10**10, "s": "x"})) == text


@pytest.mark.parametrize("stamps", [bytes(16), bytes(5), (2**62).to_bytes(8, "little")])
def test_readings_need_one_possible_date_each(small, stamps):
    run_sql(small.path, "UPDATE series_blocks SET stamps = ?", with_checksum(stamps), reseal=True)
    with pytest.raises(DamagedError):
        values(small)


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("left", lambda left: left + 10**6),
        ("left", np.zeros_like),
        ("feature", lambda feature: np.where(feature < 0, feature, 99)),
        ("roots", lambda roots: np.array([0, 2**63 - 1, -2, roots[-1]])),
        ("value", lambda value: value[:9]),
    ],
)
def test_a_forest_whose_walks_would_stray_is_refused(full, name, part):
    path = f"models.mix.forest.{name}"
    recode(full.path, "compaction_models", "trained", Trained, lambda t: with_part(t, path, part))
    with pytest.raises(DamagedError), full.read() as db:
        compaction.load_trained(db, "")


def test_a_map_too_large_to_draw_is_refused(full):
    def widen(result):
        return with_part(result, "cells.grid.rows", lambda _: 10**9)

    recode(full.path, "assessments", "result", Assessment, widen)
    with pytest.raises(DamagedError), full.read() as db:
        compaction.load_assessment(db, "A")


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("end.means", lambda means: means[:, :1]),
        ("end.covariance", lambda covariance: covariance[:1]),
        ("root", lambda root: root.repeat(9, axis=0)),
    ],
)
def test_a_filter_state_of_the_wrong_shape_reaches_no_compiled_loop(full, name, part):
    path = f"model.likeliest.{name}"
    recode(full.path, "settlement_models", "monitor", Monitor, lambda m: with_part(m, path, part))
    with pytest.raises(ValueError, match="cannot reshape"):
        check_points(full)
