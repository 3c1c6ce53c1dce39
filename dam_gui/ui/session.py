"""The open project, and the three ways in which pages work on it off the GUI thread."""

import sys
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Signal

from dam_gui.project import Project
from dam_gui.support.progress import Progress
from dam_gui.support.severity import Severity
from dam_gui.ui.file_watcher import Claim, FileWatcher
from dam_gui.ui.jobs import Job

_closing: dict[threading.Thread, Path | None] = {}

_PAINTING_SECONDS = 0.08


def wait_for_closing(project: Path | None = None) -> None:
    """Until the sessions of this project, or else all, have let go. Not for the GUI thread."""
    for thread, path in list(_closing.items()):
        if project is None or path == project.resolve():
            thread.join()


def claim(project: Project) -> Claim:
    wait_for_closing(project.path)
    return Claim(project)


class Workers(QObject):
    """Runs jobs, and tells the user of those that fail."""

    said = Signal(str, object)
    """A text and its `Severity`, for the window's banner."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads = ThreadPoolExecutor(8)
        self.jobs: set[Job] = set()
        self._closed = False

    def say(self, text: str, severity: Severity = Severity.GOOD) -> None:
        self.said.emit(text, severity)

    def launch[T](
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        refused: Callable[[str], object] | None = None,
        threads: Executor | None = None,
    ) -> Job:
        job = Job(work, self)
        if self._closed:
            return job
        if done:
            job.succeeded.connect(lambda result: done(result))
        job.refused.connect(refused or (lambda text: self.say(text, Severity.BAD)))
        job.crashed.connect(lambda error: sys.excepthook(type(error), error, error.__traceback__))
        job.ended.connect(lambda: self.jobs.discard(job))
        self.jobs.add(job)
        job.start(threads or self._threads)
        return job

    def close(self) -> None:
        """Cancels every job and returns at once. It deletes itself when they have ended."""
        self._close(None, set())

    def _close(self, project: Path | None, spared: set[Job]) -> None:
        if self._closed:
            return
        self._closed = True
        for job in self.jobs:
            job.abandon()
            if job not in spared:
                job.cancel()
        self.jobs.clear()
        self.blockSignals(True)
        # The jobs must outlive the window. Python waits for this thread before it exits.
        self.setParent(QCoreApplication.instance())
        _closing[thread := threading.Thread(target=self._end)] = project
        thread.start()

    def _end(self) -> None:
        try:
            self._finish()
        finally:
            self.deleteLater()
            del _closing[threading.current_thread()]

    def _finish(self) -> None:
        self._threads.shutdown()


class Session(Workers):
    """`done` gets the work's result on the GUI thread; an `InputError`'s text goes to
    `refused`, or else to the window's banner."""

    changed = Signal()
    """The project's content has changed. Any thread may emit it."""
    went_to = Signal(str, str)
    """Asks the window for a page, by its key, and for a point or lift on it."""

    def __init__(self, claimed: Claim, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = claimed.project
        self._watcher = FileWatcher(claimed, self)
        self._watcher.said.connect(self.said)
        self._watcher.changed_outside.connect(self.changed)
        self._edits: set[Job] = set()
        self.long_jobs: set[Job] = set()
        self._editor = ThreadPoolExecutor(1)
        self._loads: dict[Hashable, Job] = {}

    @property
    def writable(self) -> bool:
        return not self.project.read_only

    def load[T](
        self,
        work: Callable[[Project], T],
        done: Callable[[T], object],
        refused: Callable[[str], object] | None = None,
    ) -> Job:
        """Reads. A newer load for the same `done` takes the place of an older one."""
        if older := self._loads.get(done):
            older.cancel()
        job = self._loads[done] = self.launch(lambda _: work(self.project), done, refused)
        job.ended.connect(lambda: self._loads.get(done) is job and self._loads.pop(done))
        return job

    def edit[T](
        self,
        work: Callable[[Project], T],
        done: Callable[[T], object] | None = None,
        refused: Callable[[str], object] | None = None,
        quietly: bool = False,
    ) -> Job:
        """A quick change. Edits are stored in the order in which they were made. One made `quietly`
        concerns no other page."""
        job = self.launch(lambda _: work(self.project), done, refused, self._editor)
        self._edits.add(job)
        job.ended.connect(lambda: self._edits.discard(job))
        if not quietly:
            job.ended.connect(self.changed)
        return job

    def run[T](
        self,
        work: Callable[[Project, Progress], T],
        done: Callable[[T], object] | None = None,
        refused: Callable[[str], object] | None = None,
        changes: bool = True,
    ) -> Job:
        """Long work with progress. Give the job to a `JobBar`."""

        def after_painting(progress: Progress) -> T:
            # The work holds the GIL in bursts, which would draw out the painting of its start.
            time.sleep(_PAINTING_SECONDS)
            return work(self.project, progress)

        job = self.launch(after_painting, done, refused)
        self.long_jobs.add(job)
        job.ended.connect(lambda: self.long_jobs.discard(job))
        if changes:
            job.ended.connect(self.changed)
        return job

    def close(self, refused: Callable[[str], object] | None = None) -> None:
        """Edits already made are stored, never cancelled; `refused` hears of one that is not."""
        for job in self._edits if refused else ():
            job.refused_unseen.connect(refused)
        self._watcher.stop()
        self._close(self.project.path, self._edits)

    def _finish(self) -> None:
        self._editor.shutdown()
        super()._finish()
        self._watcher.finish()
