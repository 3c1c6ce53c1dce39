"""Files that are dropped on the window."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QWidget

from dam_gui.ui.session import Session


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def import_files(parent: QWidget, session: Session, files: Sequence[Path]) -> None:
    """Opens the import wizard on each in turn. It is imported off the GUI thread, being slow."""

    def begin(open_wizard: Callable[..., QDialog | None]) -> None:
        if wizard := open_wizard(parent, session, path=files[0]):
            wizard.finished.connect(lambda: import_files(parent, session, files[1:]))

    if files:
        session.load(lambda _: resolve_name("dam_gui.ui.data.wizard:open_wizard"), begin)
