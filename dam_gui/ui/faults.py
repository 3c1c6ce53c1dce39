"""What happens on an unexpected error: it is logged, and the user is told."""

import sys
import threading
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.ui.exporting import export
from dam_gui.ui.widgets import ask_target


class FaultReporter(QObject):
    _happened = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dialog: QMessageBox | None = None
        # Queued: the error may come from any thread, or from the middle of painting.
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self._catch
        threading.excepthook = lambda failed: self._catch(*failed[:3])

    def _catch(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        from dam_gui.support.diagnostics import log_error

        if isinstance(error, Exception):
            if not isinstance(error, InputError):
                log_error(error)
                sys.__excepthook__(kind, error, trace)
            self._happened.emit(error)
        elif kind is KeyboardInterrupt:
            QApplication.quit()

    def _tell(self, error: Exception) -> None:
        """One dialog at a time, which leaves the window usable: some errors come again at once."""
        if self.dialog and self.dialog.isVisible():
            return
        box = self.dialog = QMessageBox(QMessageBox.Icon.Critical, "Dam Workbench", str(error))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Close))
        box.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        box.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        # Only over another modal dialog, which would otherwise block this one.
        box.setModal(QApplication.activeModalWidget() is not None)
        if not isinstance(error, InputError):
            _explain(box, error)
        box.show()


def _explain(box: QMessageBox, error: Exception) -> None:
    from dam_gui.support.diagnostics import log_file

    box.setText(
        tr(
            "Something went wrong that should not have. The last action may not have been "
            "carried out; all that was stored before it is safe.\n\n"
            "A diagnostic file helps to find the cause. It holds none of your readings or names."
        )
    )
    box.setDetailedText(f"{type(error).__name__}: {error}\n\n{log_file()}")
    save = box.addButton(tr("Save a diagnostic file…"), QMessageBox.ButtonRole.ActionRole)
    save.clicked.connect(lambda: offer_diagnostics(box))


def offer_diagnostics(parent: QWidget) -> None:
    from dam_gui.support.diagnostics import save_diagnostics

    title, name = tr("Save a diagnostic file"), "dam-workbench-diagnostics.txt"
    export(parent, ask_target(parent, title, name, f"{tr('Text')} (*.txt)"), save_diagnostics)
