"""A spoiled project gives the sound one's answers or a message; a crafted one does no harm."""

import random
import re
import shutil
import sqlite3
import traceback
from contextlib import suppress

import pytest

from dam_gui.project import Project, backups
from dam_gui.support import diagnostics
from dam_gui.support.errors import InputError
from dam_gui.tables.kinds import KINDS
from tests.faults import damage
from tests.project.formats.printing import FOLDER, SAMPLES
from tests.report.composing import composed

_ASSESS = "assess A --min-density 2.15 --cell 1"
_DATA = [f"export {kind}" for kind in KINDS] + ["history", "screen"]
_SETTLEMENT = ["forecast --model all --to 2010-08-01", "forecast --scenario down --to 2010-08-01"]
_SETTLEMENT += ["alarms", "limits", "check", "export instruments", "export events"]
# Assessing comes last, as it changes what the others print.
_COMPACTION = ["lifts", "sign A released --by X", _ASSESS]
_COMMANDS = [*_DATA, *_SETTLEMENT, "lifts", _ASSESS]


@pytest.fixture
def run(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(diagnostics, "log_folder", lambda: tmp_path)
    monkeypatch.setattr("dam_gui.project.backups.is_due", lambda _: False)
    # A model whose answer has changed is trained again, which other tests cover.
    monkeypatch.setattr("dam_gui.workflows.renewal.outdated_points", lambda _: {})

    def run(path, line):
        command, *rest = line.split()
        return cli(command, path, *rest)

    return run


def test_no_flipped_bit_gets_into_a_copy_unnoticed(full, small, tmp_path):
    data, sound, rng = full.path.read_bytes(), damage.content(full.path), random.Random(1)
    telling, copy, caught = damage.telling_places(data), tmp_path / "copy.damproj", 0
    for case in range(60 * damage.ROUNDS):
        place = (rng.randrange(120), rng.randrange(len(data)), *rng.choices(telling, k=2))[case % 4]
        damage.flip(full.path, place, bit := rng.randrange(8))
        if damage.refused(lambda: Project.open(full.path).save_copy(copy)):
            caught += 1
            if case % 4 != 1:  # and whatever the damage, it does not stand in a restore's way
                backups.restore(small.path, shutil.copy(full.path, copy)).unlink()
                copy.unlink()
        else:
            assert damage.content(copy) == sound, (place, bit)
            copy.unlink()
        damage.flip(full.path, place, bit)
    assert caught > 30 * damage.ROUNDS


def test_after_a_flipped_bit_each_command_is_right_or_refuses(full, full_original, run):
    sound = {line: run(full.path, line)[:2] for line in _COMMANDS}
    assert {code for code, _ in sound.values()} == {0}
    data, rng = full_original.path.read_bytes(), random.Random(2)
    telling = damage.telling_places(data)
    for case in range(10 * damage.ROUNDS):
        full.path.write_bytes(data)
        place = rng.choice(telling) if case % 4 else rng.randrange(len(data))
        damage.flip(full.path, place, rng.randrange(8))
        for line in _COMMANDS:
            code, out, err = run(full.path, line)
            assert (code, out) == sound[line] or (
                code == 2 and re.search("damaged|damproj", err)
            ), (place, line, err)


def test_a_cell_changed_or_a_row_deleted_by_another_program_is_refused(full, full_original):
    rng = random.Random(3)
    for case in range(40 * damage.ROUNDS):
        shutil.copy(full_original.path, full.path)
        table, column, row, value, _ = damage.random_cell(full.path, rng)
        other = value[:-1] + b"??" if isinstance(value, bytes) else damage.other_value(value, rng)
        with suppress(sqlite3.IntegrityError):
            if case % 4:
                damage.run_sql(full.path, f"UPDATE {table} SET {column} = ? WHERE {row}", other)
            else:
                damage.run_sql(full.path, f"DELETE FROM {table} WHERE {row}")
        changed = damage.content(full.path) != damage.content(full_original.path)
        changed &= bool(case % 4) or table != "caches"  # which can be made again
        assert damage.refused(lambda: Project.open(full.path)) == changed, (table, column, other)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SAMPLES)
def test_crafted_values_under_right_checksums_end_in_a_result_or_a_refusal(name, run, tmp_path):
    """With NUMBA_BOUNDSCHECK=1 and a new NUMBA_CACHE_DIR, it also checks every compiled index."""
    rng, path, faults = random.Random(damage.SEED), tmp_path / "crafted.damproj", []
    for case in range(15 * damage.ROUNDS):
        shutil.copy(FOLDER / f"{name}.damproj", path)
        table, column, row, value, kind = damage.random_cell(path, rng)
        with suppress(sqlite3.IntegrityError):
            damage.craft(path, table, column, row, damage.other_value(value, rng))
        of_lifts = re.search(
            "table_|compact|assess|lift|density|swept|specif|sieve|weather", table + kind
        )
        lines = (_COMPACTION if of_lifts else _SETTLEMENT) + _DATA * table.endswith(
            ("blocks", "ions")
        )
        for line in lines if run(path, "history")[0] == 0 else ["history"]:
            code, _, err = run(path, line)
            if code not in (0, 2):
                faults.append((case, table, kind, line, err))
        try:
            _compose_reports(Project.open(path), of_lifts)
        except InputError:
            pass
        except Exception:
            faults.append((case, table, kind, "report", traceback.format_exc(-2)))
    assert not faults, "\n".join(map(repr, faults))


def _compose_reports(project, of_lifts):
    if of_lifts:
        composed(project, "lift", lift="A")
        composed(project, "model")
    else:
        composed(project, "monthly")
        composed(project, "yearly")
        composed(project, "settlement")
