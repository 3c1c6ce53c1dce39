"""Disks that are full, read-only or gone, and files that are cut short or cannot be written."""

import ctypes
import gc
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

from dam_gui.presentation.table import Column, Table
from dam_gui.project import Project, backups
from dam_gui.report.spreadsheet import export_table
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.files import replacing
from dam_gui.workflows.holdings import holdings
from tests.faults.damage import PAGE, content, values

linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's limits and rights")


@contextmanager
def room_for(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def as_ordinary_user(*arguments, stdout=subprocess.PIPE):
    """Runs dam-cli without root's right to write to any file."""
    prctl, drop, override_permissions = ctypes.CDLL(None).prctl, 24, 1
    return subprocess.run(
        [sys.executable, "-m", "dam_gui.cli", *map(str, arguments)],
        preexec_fn=lambda: prctl(drop, override_permissions, 0, 0, 0),
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def readings(tmp_path):
    frame = pd.DataFrame({"date": pd.date_range("1990", periods=9000), "Q": np.arange(9000) / 7})
    frame.to_csv(tmp_path / "readings.csv", index=False)
    return tmp_path / "readings.csv"


@linux
@pytest.mark.parametrize("more", [-5 * PAGE, 0, PAGE, 20 * PAGE])
def test_an_import_onto_a_full_disk_changes_nothing(small, readings, cli, more):
    before, size = content(small.path), small.path.stat().st_size
    with room_for(size + more):
        code, _, message = cli("import", small.path, "readings", readings)
    assert code == 2 and "disk" in message and "Nothing was changed" in message
    assert values(small) == [1] and content(small.path) == before
    assert cli("import", small.path, "readings", readings)[0] == 0
    assert names(readings.parent) == ["readings.csv", "site.damproj"]


@linux
@pytest.mark.parametrize("room", [5000, 170_000])
def test_a_first_import_onto_a_full_disk_leaves_no_half_project(readings, cli, room):
    with room_for(room):
        code, _, message = cli("import", readings.with_name("new.damproj"), "readings", readings)
    assert code == 2 and "disk" in message and "dam-draft" not in message
    assert names(readings.parent) == ["readings.csv"]


@linux
@pytest.mark.filterwarnings("ignore:Exception ignored in. <function ZipFile")
@pytest.mark.parametrize("name", ["table.csv", "table.xlsx", "copy.damproj"])
@pytest.mark.parametrize("rows", [1, 9000])
def test_an_export_onto_a_full_disk_leaves_the_old_file(small, tmp_path, name, rows):
    (target := tmp_path / name).write_bytes(b"old")
    with pytest.raises(InputError, match=name), room_for(4 if name == "table.csv" else 3000):
        if name == "copy.damproj":
            small.save_copy(target)
        else:
            export_table(Table([Column("number", range(rows))]), target)
    gc.collect()  # XlsxWriter's unfinished archive
    assert target.read_bytes() == b"old" and names(tmp_path) == sorted([name, "site.damproj"])


@linux
def test_output_that_is_cut_short_is_named(small):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        run = as_ordinary_user("export", small.path, "readings", stdout=full)
    assert (run.returncode, run.stderr) == (
        2,
        "dam-cli: The disk is full: the output is cut short.\n",
    )


@linux
@pytest.mark.parametrize("shut", ["file", "folder"])
def test_a_read_only_project_can_be_read_but_not_changed(small, readings, shut):
    before = small.path.read_bytes()
    (small.path if shut == "file" else small.path.parent).chmod(0o555)
    run = as_ordinary_user("import", small.path, "readings", readings)
    assert run.returncode == 2 and "read-only. Save a copy" in run.stderr
    assert "P,2024-01-01,1" in as_ordinary_user("export", small.path, "readings").stdout
    assert small.path.read_bytes() == before


@linux
@pytest.mark.parametrize(
    ("shut", "cause"), [("file", "read-only"), ("folder", "Permission denied")]
)
def test_a_pdf_that_may_not_be_written_stays(full, tmp_path, shut, cause):
    (folder := tmp_path / "signed").mkdir()
    (pdf := folder / "report.pdf").write_bytes(b"signed")
    (pdf if shut == "file" else folder).chmod(0o555)
    run = as_ordinary_user("report", full.path, "compaction", pdf)
    assert run.returncode == 2 and str(pdf) in run.stderr and cause in run.stderr
    assert pdf.read_bytes() == b"signed" and names(folder) == ["report.pdf"]


def test_a_pdf_that_a_viewer_holds_open_stays(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    (pdf := tmp_path / "report.pdf").write_bytes(b"signed")
    monkeypatch.setattr(type(pdf), "replace", as_on_windows)
    with pytest.raises(InputError, match="no other program has it open"), replacing(pdf) as draft:
        draft.write_bytes(b"new")
    assert pdf.read_bytes() == b"signed" and names(tmp_path) == ["report.pdf"]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    with replacing(tmp_path / "a.csv") as draft:
        draft.write_text("first")
        with pytest.raises(InputError, match="in use"), replacing(tmp_path / "a.csv"):
            pass
        with replacing(tmp_path / "b.csv"):
            pass
    assert (tmp_path / "a.csv").read_text() == "first" and names(tmp_path) == ["a.csv", "b.csv"]


def test_a_project_whose_folder_is_gone_is_not_made_anew(tmp_path, add_reading):
    (folder := tmp_path / "stick").mkdir()
    project = Project.create(folder / "site.damproj")
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="its folder, is gone"):
        add_reading(project)
    assert not folder.exists()


def test_a_project_cut_at_any_length_is_refused_untouched_and_restored(full, cli):
    backups.back_up(full)
    sound, size = content(full.path), full.path.stat().st_size
    near_pages = [
        pages * PAGE + bytes_ for pages in (1, 2, size // PAGE - 1) for bytes_ in (-1, 0, 1)
    ]
    for length in sorted([0, 1, 15, 99, 100, *near_pages, size // 2, size - 1], reverse=True):
        os.truncate(full.path, length)
        code, out, message = cli("export", full.path, "readings")
        assert (code, out, full.path.stat().st_size) == (2, "", length)
        assert "damaged" in message or (length <= 100 and "not a Dam Workbench" in message)
        assert "dam-cli restore" in message
    assert cli("restore", full.path, 1)[0] == 0 and content(full.path) == sound


@pytest.mark.parametrize("length", [0, 50, PAGE, 9 * PAGE])
def test_a_project_cut_while_it_is_open_is_named_and_not_written_to(small, add_reading, length):
    os.truncate(small.path, length)
    for use in (Project.state, holdings, add_reading):
        with pytest.raises(DamagedError, match=r"site\.damproj"):
            use(small)
    assert small.path.stat().st_size == length


def test_a_project_that_a_command_keeps_busy_is_named_and_not_replaced(
    small, add_reading, monkeypatch
):
    monkeypatch.setattr("dam_gui.project.connection.BUSY_SECONDS", 0.01)
    other = Project.create(small.path.with_name("other.damproj"))
    with small.write():
        for use in (add_reading, lambda busy: other.save_copy(busy.path)):
            with pytest.raises(InputError, match="another program is writing"):
                use(small)
    assert values(small) == [1]
