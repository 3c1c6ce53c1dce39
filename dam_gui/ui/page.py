"""What every page of the side bar is, and every tab on a page."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QPushButton, QStackedLayout, QWidget

from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.session import Session
from dam_gui.ui.turns import later
from dam_gui.ui.widgets import button, label


class Page(QWidget):
    """Lives as long as its session. It refreshes after a change, but only once it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        session.changed.connect(self._outdate)

    def refresh(self) -> None:
        """Loads what the page shows, with `session.load`."""

    def reveal(self, name: str) -> None:
        """Selects the point or lift of that name, now or once it has been loaded."""

    def link(self, text: str, page: str, primary: bool = False) -> QPushButton:
        """A button that goes to another page."""
        return button(text, lambda: self.session.went_to.emit(page, ""), primary=primary)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _outdate(self) -> None:
        self._stale = True
        if self.isVisible():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._stale:
            self._stale = False
            self.refresh()


class Pane[T](Page):
    """A page or tab that shows one `view`, and builds its widgets only when it first has one."""

    view: T

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.empty = self._on_top = QWidget()
        self._content: QWidget | None = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(QWidget())  # until it is known whether there is anything
        self._stack.addWidget(self.empty)

    def advise(self, title: str, advice: str, *buttons: QWidget) -> None:
        """What to show while there is no view."""
        self.empty.setLayout(empty_state(title, advice, *buttons))

    def build(self) -> QLayout:
        raise NotImplementedError

    def fill(self) -> None:
        """Shows `view`."""
        raise NotImplementedError

    def present(self, view: T | None) -> None:
        if view is None:
            self._turn_to(self.empty)
            return
        fresh, self.view = self._content is None or view is not self.view, view
        if self._content is None:
            self._content = self._on_top = panel(self.build(), 6)
            self._stack.addWidget(self._content)
            later(self, lambda: self._turn_to(self._on_top))
        else:
            self._turn_to(self._content)
        if fresh:
            self.fill()

    def _turn_to(self, widget: QWidget) -> None:
        self._on_top = widget
        self._stack.setCurrentWidget(widget)


def empty_state(title: str, advice: str, *buttons: QWidget) -> QLayout:
    """What an empty page shows: what to do next, and the buttons that do it."""
    texts = label(title, 1.4, bold=True), label(advice)
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return column(STRETCH, *texts, row(STRETCH, *buttons, STRETCH), STRETCH)
