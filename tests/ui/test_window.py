import sys
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from dam_gui.project import Project, records
from dam_gui.project.site import SITE, Site
from dam_gui.support import diagnostics, language
from dam_gui.ui.faults import FaultReporter
from dam_gui.ui.languages import choose_language, speak_chosen_language
from dam_gui.ui.window import Window
from dam_gui.workflows.publishing import site_of


def drop(user, *urls):
    """Returns the action with which the window took the files, if it did."""
    data = QMimeData()
    data.setUrls([url if isinstance(url, QUrl) else QUrl.fromLocalFile(url) for url in urls])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    how = (
        QPointF(9, 9),
        actions,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.ShiftModifier,
    )
    QApplication.sendEvent(user.window, entering := QDragEnterEvent(*how))
    if not entering.isAccepted():
        return None
    QApplication.sendEvent(user.window, dropping := QDropEvent(*how))
    user.settle()
    return dropping.dropAction()


def test_a_dropped_project_opens_and_is_never_moved(user, project):
    assert drop(user, project.path) == Qt.DropAction.CopyAction
    assert user.session.project.path == project.path


def test_dropped_tables_are_imported_in_turn(user, project, tmp_path):
    for name in "AB":
        (tmp_path / f"{name}.csv").write_text(f"date,{name}1\n2024-01-01,1.5\n2024-02-01,2.5\n")
    user.open(project, "reports")
    drop(user, tmp_path / "A.csv", tmp_path / "B.csv")
    for _ in "AB":
        wizard = QApplication.activeModalWidget()
        user.click(wizard.import_button)
    with project.read() as db:
        assert list(records.points(db)) == ["A1", "B1"]


def test_a_table_needs_a_project_and_a_link_is_not_taken(user, tmp_path):
    assert drop(user, QUrl("mailto:site")) is None
    drop(user, tmp_path / "A.csv")
    assert "project first" in user.window.banner.text()


def test_the_size_and_the_latest_projects_page_are_remembered(user, project, tmp_path):
    user.open(project, "reports")
    user.window.resize(790, 560)
    size = user.window.size()
    user.window.close()
    user.window = Window()
    user.window.show()
    assert user.window.height() == size.height()
    for path, page in ((project.path, "reports"), (tmp_path / "other.damproj", "overview")):
        user.window.open_project(path if path.exists() else Project.create(path).path)
        user.settle()
        assert user.window.workspace.current == page
    user.window.close()


def test_the_language_changes_at_once_and_is_remembered(user, project, monkeypatch, request):
    monkeypatch.setattr(
        language, "_catalogue", lambda code: {"Data": "数据"} if code == "zh" else {}
    )
    monkeypatch.delenv("DAM_LANGUAGE")
    request.addfinalizer(lambda: choose_language("en"))
    user.open(project, "reports")
    user.window.language_menu.actions()[1].trigger()
    user.settle()
    workspace = user.window.workspace
    assert (workspace.side_bar.item(1).text(), workspace.current) == ("数据", "reports")
    assert not workspace.session.project.read_only
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "取消"
    language.set_language("en")
    speak_chosen_language()
    assert language.current_language() == "zh"
    user.window.language_menu.actions()[0].trigger()
    user.settle()
    assert QCoreApplication.translate("QPlatformTheme", "Cancel") == "Cancel"


@pytest.fixture
def faults(user, monkeypatch, tmp_path):
    monkeypatch.setattr(diagnostics, "log_folder", lambda: tmp_path)
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    reporter = FaultReporter(user.window)
    yield reporter
    reporter.dialog.close()


@pytest.mark.qt_no_exception_capture
def test_a_crashed_job_leaves_the_project_whole_and_offers_diagnostics(
    user, faults, project, tmp_path
):
    def crash(project):
        with project.write() as db:
            SITE.put(db, "", Site("half done"))
            raise ValueError("reading 123.456")

    faults.install()
    user.open(project, "reports")
    user.session.edit(crash)
    user.settle()
    assert faults.dialog.isVisible() and site_of(project).name == ""
    assert "123.456" in (tmp_path / "errors.log").read_text()
    user.will_choose(tmp_path / "send.txt")
    user.click(next(b for b in faults.dialog.buttons() if "diagnostic" in b.text()))
    sent = (tmp_path / "send.txt").read_text()
    assert "crash" in sent and "123.456" not in sent


@pytest.mark.qt_no_exception_capture
def test_errors_on_threads_are_all_logged_under_one_dialog(user, faults, tmp_path):
    faults.install()
    for _ in range(3):
        (thread := threading.Thread(target=lambda: 1 / 0)).start()
        thread.join()
    user.settle()
    shown = [w for w in QApplication.topLevelWidgets() if w.isVisible() and w is not user.window]
    assert faults.dialog in shown and [type(w) for w in shown].count(type(faults.dialog)) == 1
    assert (tmp_path / "errors.log").read_text().count("ZeroDivisionError") == 3
