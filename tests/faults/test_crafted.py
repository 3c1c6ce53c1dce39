"""Files made by someone who knows the format, so with every checksum right."""

import sqlite3

import numpy as np
import pytest

from dam_gui.project import Project, backups, density_models, lifts
from dam_gui.project.codec import decode, with_checksum
from dam_gui.support.arrays import Floats
from dam_gui.support.errors import DamagedError
from dam_gui.support.messages import Message
from dam_gui.workflows.checking import check_points
from tests.faults.damage import blob_of, craft, recode, run_sql, values

_FOR_EVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@pytest.mark.parametrize(
    "script",
    [
        f"DROP TABLE records; CREATE VIEW records(kind) AS {_FOR_EVER}",
        "CREATE TRIGGER t AFTER INSERT ON ACTIONS BEGIN DELETE FROM series_blocks; END",
        "DROP TABLE caches; CREATE VIRTUAL TABLE caches USING fts5(kind, name, value)",
        "ALTER TABLE entries ADD COLUMN large AS (zeroblob(999999999))",
        "ALTER TABLE actions DROP COLUMN undone",
    ],
)
def test_a_foreign_schema_is_refused_before_any_of_it_runs(small, add_reading, script):
    try:
        run_sql(small.path, script)
    except sqlite3.OperationalError as error:
        pytest.skip(str(error))
    before = small.path.read_bytes()
    for salvage in (False, True):
        with pytest.raises(DamagedError):
            Project.open(small.path, salvage=salvage)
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
    assert decode(Floats, blob_of({"dtype": "<f8", "shape": [1], "at": 0}, bytes(8))).tolist() == [
        0
    ]
    with pytest.raises(DamagedError):
        decode(Floats, blob_of({"dtype": dtype, "shape": shape, "at": 0}, bytes(8)))


@pytest.mark.parametrize(
    "blob",
    [
        blob_of({"class": "Popen", "fields": {"args": "calc"}}),
        blob_of({"code": ["no", "text"]}),
        with_checksum(b"[" * 10**6, b"\0"),
        with_checksum(b"cos\nsystem\n(S'calc'\ntR."),
        "no blob",
    ],
    ids=range(5),
)
def test_only_the_expected_class_is_built(blob):
    with pytest.raises(DamagedError):
        decode(Message, blob)


@pytest.mark.parametrize("code", ["{n:9999999999}", "{n.__class__}", "limit.value", "limit.gone"])
def test_a_stored_message_is_never_a_template_and_never_fails(code):
    assert str(Message(code, {"n": 1, "size": "x"})) == f"{code} {{'n': 1, 'size': 'x'}}"


def test_a_sound_value_copied_from_another_row_is_refused(small, add_reading):
    add_reading(small, 2)
    run_sql(
        small.path, "UPDATE series_blocks SET numbers = (SELECT max(numbers) FROM series_blocks)"
    )
    for use in (values, backups.back_up):
        with pytest.raises(DamagedError):
            use(small)


@pytest.mark.parametrize("stamps", [bytes(16), bytes(5), (2**62).to_bytes(8, "little")])
def test_readings_need_one_possible_date_each(small, stamps):
    craft(small.path, "series_blocks", "stamps", "id = 1", with_checksum(stamps))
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
    recode(full.path, "caches", "density model", f"0.1.models.mix.forest.{name}", part)
    with pytest.raises(DamagedError), full.read() as db:
        density_models.load_model(db, "")


def test_a_map_too_large_to_draw_is_refused(full):
    recode(full.path, "records", "assessment", "0.cells.grid.rows", lambda _: 10**9)
    with pytest.raises(DamagedError), full.read() as db:
        lifts.load_assessment(db, "A")


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("end.means", lambda means: means[:, :1]),
        ("end.covariance", lambda covariance: covariance[:1]),
        ("root", lambda root: root.repeat(9, axis=0)),
    ],
)
def test_a_filter_state_of_the_wrong_shape_reaches_no_compiled_loop(full, name, part):
    recode(full.path, "caches", "monitor", f"0.model.likeliest.{name}", part)
    with pytest.raises(DamagedError):
        check_points(full)
