import multiprocessing
import shutil
import subprocess
import sys
import threading
from datetime import datetime

import pytest
from PySide6.QtWidgets import QApplication

from dam_gui.project import Project, backups
from dam_gui.project.site import Site
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.progress import Step
from dam_gui.ui.restore import RestoreDialog
from dam_gui.ui.session import wait_for_closing
from dam_gui.ui.widgets import Banner
from dam_gui.ui.window import Window
from dam_gui.workflows import undoing
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.publishing import set_site, site_of
from tests.faults.damage import content, run_sql, values


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("dam_gui.ui.file_watcher.LOOK_MILLISECONDS", 30)
    monkeypatch.setattr("dam_gui.ui.file_watcher.BACKUP_SECONDS", 0)
    monkeypatch.setattr("dam_gui.ui.window.confirm", lambda *_: True)


def hear(user, words):
    user.qtbot.waitUntil(lambda: words in user.window.banner.text(), timeout=20_000)


def offered(user):
    user.settle()
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, RestoreDialog)
    return dialog


def test_backups_are_made_off_the_gui_thread_and_on_closing(user, small, add_reading, monkeypatch):
    threads, copy = set(), Project.copy_into
    monkeypatch.setattr(
        Project, "copy_into", lambda *given: (threads.add(threading.current_thread()), copy(*given))
    )
    user.open(small, "reports")
    user.qtbot.waitUntil(lambda: len(backups.list_backups(small.path)) == 1, timeout=20_000)
    user.session.edit(lambda project: add_reading(project, 2))
    user.window.close_project()
    wait_for_closing()
    assert [values(backup) for backup in backups.list_backups(small.path)] == [[1, 2], [1]]
    assert threading.main_thread() not in threads
    assert not small.path.with_name("site.damproj.lock").exists()


def test_the_open_project_goes_back_to_the_chosen_backup(user, project, add_reading, tmp_path):
    for value in (1, 2, 3):
        add_reading(project, value)
        backups.back_up(project)
    user.open(project, "reports")
    user.window.restore_action.trigger()
    dialog = offered(user)
    dialog.list.setCurrentItem(oldest := dialog.list.topLevelItem(2))
    assert "value 1" in oldest.text(2)
    add_reading(project, 4)
    user.click(dialog.restore_button)
    (kept,) = tmp_path.glob("site (replaced *).damproj")
    assert values(project) == [1] and values(Project(kept)) == [1, 2, 3, 4]
    assert str(kept) in user.window.banner.text() and not user.session.project.read_only


def test_a_project_that_will_not_open_offers_its_backups(user, small):
    backups.back_up(small)
    small.path.write_bytes(small.path.read_bytes()[:-5000])
    user.window.open_project(small.path)
    dialog = offered(user)
    assert "damaged" in dialog.banner.text() and user.window.workspace is None
    user.click(dialog.restore_button)
    assert values(user.session.project) == [1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the folder of an open file")
def test_the_folder_is_removed_while_the_project_is_open(user, tmp_path, add_reading):
    (folder := tmp_path / "stick").mkdir()
    add_reading(project := Project.create(folder / "site.damproj"))
    user.open(project, "reports")
    user.qtbot.waitUntil(lambda: bool(backups.list_backups(project.path)), timeout=20_000)
    shutil.rmtree(folder)
    hear(user, "backups are in the File menu")
    for page in ("overview", "data", "settlement", "compaction"):
        user.go_to(page)
    user.session.edit(add_reading)
    user.settle()
    assert "is gone" in user.window.banner.text() and not folder.exists()
    user.window.restore_action.trigger()
    user.will_choose(tmp_path / "rescued.damproj")
    user.click(offered(user).elsewhere_button)
    assert user.session.project.name == "rescued" and values(user.session.project) == [1]


def test_a_second_window_only_reads_and_no_copy_replaces_the_first(user, small, add_reading):
    user.open(small, "reports")
    first, user.window = user.window, Window()
    user.open(small, "reports")
    assert "another window" in user.window.banner.text()
    user.session.edit(add_reading)
    hear(user, "open read-only")
    user.open(Project.create(small.path.with_name("other.damproj")), "reports")
    user.will_choose(small.path)
    user.window.copy_action.trigger()
    hear(user, "in use by another window")
    user.window.close()
    assert values(small) == [1] and not first.workspace.session.project.read_only


def test_a_lock_file_that_came_along_with_the_folder_blocks_nothing(user, small):
    small.path.with_name("site.damproj.lock").touch()
    user.open(small, "reports")
    assert not user.session.project.read_only


def test_the_window_sees_what_a_command_beside_it_stores(user, small, add_reading, tmp_path):
    (more := tmp_path / "more.csv").write_text("date,P\n2025-01-01,9\n")
    user.open(small, "reports")
    with user.qtbot.waitSignal(user.session.changed, timeout=60_000):
        command = [sys.executable, "-m", "dam_gui.cli", "import", small.path, "readings", more]
        subprocess.run(command, check=True)
    user.session.edit(lambda project: add_reading(project, 2))
    user.settle()
    assert values(small) == [1, 2, 9]


def test_a_name_without_its_ending_replaces_no_project_unasked(user, small, monkeypatch):
    monkeypatch.setattr("dam_gui.ui.widgets.confirm", lambda *_: False)
    user.open(Project.create(small.path.with_name("other.damproj")), "reports")
    user.will_choose(small.path.with_suffix(""))
    user.window.copy_action.trigger()
    user.settle()
    assert values(small) == [1]


@pytest.mark.parametrize("leaving", ["close", "switch"])
def test_leaving_a_training_ends_its_workers(user, full, small, leaving):
    page = user.open(full, "settlement")
    before = content(full.path)
    user.click(page.train_button, wait=False)
    user.qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=20_000)
    user.window.close() if leaving == "close" else user.open(small, "reports")
    wait_for_closing()
    user.qtbot.wait(20)
    assert not multiprocessing.active_children() and content(full.path) == before


_QUIT_WHILE_TRAINING = """
import multiprocessing, sys
from PySide6.QtCore import QTimer
from dam_gui.ui import app, window
from dam_gui.workflows.fitting import fit_points

def adopted(self, *given, adopt=window.Window._adopt):
    adopt(self, *given)
    self.workspace.session.run(lambda project, progress: fit_points(project, progress=progress))
    timer = QTimer(self, interval=20)
    timer.timeout.connect(lambda: multiprocessing.active_children() and self.close())
    timer.start()

window.Window._adopt, window.confirm = adopted, lambda *_: True
sys.exit(app.main())
"""


def test_the_program_ends_cleanly_when_closed_during_training(full, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    models = content(full.path)["caches"]
    # It returns only once every process that shares the output has ended.
    command = [sys.executable, "-c", _QUIT_WHILE_TRAINING, full.path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert run.returncode == 0 and "Error" not in run.stderr, run.stderr
    assert content(full.path)["caches"] == models and not list(tmp_path.glob("*.lock"))
    assert backups.list_backups(full.path)


def test_closing_waits_for_no_job_yet_keeps_every_edit(user, small):
    began, may_end, heard = threading.Event(), threading.Event(), []

    def deaf_to_cancel(project, progress):
        began.set()
        may_end.wait(20)
        progress(Step(1))

    user.open(small, "reports")
    user.session.run(deaf_to_cancel, heard.append)
    user.session.edit(lambda project: (may_end.wait(20), set_site(project, Site("late"))))
    user.session.edit(lambda project: undoing.undo(project, 99))
    began.wait(20)
    assert user.window.close_project() and site_of(small).name == ""
    may_end.set()
    hear(user, "no such entry")
    user.open(small, "reports")
    assert site_of(small).name == "late" and not user.session.project.read_only and not heard


def test_the_user_may_let_the_work_finish(user, small, monkeypatch):
    monkeypatch.setattr("dam_gui.ui.window.confirm", lambda *_: False)
    may_end, heard = threading.Event(), []
    user.open(small, "reports")
    user.session.run(lambda *_: may_end.wait(20), heard.append)
    assert not user.window.close()
    may_end.set()
    user.settle()
    assert heard == [True]


def test_data_edited_during_training_marks_the_model_out_of_date(user, project, add_reading):
    for value in (1, 2.2, 2.9, 4.1, 5, 5.8, 7.1):
        add_reading(project, value)
    brief = Settings(tune=False, modes=2, epochs=6)
    user.open(project, "reports")
    user.session.run(lambda own, progress: fit_points(own, None, datetime.max, brief, 0, progress))
    user.qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=20_000)
    user.session.edit(lambda own: undoing.undo(own, 2))
    user.settle()
    (point,) = check_points(project).points
    assert point.out_of_date and len(values(project)) == 6


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("series_blocks", "numbers"),
        ("table_blocks", "columns"),
        ("caches", "value"),
        ("entries", "value"),
    ],
)
def test_damage_that_opening_does_not_see_is_named_by_the_pages(user, full, table, column):
    run_sql(full.path, f"UPDATE {table} SET {column} = zeroblob(length({column}))")
    user.open(full, "reports")
    said = []
    user.session.said.connect(lambda text, _: said.append(text))
    for page in ("overview", "data", "settlement", "compaction"):
        said += [banner.text() for banner in user.go_to(page).findChildren(Banner)]
    user.session.went_to.emit("compaction", "A")
    user.settle()
    said += [banner.text() for banner in user.window.findChildren(Banner)]
    assert any("stored in the project is damaged" in text for text in said)
