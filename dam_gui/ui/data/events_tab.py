"""The dated events that the models respect."""

from PySide6.QtWidgets import QLayout, QLineEdit

from dam_gui.presentation.labels import EVENT_LABELS
from dam_gui.project.register import Event
from dam_gui.support.language import tr
from dam_gui.ui.layouts import column, panel, row
from dam_gui.ui.page import Pane
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import ChoiceBox, button, date_box, date_of, label, translated
from dam_gui.workflows import data_review
from dam_gui.workflows.holdings import Holdings


class EventsTab(Pane[Holdings]):
    def build(self) -> QLayout:
        self.table = TableView(self.session, tr("Events"))
        self.date, self.point = date_box(), ChoiceBox(tr("Point"))
        self.date.setAccessibleName(tr("Date"))
        self.kind = ChoiceBox(tr("Event"), translated(EVENT_LABELS))
        self.note = QLineEdit(placeholderText=tr("Note"))
        self.add_button = button(tr("Add"), self._add, "plus")
        self.remove_button = button(tr("Remove"), self._remove, "minus")
        form = panel(
            row(self.date, self.kind, self.point, self.note, self.add_button, self.remove_button)
        )
        form.setEnabled(self.session.writable)
        advice = label(
            tr(
                "An event changes no stored reading. It tells the models that the record may "
                "step, or behave differently, from that date on."
            )
        )
        self.table.selection_changed.connect(self._enable)
        return column(advice, form, self.table)

    def fill(self) -> None:
        points = {entry.name: entry.name for entry in self.view.instruments}
        self.point.offer({None: tr("All points"), **points})
        rows = [
            (event.date, tr(EVENT_LABELS[event.kind]), event.point or tr("All points"), event.note)
            for event in self.view.events
        ]
        heads = [tr("Date"), tr("Event"), tr("Point"), tr("Note")]
        self.table.show_rows(heads, rows)
        self._enable()

    def _enable(self) -> None:
        self.remove_button.setEnabled(bool(self.table.selected_rows()))

    def _add(self) -> None:
        day = date_of(self.date)
        event = Event(day, self.kind.key, self.point.key, self.note.text())
        self.note.clear()
        self.session.edit(lambda project: data_review.add_events(project, [event]))

    def _remove(self) -> None:
        events = self.table.selected(self.view.events)
        self.session.edit(lambda project: data_review.remove_events(project, events))
