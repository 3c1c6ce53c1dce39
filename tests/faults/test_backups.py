import csv
import errno
import os
import shutil
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from dam_gui.project import Project, backups
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.locks import Lock
from tests.faults.damage import content, flip, run_sql, values


def held(project):
    return [values(backup) for backup in backups.list_backups(project.path)]


def pretend(project, times, size=1):
    """Backups in name and size only."""
    identity = project.state().identity
    (folder := backups.folder_of(project.path)).mkdir(exist_ok=True)
    for time in times:
        with (folder / f"{time:%Y-%m-%d %H%M%S.%f} 0 {identity}.damproj").open("wb") as file:
            file.truncate(size)


def left(project):
    backups.rotate(project.path)
    return [f"{backup.time:%m-%d %H:%M}" for backup in backups.list_backups(project.path)]


def test_a_backup_is_made_only_of_a_change(project, add_reading):
    backups.back_up(project)
    for value in (1, 2):
        add_reading(project, value)
        backups.back_up(project)
        with project.write():
            pass
        backups.back_up(project)
    assert held(project) == [[1, 2], [1]]


def test_backups_thin_out_with_age(project):
    last = datetime(2026, 6, 10, 12, 50)
    pretend(project, [last - timedelta(minutes=10 * k) for k in range(30)])
    pretend(project, [last - timedelta(days=k) for k in range(1, 120)])
    (foreign := backups.folder_of(project.path) / "mine.damproj").touch()
    assert left(project) == [
        *(f"06-10 {time}" for time in ("12:50", "12:40", "12:30", "11:50", "10:50")),
        *(f"{day} 12:50" for day in ("06-09", "06-08", "06-07", "06-06", "05-31", "04-30")),
    ]
    assert foreign.exists()


def test_large_backups_are_few_and_far_between(project, monkeypatch):
    monkeypatch.setattr(backups, "_MOST_BYTES", 10)
    pretend(project, [datetime(2026, 6, day) for day in (1, 2, 3, 4)], size=6)
    assert left(project) == ["06-04 00:00", "06-01 00:00"] and backups.is_due(project)
    pretend(project, [datetime.now() - timedelta(minutes=2)], size=30_000_000)
    assert not backups.is_due(project)


def test_a_clock_set_back_does_not_hide_the_newest_backup(small):
    pretend(small, [datetime(2999, 1, day) for day in range(1, 9)])
    backups.back_up(small)
    backups.rotate(small.path)
    assert values(backups.list_backups(small.path)[0]) == [1]


def test_a_damaged_project_displaces_no_backup(small, add_reading, cli, tmp_path):
    backups.back_up(small)
    add_reading(small, 2.0078125)
    flip(small.path, small.path.read_bytes().index(bytes.fromhex("0000000000100040")))
    for day in range(1, 6):
        (tmp_path / "more.csv").write_text(f"date,Q\n2024-01-0{day},1\n")
        code, _, message = cli("import", small.path, "readings", tmp_path / "more.csv")
        assert code == 0 and "No backup could be made" in message and "damaged" in message
    assert held(small) == [[1]] and len(list(backups.folder_of(small.path).glob("*.dam*"))) == 1


def test_commands_back_up_list_and_restore_keeping_the_replaced_file(project, cli, tmp_path):
    assert "no backup" in cli("restore", project.path)[2]
    for day in (1, 2):
        (tmp_path / f"{day}.csv").write_text(f"date,P\n2024-01-0{day},{day}\n")
        cli("import", project.path, "readings", tmp_path / f"{day}.csv")
        cli("export", project.path, "readings")
    listed = list(csv.DictReader(cli("restore", project.path)[1].splitlines()))
    assert [row["backup"] for row in listed] == ["1", "2"] and "1.csv" in listed[1]["latest_change"]
    assert [cli("restore", project.path, number)[0] for number in (0, 3)] == [2, 2]

    assert cli("restore", project.path, 2, "--to", tmp_path / "old.damproj")[0] == 0
    assert values(Project(tmp_path / "old.damproj")) == [1] and values(project) == [1, 2]
    message = cli("restore", project.path, 2)[2]
    (kept,) = tmp_path.glob("site (replaced *).damproj")
    assert str(kept) in message and values(Project(kept)) == [1, 2] and values(project) == [1]


def test_backups_outlive_the_projects_folder(tmp_path, add_reading, cli):
    (folder := tmp_path / "stick").mkdir()
    add_reading(project := Project.create(folder / "site.damproj"))
    backups.back_up(project)
    shutil.rmtree(folder)
    assert cli("restore", project.path, 1)[0] == 0 and values(project) == [1]


def test_backups_follow_a_project_that_is_moved_but_not_its_copy(small, add_reading, tmp_path):
    backups.back_up(small)
    copy = Project.open(shutil.copy(small.path, tmp_path / "copy.damproj"))
    backups.back_up(copy)
    assert held(copy) == held(small) == [[1]]
    moved = Project.open(small.path.rename(tmp_path / "renamed.damproj"))
    assert held(moved) == [[1]]
    add_reading(moved, 2)
    backups.back_up(moved)
    backups.rotate(moved.path)
    assert held(moved) == [[1, 2], [1]] and [1, 2] not in held(copy)


def test_a_copy_never_thins_out_the_backups_of_an_original_that_is_away(
    small, add_reading, tmp_path
):
    copy = Project.open(shutil.copy(small.path, tmp_path / "copy.damproj"))
    add_reading(small, 2)
    backups.back_up(small)
    small.path.unlink()
    for value in range(5, 10):
        add_reading(copy, value)
        backups.back_up(copy)
        backups.rotate(copy.path)
    assert held(small) == [[1, 2]]


def test_a_new_project_at_the_old_place_does_not_take_them(small, add_reading, tmp_path):
    backups.back_up(small)
    moved = Project.open(small.path.rename(tmp_path / "renamed.damproj"))
    other = Project.create(small.path)
    for value in range(5, 10):
        add_reading(other, value)
        backups.back_up(other)
        backups.rotate(other.path)
    backups.back_up(moved)
    assert held(moved) == [[1], [1]]


def test_a_file_that_comes_back_ruined_on_another_drive_finds_them(add_reading, tmp_path, cli):
    (tmp_path / "E").mkdir()
    add_reading(project := Project.create(tmp_path / "E" / "on a stick.damproj"))
    backups.back_up(project)
    path = (tmp_path / "E").rename(tmp_path / "F") / project.path.name
    path.write_bytes(bytes(5000))
    assert cli("restore", path, 1)[0] == 0 and values(Project(path)) == [1]


@pytest.mark.parametrize(("days", "kept"), [(80, 3), (100, 1), (800, 0)])
def test_the_backups_of_a_project_that_is_gone_are_cleared_in_time(small, tmp_path, days, kept):
    idle, gone = (Project.create(tmp_path / f"{name}.damproj") for name in ("idle", "gone"))
    for project in (idle, gone):
        backups.make_backup(project).unlink()
        pretend(project, [datetime.now() - timedelta(days + k) for k in range(3)])
    gone.path.unlink()
    backups.rotate(small.path)
    assert [len(backups.list_backups(project.path)) for project in (idle, gone)] == [3, kept]


def test_a_restore_that_fails_leaves_the_project_at_its_path(small, add_reading, monkeypatch):
    backups.back_up(small)
    add_reading(small, 2)
    replace = os.replace

    def refuse(source, target):
        assert values(small) == [1, 2]
        if target == small.path:
            raise OSError(errno.EIO, "held")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(InputError, match="held"):
        backups.restore(backups.list_backups(small.path)[0].path, small.path)
    assert values(small) == [1, 2]


def test_a_damaged_backup_is_not_restored(small, add_reading):
    backups.back_up(small)
    add_reading(small, 2)
    (backup,) = backups.list_backups(small.path)
    run_sql(backup.path, "UPDATE series_blocks SET numbers = zeroblob(12)")
    with pytest.raises(DamagedError):
        backups.restore(backup.path, small.path)
    assert values(small) == [1, 2] and list(small.path.parent.iterdir()) == [small.path]


def test_nothing_replaces_a_project_that_is_open(small, tmp_path):
    other, before = Project.create(tmp_path / "other.damproj"), content(small.path)
    with closing(Lock(small.path)):
        for replace in (
            lambda: backups.save_copy(other, small.path),
            lambda: backups.restore(other.path, small.path),
            lambda: Project.create(small.path),
        ):
            with pytest.raises(InputError, match="in use by another window"):
                replace()
    with pytest.raises(InputError, match="exists already"):
        Project.create(small.path)
    assert content(small.path) == before


def test_a_closed_project_that_a_copy_replaces_lives_on_as_a_backup(small, tmp_path):
    backups.save_copy(Project.create(tmp_path / "other.damproj"), small.path)
    assert values(small) == [] and held(small) == [[1]]


def test_with_no_backup_the_data_of_a_damaged_project_can_be_salvaged(small, cli):
    run_sql(small.path, "UPDATE actions SET subject = 'garbled'")
    assert cli("export", small.path, "readings")[0] == 2
    code, out, warning = cli("export", small.path, "readings", "--salvage")
    assert code == 0 and "P,2024-01-01,1" in out and "may be wrong" in warning
