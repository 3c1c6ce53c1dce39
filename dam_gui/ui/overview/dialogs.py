"""Acknowledging alarms, and setting limits."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.support.language import captioned, prose, tr
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import Banner, column, date_box, date_of, dialog_buttons, label
from dam_gui.workflows import checking

_MOST_QUOTED = 4


class AcknowledgeDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, alarms: list[Alarm]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Acknowledge"))
        self._session, self._numbers = session, [alarm.number for alarm in alarms]
        self.name, self.comment = QLineEdit(str(QSettings().value("person", ""))), QLineEdit()
        self.day = date_box()
        self.problem = Banner()
        form = QFormLayout()
        form.addRow(tr("Name"), self.name)
        form.addRow(tr("Date"), self.day)
        form.addRow(tr("Comment"), self.comment)
        quoted = [
            label(captioned(a.point, prose(a.episode.reasons))) for a in alarms[:_MOST_QUOTED]
        ]
        heading = label(tr("Alarms to acknowledge: {count}", count=len(alarms)), bold=True)
        effect = tr(
            "Training may then learn from their readings. Exclude faulty ones on the Data page."
        )
        self.setLayout(
            column(heading, *quoted, form, label(effect), self.problem, dialog_buttons(self))
        )
        self.setMinimumWidth(560)

    def accept(self) -> None:
        day = date_of(self.day).date()
        signed = Acknowledgement(self.name.text().strip(), day, self.comment.text().strip())
        QSettings().setValue("person", signed.by)
        self._session.edit(
            lambda project: checking.acknowledge(project, self._numbers, signed),
            lambda _: self.done(QDialog.DialogCode.Accepted),
            self.problem.say,
        )


class LimitsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, limits: dict[str, Limits]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Limits"))
        self._session, self._names = session, list(limits)
        heads = [tr("Value"), tr("Rate a month"), tr("Difference"), tr("Overdue (days)")]
        self.table = QTableWidget(len(limits), len(heads))
        self.table.setHorizontalHeaderLabels(heads)
        self.table.setVerticalHeaderLabels([name or tr("Every point") for name in limits])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place, own in enumerate(limits.values()):
            for kind, limit in enumerate(vars(own).values()):
                if limit is not None:
                    self.table.setItem(place, kind, QTableWidgetItem(f"{limit:g}"))
        self.problem = Banner()
        advice = tr(
            "Limits are in each point's unit and hold up or down. The difference is from the "
            "nearest point. An empty cell takes the first row's limit, or none."
        )
        self.setLayout(column(label(advice), self.table, self.problem, dialog_buttons(self)))
        self.resize(640, 460)

    def accept(self) -> None:
        self.table.setCurrentCell(-1, -1)  # commits a cell that is still being edited
        try:
            limits = {
                name: Limits(
                    *(self._number(place, kind) for kind in range(self.table.columnCount()))
                )
                for place, name in enumerate(self._names)
            }
        except ValueError:
            self.problem.say(tr("A limit must be a number above zero."))
            return
        self._session.edit(
            lambda project: checking.set_limits(project, limits),
            lambda _: self.done(QDialog.DialogCode.Accepted),
            self.problem.say,
        )

    def _number(self, place: int, kind: int) -> float | None:
        item = self.table.item(place, kind)
        return float(item.text()) if item and item.text().strip() else None
