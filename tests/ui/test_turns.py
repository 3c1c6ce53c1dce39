import shiboken6
from PySide6.QtCore import QObject, QTimer

from dam_gui.ui import turns


def test_steps_keep_their_order_and_the_window_answers_between_them(qtbot):
    done, owner, gone = [], QObject(), QObject()

    def first():
        done.append("first")
        QTimer.singleShot(0, lambda: done.append("answer"))
        turns.later(owner, lambda: done.append("last"))

    turns.later(owner, first)
    turns.later(gone, lambda: done.append("never"))
    turns.later(owner, lambda: done.append("second"))
    shiboken6.delete(gone)
    qtbot.waitUntil(lambda: not turns.waiting)
    assert done == ["first", "answer", "second", "last"]
