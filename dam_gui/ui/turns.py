"""Long work on the GUI thread, cut into steps between which the window answers."""

from collections import deque
from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QObject, QTimer

# Long enough for what the last step has posted, such as its painting, to go first.
_GAP_MILLISECONDS = 3

waiting: deque[tuple[QObject, Callable[[], object]]] = deque()


def later(owner: QObject, step: Callable[[], object]) -> None:
    """In a turn of its own, after those already waiting; never, if `owner` has gone by then."""
    waiting.append((owner, step))
    if len(waiting) == 1:
        QTimer.singleShot(_GAP_MILLISECONDS, _take_turn)


def _take_turn() -> None:
    owner, step = waiting[0]
    try:
        if shiboken6.isValid(owner):
            step()
    finally:
        waiting.popleft()
        if waiting:
            QTimer.singleShot(_GAP_MILLISECONDS, _take_turn)
