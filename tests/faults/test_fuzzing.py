"""A spoiled project gives the sound one's answers or a message; a crafted one does no harm."""

import random
import re
import shutil
import sqlite3
from contextlib import suppress

import pytest

from dam_gui.project import Project, backups
from dam_gui.support import diagnostics
from tests.faults import damage

_ASSESS = "assess A --min-density 2.15 --cell 1"
_BY_TABLE = {
    "series_blocks": ["export readings", "export environment", "export weather", "check"],
    "table_blocks": ["export pits", "export sieves", "export boundary", "export roller", _ASSESS],
    "assessments": ["lifts", _ASSESS],
    "settlement_models": ["forecast --model all --to 2010-08-01", "check"],
    "scenarios": ["forecast --scenario down --to 2010-08-01"],
    "alarms": ["alarms", "check"],
    "limits": ["limits", "check"],
    "actions": ["history", "export readings"],
    "instruments": ["export instruments", "check"],
    "events": ["export events", "check"],
    "decisions": ["export readings", "screen"],
}
# Assessing comes last, as it changes what the others print.
_COMMANDS = [*sorted({line for lines in _BY_TABLE.values() for line in lines} - {_ASSESS}), _ASSESS]


@pytest.fixture
def run(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(diagnostics, "log_folder", lambda: tmp_path)
    monkeypatch.setattr("dam_gui.project.backups.is_due", lambda _: False)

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


def test_any_change_by_another_program_is_refused(full, full_original):
    rng = random.Random(3)
    for case in range(40 * damage.ROUNDS):
        shutil.copy(full_original.path, full.path)
        table, column, row, value = damage.random_cell(full.path, rng)
        other = value[:-1] + b"??" if isinstance(value, bytes) else damage.other_value(value, rng)
        with suppress(sqlite3.IntegrityError):
            if case % 4:
                damage.run_sql(full.path, f"UPDATE {table} SET {column} = ? WHERE {row}", other)
            else:
                damage.run_sql(full.path, f"DELETE FROM {table} WHERE {row}")
        changed = damage.content(full.path) != damage.content(full_original.path)
        assert damage.refused(lambda: Project.open(full.path)) == changed, (table, column, other)


@pytest.mark.filterwarnings("ignore")
def test_crafted_values_under_right_checksums_end_in_a_result_or_a_message(
    full, full_original, run
):
    """With NUMBA_BOUNDSCHECK=1 and a new NUMBA_CACHE_DIR, it also checks every compiled index."""
    rng = random.Random(4)
    for case in range(30 * damage.ROUNDS):
        shutil.copy(full_original.path, full.path)
        table, column, row, value = damage.random_cell(full.path, rng)
        with suppress(sqlite3.IntegrityError):
            change = f"UPDATE {table} SET {column} = ? WHERE {row}"
            damage.run_sql(full.path, change, damage.other_value(value, rng), reseal=True)
        for line in _BY_TABLE.get(table, _BY_TABLE["assessments"]):
            code, _, err = run(full.path, line)
            assert "Traceback" not in err and (code == 0 or err), (case, line)
            assert "IndexError: index is out of bounds" not in err, (case, line)
