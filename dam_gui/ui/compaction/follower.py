"""Following a roller log as it grows."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from dam_gui.support.language import prose
from dam_gui.support.severity import Severity
from dam_gui.ui.jobs import Job
from dam_gui.ui.session import Session
from dam_gui.workflows.following import Following, follow_logs

PAUSE_MILLISECONDS = 2000


class LogFollower(QObject):
    """Looks at the file again a moment after each look has ended, so looks never pile up."""

    changed = Signal()
    """It has started or stopped, or has something new to say."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.following: Following | None = None
        self._job: Job | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)

    def start(self, following: Following) -> None:
        self.following = following
        self._look()
        self.changed.emit()

    def stop(self) -> None:
        self.following = None
        self._timer.stop()
        if self._job:
            # Rows may have been stored before the cancel was noticed.
            self._job.ended.connect(self._session.changed)
            self._job.cancel()
            self._job = None
        self.changed.emit()

    def _look(self) -> None:
        if self.following:
            work = partial(follow_logs, self._session.project, self.following)
            self._job = self._session.launch(work, self._looked, self._refused)
            self._job.crashed.connect(lambda _: self.stop())

    def _looked(self, following: Following) -> None:
        moved = self.following is not None and following.positions != self.following.positions
        waited = self.following is not None and self.following.remarks and not following.remarks
        self.following, self._job = following, None
        if waited:
            self._session.say("")
        if following.remarks:
            self._session.say(prose(following.remarks), Severity.WATCH)
        if moved:
            self._session.changed.emit()
        self._timer.start(PAUSE_MILLISECONDS)

    def _refused(self, reason: str) -> None:
        self._session.say(reason, Severity.BAD)
        self.stop()
