import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dam_gui.project import Project, backups, mappings
from dam_gui.project.migrations import FORMAT_VERSION, format_of, results_1
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.locks import Lock
from dam_gui.workflows.restoring import describe_backups
from tests.faults.damage import content, run_sql
from tests.project.formats.printing import printed
from tests.project.test_formats import require_same

# Ends the process without a word at the given statement of the upgrade, as a kill would.
_KILLED = """
import os, pathlib, sqlite3, sys
from dam_gui.project import Project
left, connect = int(sys.argv[2]), sqlite3.connect
def count(statement):
    global left
    left -= statement.startswith(("REPLACE", "ALTER", "DROP", "COMMIT", "PRAGMA user_version ="))
    if left == 0 or (left < 0 and statement == "COMMIT"):
        os._exit(9)
def watched(*arguments, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")
    db.set_trace_callback(count)
    return db
sqlite3.connect = watched
Project.open(pathlib.Path(sys.argv[1]))
"""


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return format_of(db)


def test_the_upgrade_is_told_once_and_follows_a_backup_of_the_file_as_it_was(sample, cli):
    before = content(path := sample())
    said = [cli("history", path)[2] for _ in range(2)]
    oldest = backups.list_backups(path)[-1].path
    assert "upgraded" in said[0] and str(oldest) in said[0] and not said[1]
    assert all(each.usable for each in describe_backups(path))
    assert (version(path), version(oldest), content(oldest)) == (FORMAT_VERSION, 1, before)
    assert cli("restore", path, len(backups.list_backups(path)))[0] == 0
    assert content(path) == before


def test_backups_of_format_1_follow_a_project_moved_before_its_upgrade(sample, tmp_path):
    made = backups.make_backup(Project(sample()))
    made.with_name("place.txt").unlink()
    moved = Project.open(sample().rename(tmp_path / "moved.damproj"))
    assert made in [backup.path for backup in backups.list_backups(moved.path)]
    other = Project.open(sample(1).rename(tmp_path / "other.damproj"))
    assert made not in [backup.path for backup in backups.list_backups(other.path)]


def test_how_files_were_read_is_remembered(sample):
    with Project.open(sample()).read() as db:
        (mapping,) = mappings.remembered(db, "readings")
    assert (mapping.file, mapping.options.sense) == ("up.csv", "up")


def test_the_file_does_not_double(sample):
    size = (path := sample()).stat().st_size
    assert Project.open(path).path.stat().st_size < 1.25 * size


@pytest.mark.parametrize("statement", [1, 12, 40, 75, 100, -1])
def test_a_kill_during_the_upgrade_loses_nothing(sample, statement):
    before = content(path := sample())
    assert subprocess.call([sys.executable, "-c", _KILLED, path, str(statement)]) == 9
    assert (version(path), content(path)) == (1, before)
    require_same(printed(path), "1-signed")


def test_a_step_that_fails_changes_nothing(sample, monkeypatch):
    before = content(path := sample())
    monkeypatch.setattr(results_1, "MOVES", (*results_1.MOVES, lambda _: sys.exit()))
    with pytest.raises(SystemExit):
        Project.open(path)
    assert (version(path), content(path)) == (1, before)


def test_there_is_no_upgrade_without_a_backup(sample, monkeypatch):
    before = (path := sample()).read_bytes()
    monkeypatch.setenv("DAM_BACKUPS", str(path))
    with pytest.raises(InputError, match="only after a backup"):
        Project.open(path)
    assert path.read_bytes() == before


def test_of_two_commands_at_once_one_upgrades(sample):
    with ThreadPoolExecutor(2) as threads:
        opened = list(threads.map(Project.open, [sample()] * 2))
    assert sorted((p.read_only, not p.notice) for p in opened) == [(0, 0), (0, 1)]


def test_a_read_only_file_opens_and_is_left_alone(sample, monkeypatch, cli, tmp_path):
    before = (path := sample()).read_bytes()
    monkeypatch.setattr(os, "access", lambda file, _: file != path)  # as root may write anything
    monkeypatch.setattr("tests.project.formats.printing.COMMANDS", ["lifts", "check"])
    assert [table["rows"] for table in printed(path).values()] == [4, 10]
    assert "read-only" in cli("undo", path)[2]
    Project.open(path).save_copy(tmp_path / "copy.damproj")
    assert path.read_bytes() == before and not backups.folder_of(path).exists()
    monkeypatch.undo()
    require_same(printed(tmp_path / "copy.damproj"), "1-signed")


def test_a_file_is_not_upgraded_under_a_window_that_has_it_open(sample):
    with closing(Lock(path := sample())):
        assert Project.open(path).read_only and version(path) == 1


def test_damage_is_not_carried_into_the_new_format_but_can_be_salvaged(sample, cli):
    sound = cli("export", sample(), "readings")[1]
    run_sql(path := sample(), "UPDATE limits SET rate = 60; UPDATE assessments SET result = x'00'")
    before = path.read_bytes()
    with pytest.raises(DamagedError):
        Project.open(path)
    assert cli("export", path, "readings", "--salvage")[:2] == (0, sound)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["1-signed", "2"])
def test_a_project_that_another_program_has_analysed_and_indexed_opens(sample, name):
    run_sql(
        path := sample(name),
        """CREATE INDEX mine ON actions (subject); CREATE INDEX lower ON actions (lower(verb));
        CREATE INDEX failing ON actions (abs(count * 0 - (1 << 62) - (1 << 62))) WHERE id > 50;
        CREATE UNIQUE INDEX one ON series_blocks (action, name, added);
        CREATE TABLE notes (text); CREATE VIEW imports AS SELECT * FROM actions;
        CREATE TABLE IF NOT EXISTS records (mine);
        CREATE INDEX IF NOT EXISTS entries_by_name ON notes (text); ANALYZE; VACUUM""",
    )
    require_same(printed(path), name)
    backups.back_up(Project.open(path))
    assert backups.list_backups(path)[0].stamp == Project.open(path).state().stamp
