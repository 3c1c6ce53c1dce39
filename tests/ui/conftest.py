import gc
import multiprocessing

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QFileDialog

from dam_gui.ui import turns
from dam_gui.ui.reports.writing_tab import KINDS
from dam_gui.ui.session import wait_for_closing
from dam_gui.ui.style import prepare
from dam_gui.ui.window import Window


class User:
    """Drives the real window, as a person at the desk would."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self._monkeypatch = window, qtbot, monkeypatch

    @property
    def session(self):
        return self.window.workspace.session

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def settle(self, seconds=120):
        """Waits until no background job is left."""

        def idle():
            workspace = self.window.workspace
            busy = self.window.workers.jobs or (workspace and workspace.session.jobs)
            return not (busy or turns.waiting)

        self.qtbot.waitUntil(idle, timeout=seconds * 1000)
        self.qtbot.wait(20)
        if not idle():
            self.settle(seconds)

    def open(self, project, page):
        self.window.open_project(project.path, page)
        self.settle()
        return self.window.workspace.pages[page]

    def go_to(self, page):
        self.window.workspace.go_to(page)
        self.settle()
        return self.window.workspace.pages[page]

    def will_choose(self, path):
        """The answer to the file dialogs that follow."""
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    def choose_report(self, page, kind, subject=""):
        writing = page.writing
        writing.kinds.setCurrentRow(KINDS.index(kind))
        self.settle()
        if subject:
            writing.subjects.choose(subject)
            writing.subjects.activated.emit(writing.subjects.currentIndex())
            self.settle()
        return writing

    def click(self, button, wait=True):
        assert button.isVisible() and button.isEnabled()
        button.click()
        if wait:
            self.settle()


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    yield qapp
    gc.enable()


@pytest.fixture
def user(application, qtbot, monkeypatch, tmp_path):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    window = Window()
    window.resize(1366, 700)
    window.show()
    yield User(window, qtbot, monkeypatch)
    monkeypatch.setattr("dam_gui.ui.window.confirm", lambda *_: True)
    window.close()
    wait_for_closing()
    window.deleteLater()
    qtbot.wait(10)
    assert not multiprocessing.active_children()
