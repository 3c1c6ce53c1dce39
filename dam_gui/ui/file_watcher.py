"""Looks after the open project's file: its lock, its backups, and changes made from outside."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from dam_gui.project import Project, backups, integrity
from dam_gui.support.errors import InputError
from dam_gui.support.language import prose, tr
from dam_gui.support.locks import Lock
from dam_gui.support.severity import Severity

LOOK_MILLISECONDS = 3000
BACKUP_SECONDS = 300


class Claim:
    """A project for this window to change, or else a read-only one."""

    def __init__(self, project: Project) -> None:
        self.project, self._lock = project, None
        self.stamp = project.state().stamp
        try:
            self._lock = None if project.read_only else Lock(project.path)
        except BlockingIOError, PermissionError:
            self.project = replace(project, read_only=True)
        except OSError:
            pass  # a full disk, which the first change will name

    def release(self) -> None:
        if self._lock:
            self._lock.close()


class FileWatcher(QObject):
    changed_outside = Signal()
    said = Signal(str, object)

    def __init__(self, claim: Claim, parent: QObject) -> None:
        super().__init__(parent)
        self._claim, self._project, self._stamp = claim, claim.project, claim.stamp
        self._trouble, self._next_backup = "", 0.0
        self._thread = ThreadPoolExecutor(1)
        self._looking: Future[None] | None = None
        self._timer = QTimer(self, interval=LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def finish(self) -> None:
        """After `stop`, off the GUI thread. It rotates nothing out: a restore may be next."""
        self._thread.shutdown()
        self._claim.release()
        if not self._project.read_only:
            with suppress(InputError):  # the next opening tries again, and can say why not
                backups.back_up(self._project)

    def _tick(self) -> None:
        if self._looking is None or self._looking.done():
            last, self._looking = self._looking, self._thread.submit(self._look)
            if last:
                last.result()  # an unexpected error is reported like any other

    def _look(self) -> None:
        try:
            stamp = self._project.state().stamp
        except InputError as error:
            if not self._trouble:
                self.said.emit(self._trouble_with_file(error), Severity.BAD)
            self._trouble = str(error)
            return
        if self._trouble:
            self.said.emit(tr("The project's file can be read again."), Severity.GOOD)
        if self._trouble or (stamp != self._stamp and not integrity.is_own(stamp)):
            self.changed_outside.emit()
        self._stamp, self._trouble = stamp, ""
        if not self._project.read_only and time.monotonic() >= self._next_backup:
            self._back_up()

    def _trouble_with_file(self, error: InputError) -> str:
        if not backups.list_backups(self._project.path):
            return str(error)
        return prose([error, tr("Its backups are in the File menu.")])

    def _back_up(self) -> None:
        self._next_backup = time.monotonic() + BACKUP_SECONDS
        try:
            if backups.is_due(self._project):
                backups.back_up(self._project)
            backups.rotate(self._project.path)
        except InputError as error:
            self.said.emit(tr("No backup could be made. {cause}", cause=error), Severity.WATCH)
