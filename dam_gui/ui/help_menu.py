"""The Help menu. Its dialogs are imported when they are first asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QMenu, QWidget

from dam_gui.support.language import tr
from dam_gui.ui.faults import offer_diagnostics
from dam_gui.ui.session import Workers

if TYPE_CHECKING:
    from dam_gui.ui.manual import Manual


class HelpMenu(QMenu):
    def __init__(self, parent: QWidget, workers: Workers, page: Callable[[], str]) -> None:
        super().__init__(tr("&Help"), parent)
        self._window, self._workers = parent.window(), workers
        self.manual: Manual | None = None
        self.dialog: QDialog | None = None
        self.addAction(tr("Help on this &page"), "F1", lambda: self.show_manual(page()))
        self.addAction(tr("&Manual"), lambda: self.show_manual("index.md"))
        self.addSeparator()
        self.addAction(tr("&Self-test…"), self.show_self_test)
        self.addAction(tr("Save a &diagnostic file…"), lambda: offer_diagnostics(self._window))
        self.addSeparator()
        self.addAction(tr("&About Dam Workbench"), self.show_about)

    def show_manual(self, page: str) -> None:
        from dam_gui.ui.manual import Manual

        self.manual = self.manual or Manual()
        self.manual.open_page(page)

    def show_self_test(self) -> None:
        from dam_gui.ui.self_test import SelfTestDialog

        self._open(SelfTestDialog(self._window, self._workers))

    def show_about(self) -> None:
        from dam_gui.ui.about import AboutDialog

        self._open(AboutDialog(self._window, self._workers))

    def close_dialogs(self) -> None:
        for shown in (self.manual, self.dialog):
            if shown:
                shown.close()

    def _open(self, dialog: QDialog) -> None:
        self.dialog = dialog
        dialog.open()
