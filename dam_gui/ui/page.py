"""What every page of the side bar is."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from dam_gui.ui.session import Session


class Page(QWidget):
    """Lives as long as its session. It refreshes after a change, but only once it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        session.changed.connect(self._outdate)

    def refresh(self) -> None:
        """Loads what the page shows, with `session.load`."""
        raise NotImplementedError

    def reveal(self, name: str) -> None:
        """Selects the point or lift of that name, now or once it has been loaded."""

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
