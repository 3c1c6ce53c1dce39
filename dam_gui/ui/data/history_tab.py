"""Every import and edit, any of which can be undone and restored."""

from functools import partial

from PySide6.QtWidgets import QLayout

from dam_gui.presentation.table import Status
from dam_gui.project.history import Action
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.page import Pane
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button
from dam_gui.workflows import data_review, undoing
from dam_gui.workflows.holdings import Holdings


class HistoryTab(Pane[Holdings]):
    def build(self) -> QLayout:
        self._actions: list[Action] = []
        self.table = TableView(self.session, tr("History"))
        self.undo_button = button(tr("Undo this entry"), partial(self._set, True), "undo")
        self.restore_button = button(tr("Restore"), partial(self._set, False), "redo")
        self.table.selection_changed.connect(self._enable)
        return column(row(self.undo_button, self.restore_button, STRETCH), self.table)

    def fill(self) -> None:
        chosen, self._actions = self._chosen(), self.view.actions
        states = {
            True: Status(tr("Undone"), Severity.NEUTRAL),
            False: Status(tr("In force"), Severity.GOOD),
        }
        rows = [(a.id, a.time, states[a.undone], data_review.describe(a)) for a in self._actions]
        heads = [tr("Entry"), tr("When"), tr("State"), tr("What")]
        self.table.show_rows(heads, rows)
        self.table.select([action.id for action in self._actions], chosen and chosen.id)
        self._enable()

    def _chosen(self) -> Action | None:
        return next(iter(self.table.selected(self._actions)), None)

    def _enable(self) -> None:
        chosen = None if self.session.project.read_only else self._chosen()
        self.undo_button.setEnabled(chosen is not None and not chosen.undone)
        self.restore_button.setEnabled(chosen is not None and chosen.undone)

    def _set(self, undone: bool) -> None:
        if chosen := self._chosen():
            self.session.edit(lambda project: undoing.undo(project, chosen.id, undone))
