"""Every import and edit, any of which can be undone and restored."""

from functools import partial

from PySide6.QtWidgets import QWidget

from dam_gui.presentation.table import Status, Table
from dam_gui.project.history import Action
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, button, column, row
from dam_gui.workflows import data_review


class HistoryTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._actions: list[Action] = []
        self.table = TableView(session, tr("History"))
        self.undo_button = button(tr("Undo this entry"), partial(self._set, True), "undo")
        self.restore_button = button(tr("Restore"), partial(self._set, False), "redo")
        self.setLayout(column(row(self.undo_button, self.restore_button, STRETCH), self.table))
        self.table.view.selectionModel().selectionChanged.connect(lambda *_: self._enable())

    def show_holdings(self, holdings: data_review.Holdings) -> None:
        chosen, self._actions = self._chosen(), holdings.actions
        states = {
            True: Status(tr("Undone"), Severity.NEUTRAL),
            False: Status(tr("In force"), Severity.GOOD),
        }
        rows = [(a.id, a.time, states[a.undone], data_review.describe(a)) for a in self._actions]
        heads = [tr("Entry"), tr("When"), tr("State"), tr("What")]
        self.table.show_table(Table.of_rows(heads, rows))
        numbers = [action.id for action in self._actions]
        self.table.view.selectRow(numbers.index(chosen.id) if chosen else 0)
        self._enable()

    def _chosen(self) -> Action | None:
        return next((self._actions[index] for index in self.table.selected_rows()), None)

    def _enable(self) -> None:
        chosen = None if self._session.project.read_only else self._chosen()
        self.undo_button.setEnabled(chosen is not None and not chosen.undone)
        self.restore_button.setEnabled(chosen is not None and chosen.undone)

    def _set(self, undone: bool) -> None:
        if chosen := self._chosen():
            self._session.edit(lambda project: data_review.undo(project, chosen.id, undone))
