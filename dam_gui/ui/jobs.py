"""Work on a thread of its own, reporting to the GUI thread by signals."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from dam_gui.support.errors import CancelledError, InputError
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress, Step

_QUIET_SECONDS = 0.05


class Job(QObject):
    """Its public signals all fire on the GUI thread. After `cancel`, only `ended` does."""

    stepped = Signal(object)
    succeeded = Signal(object)
    refused = Signal(str)
    crashed = Signal(object)
    ended = Signal()
    refused_unseen = Signal(str)
    """In place of all the others, once the job has been abandoned."""
    _posted = Signal(str, object)

    def __init__(self, work: Callable[[Progress], Any], parent: QObject) -> None:
        super().__init__(parent)
        self.cancelled = self._abandoned = False
        self._work = work
        self._last_step = 0.0
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, threads: Executor) -> None:
        threads.submit(self._run)

    def cancel(self) -> None:
        self.cancelled = True

    def abandon(self) -> None:
        """Whoever started it is gone, so none of their slots may be called."""
        self._abandoned = True

    def _run(self) -> None:
        try:
            if self.cancelled:
                raise CancelledError
            self._posted.emit("succeeded", self._work(self._progress))
        except CancelledError:
            self._posted.emit("cancelled", None)
        except InputError as error:
            self._posted.emit("refused", str(error))
        except MemoryError:
            self._posted.emit("refused", tr("There is not enough memory for this."))
        except Exception as error:
            self._posted.emit("crashed", error)

    def _progress(self, step: Step) -> None:
        if self.cancelled:
            raise CancelledError
        if step.detail is not None or time.monotonic() - self._last_step > _QUIET_SECONDS:
            self._last_step = time.monotonic()
            self._posted.emit("stepped", step)

    def _deliver(self, what: str, value: object) -> None:
        if self._abandoned:
            if what == "refused" and not self.cancelled:
                self.refused_unseen.emit(value)
            return
        try:
            if not self.cancelled and what != "cancelled":
                getattr(self, what).emit(value)
        finally:
            if what != "stepped":
                self.ended.emit()
                self.deleteLater()
