"""The dated events that the models respect."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from dam_gui.presentation.labels import EVENT_LABELS
from dam_gui.presentation.table import Table
from dam_gui.project.register import Event
from dam_gui.support.language import tr
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button, column, date_box, date_of, label, panel, row
from dam_gui.workflows import data_review


class EventsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._events: list[Event] = []
        self.table = TableView(session, tr("Events"))
        self.date, self.kind, self.point = date_box(), QComboBox(), QComboBox()
        self.note = QLineEdit(placeholderText=tr("Note"))
        self.point.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        for field, name in (
            (self.date, tr("Date")),
            (self.kind, tr("Event")),
            (self.point, tr("Point")),
        ):
            field.setAccessibleName(name)
        for kind, text in EVENT_LABELS.items():
            self.kind.addItem(tr(text), kind)
        self.add_button = button(tr("Add"), self._add, "plus")
        self.remove_button = button(tr("Remove"), self._remove, "minus")
        form = panel(
            row(self.date, self.kind, self.point, self.note, self.add_button, self.remove_button)
        )
        form.setEnabled(not session.project.read_only)
        advice = label(
            tr(
                "An event changes no stored reading. It tells the models that the record may "
                "step, or behave differently, from that date on."
            )
        )
        self.setLayout(column(advice, form, self.table))
        self.table.view.selectionModel().selectionChanged.connect(lambda *_: self._enable())

    def show_holdings(self, holdings: data_review.Holdings) -> None:
        self._events, chosen = holdings.events, self.point.currentData()
        self.point.clear()
        self.point.addItem(tr("All points"), None)
        for entry in holdings.instruments:
            self.point.addItem(entry.name, entry.name)
        self.point.setCurrentIndex(max(0, self.point.findData(chosen)))
        rows = [
            (event.date, tr(EVENT_LABELS[event.kind]), event.point or tr("All points"), event.note)
            for event in self._events
        ]
        heads = [tr("Date"), tr("Event"), tr("Point"), tr("Note")]
        self.table.show_table(Table.of_rows(heads, rows))
        self._enable()

    def _enable(self) -> None:
        self.remove_button.setEnabled(bool(self.table.selected_rows()))

    def _add(self) -> None:
        day = date_of(self.date)
        event = Event(day, self.kind.currentData(), self.point.currentData(), self.note.text())
        self.note.clear()
        self._session.edit(lambda project: data_review.add_events(project, [event]))

    def _remove(self) -> None:
        events = [self._events[index] for index in self.table.selected_rows()]
        self._session.edit(lambda project: data_review.remove_events(project, events))
