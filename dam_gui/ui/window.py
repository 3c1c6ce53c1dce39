"""The main window: its menus, and which project is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar, QStackedWidget

from dam_gui.project import Project, backups
from dam_gui.project.file import SUFFIX
from dam_gui.support.language import current_language, tr
from dam_gui.support.progress import Progress
from dam_gui.support.severity import Severity
from dam_gui.ui.dropping import dropped_files, import_files
from dam_gui.ui.exporting import export
from dam_gui.ui.file_watcher import Claim
from dam_gui.ui.help_menu import HelpMenu
from dam_gui.ui.jobs import Job
from dam_gui.ui.languages import choose_language, language_menu
from dam_gui.ui.layouts import column, panel
from dam_gui.ui.renewal import renew_models
from dam_gui.ui.restore import RestoreDialog, project_filter
from dam_gui.ui.session import Session, Workers, claim, wait_for_closing
from dam_gui.ui.start_page import StartPage, recent_projects, remember_project
from dam_gui.ui.widgets import Banner, JobBar, ask_file, ask_target, confirm, enable
from dam_gui.ui.workspace import PAGES, Workspace
from dam_gui.workflows.restoring import Described, describe_backups, restore_backup

_Keys = QKeySequence.StandardKey
_FADE_MILLISECONDS = 8000


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self.workers = Workers(self)
        self.workers.said.connect(self.say)
        self._fading = QTimer(self, singleShot=True, interval=_FADE_MILLISECONDS)
        self._fading.timeout.connect(lambda: self.banner.hide())
        self._furnish()
        self.setAcceptDrops(True)
        self.resize(1300, 700)
        self.restoreGeometry(QSettings().value("geometry", b""))  # type: ignore[arg-type]

    def _furnish(self) -> None:
        """Makes all that has text, in place of what was there in another language."""
        self.setMenuBar(menus := QMenuBar(self))
        self.banner, self.job_bar = Banner(closable=True), JobBar()
        self.start_page = StartPage(*self._add_file_menu())
        self.language_menu = language_menu(menus, self.switch_language)
        self.help_menu = HelpMenu(menus, self.workers, self._manual_page)
        menus.addMenu(self.language_menu)
        menus.addMenu(self.help_menu)
        self.start_page.picked.connect(self.open_project)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start_page)
        layout = column(self.banner, self._stack, self.job_bar, grow=self._stack, tight=True)
        self.setCentralWidget(panel(layout))
        self._name_window()

    def say(self, text: str, severity: Severity = Severity.BAD) -> None:
        self.banner.say(text, severity)
        self._fading.start() if severity is Severity.GOOD else self._fading.stop()

    def open_project(self, path: Path, page: str = "") -> None:
        """With no `page`, the latest project opens where it was left."""
        if not self._is_open(path) and (job := self._switch(lambda _: Project.open(path), page)):
            job.refused.connect(lambda trouble: self._offer_backups(path, trouble))

    def switch_language(self, language: str) -> None:
        project = self.workspace and self.workspace.session.project
        if language == current_language():
            choose_language(language)
        elif self.job_bar.job is None and self.close_project():
            choose_language(language)
            self.help_menu.close_dialogs()
            self._furnish()
            if project:
                self.open_project(project.path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event):
            # Never "move", after which a file manager deletes the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        files = dropped_files(event)
        if projects := [file for file in files if file.suffix.lower() == SUFFIX]:
            # Later, because the file manager waits until this handler returns.
            QTimer.singleShot(0, self, partial(self.open_project, projects[0]))
        elif self.workspace:
            import_files(self.workspace, self.workspace.session, files)
        else:
            self.say(
                tr("Open or create a project first, then drop the file again."), Severity.WATCH
            )

    def close_project(self) -> bool:
        """False where the user would rather let running work finish."""
        if not self._may_stop():
            return False
        self._release()
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.close_project())
        if event.isAccepted():
            self.help_menu.close_dialogs()
            self.workers.close()
            QSettings().setValue("geometry", self.saveGeometry())

    def _manual_page(self) -> str:
        return PAGES[self.workspace.current].manual if self.workspace else "index.md"

    def _add_file_menu(self) -> tuple[QAction, QAction, QAction]:
        menu = self.menuBar().addMenu(tr("&File"))
        new = _add(menu, tr("&New project…"), self._new, _Keys.New)
        open_ = _add(menu, tr("&Open a project…"), self._open, _Keys.Open)
        recent = menu.addMenu(tr("&Recent projects"))
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        example = _add(menu, tr("Open the &example"), lambda: self._open_example())
        _add(menu, tr("Open the example of a &dam in operation"), lambda: self._open_example(True))
        menu.addSeparator()
        self.copy_action = _add(menu, tr("Save a &copy…"), self._save_copy, _Keys.SaveAs)
        self.restore_action = _add(menu, tr("Restore a &backup…"), self._choose_backup)
        self.close_action = _add(menu, tr("C&lose the project"), self.close_project, _Keys.Close)
        menu.addSeparator()
        _add(menu, tr("&Quit"), self.close, _Keys.Quit)
        return new, open_, example

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_projects():
            _add(menu, str(path).replace("&", "&&"), partial(self.open_project, path))

    def _new(self) -> None:
        if path := ask_target(self, tr("New project"), f"{tr('Dam')}{SUFFIX}", project_filter()):
            if path.exists():
                self.say(tr("{file} exists already. Open it, or choose another name.", file=path))
            else:
                self._switch(lambda _: Project.create(path), "data")

    def _open(self) -> None:
        if path := ask_file(self, tr("Open a project"), project_filter()):
            self.open_project(path)

    def _open_example(self, operating: bool = False) -> None:
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
        name = tr("Operating dam (synthetic)") if operating else tr("Dam being built (synthetic)")
        path = Path(folder) / (name + SUFFIX)

        def make(_: Progress) -> Project:
            from dam_gui.workflows.example import create_example

            path.parent.mkdir(parents=True, exist_ok=True)
            return create_example(path, operating)

        self.open_project(path) if path.exists() else self._switch(make, "overview")

    def _save_copy(self) -> None:
        if not self.workspace:
            return
        project = self.workspace.session.project
        name = tr("{project} copy", project=project.name) + SUFFIX
        target = ask_target(self, tr("Save a copy"), name, project_filter())
        export(self, target, partial(backups.save_copy, project), self.workers)

    def _choose_backup(self) -> None:
        if self.workspace:
            self._offer_backups(self.workspace.session.project.path)
        elif path := ask_file(self, tr("Restore a backup"), project_filter()):
            self._offer_backups(path)

    def _offer_backups(self, path: Path, trouble: str = "") -> None:
        def offer(found: list[Described]) -> None:
            if found:
                RestoreDialog(self, path, found, trouble, self._restore).open()
            elif not trouble:
                self.say(tr("There is no backup of {file} on this PC.", file=path), Severity.WATCH)

        self.workers.launch(lambda _: describe_backups(path), offer)

    def _restore(self, backup: backups.Backup, target: Path) -> None:
        notices = []

        def restore(_: Progress) -> Project:
            wait_for_closing(target)
            notices.append(restore_backup(backup, target))
            return Project.open(target)

        if self._is_open(target) and not self.close_project():
            return
        if job := self._switch(restore, "overview"):
            job.succeeded.connect(lambda _: self.say(notices[0], Severity.NEUTRAL))

    def _is_open(self, path: Path) -> bool:
        return self.workspace is not None and self.workspace.session.project.path == path.resolve()

    def _switch(self, get: Callable[[Progress], Project], page: str) -> Job | None:
        """The open project stays open until the next one has proved to be a project."""
        if self.job_bar.job or not self._may_stop():
            return None
        job = self.workers.launch(lambda progress: claim(get(progress)), partial(self._adopt, page))
        return self.job_bar.watch(job)

    def _adopt(self, page: str, claimed: Claim) -> None:
        self._release()
        project = claimed.project
        if project.read_only:
            self.say(
                tr(
                    "This project is read-only here, because it is open in another window or may "
                    "not be written. To change it, save a copy."
                ),
                Severity.WATCH,
            )
        session = Session(claimed, self)
        session.said.connect(self.say)
        self.workspace = Workspace(session, page or _last_page(project.path))
        self._stack.addWidget(self.workspace)
        self._stack.setCurrentWidget(self.workspace)
        remember_project(project.path)
        self._name_window()
        if project.notice:
            self.say(project.notice, Severity.NEUTRAL)
        renew_models(session, self.job_bar)

    def _may_stop(self) -> bool:
        running = self.workspace and self.workspace.session.long_jobs
        question = tr("Work is still running. Stop it? What has finished is stored.")
        return not running or confirm(self, question)

    def _release(self) -> None:
        if self.workspace:
            QSettings().setValue("page", self.workspace.current)
            self.workspace.session.close(self.say)
            self._stack.removeWidget(self.workspace)
            self.workspace.dismantle()
        self.workspace = None
        self.banner.hide()
        self.start_page.list_recent()
        self._name_window()

    def _name_window(self) -> None:
        project = self.workspace.session.project if self.workspace else None
        enable(project is not None, self.copy_action, self.close_action)
        name = project and project.name
        if project and project.read_only:
            name = tr("{project} (read-only)", project=project.name)
        self.setWindowTitle(f"{name} – Dam Workbench" if name else "Dam Workbench")


def _last_page(path: Path) -> str:
    page = str(QSettings().value("page", ""))
    return page if page in PAGES and recent_projects()[:1] == [path] else "overview"


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: _Keys | None = None) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    if keys:
        action.setShortcuts(keys)
    return action
