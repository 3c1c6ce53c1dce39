"""Acknowledging alarms, and setting limits."""

from dataclasses import astuple
from functools import partial

from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.support.language import captioned, prose, tr
from dam_gui.ui.form import Change, Form, NumberTable
from dam_gui.ui.page import Page
from dam_gui.ui.signer import sign_as, signer
from dam_gui.ui.widgets import date_box, date_of, label
from dam_gui.workflows import checking

_MOST_QUOTED = 4


class AcknowledgeForm(Form):
    def __init__(self, page: Page, alarms: list[Alarm]) -> None:
        advice = tr(
            "Training may then learn from their readings. Exclude faulty ones on the Data page."
        )
        heading = tr("Alarms to acknowledge: {count}", count=len(alarms))
        super().__init__(page, tr("Acknowledge"), heading, tr("Sign"))
        self._alarms = [alarm.number for alarm in alarms]
        for alarm in alarms[:_MOST_QUOTED]:
            self.fields.addRow(label(captioned(alarm.point, prose(alarm.episode.reasons))))
        self.person = self.fields.text(tr("Name"), signer())
        self.day = self.fields.add(tr("Date"), date_box())
        self.comment = self.fields.text(tr("Comment"))
        self.fields.addRow(label(advice))
        self.setMinimumWidth(560)

    def change(self) -> Change:
        day = date_of(self.day).date()
        signed = Acknowledgement(sign_as(self.person.text()), day, self.comment.text().strip())
        return partial(checking.acknowledge, numbers=self._alarms, signed=signed)


class LimitsForm(Form):
    def __init__(self, page: Page, limits: dict[str, Limits]) -> None:
        advice = tr(
            "Limits are in each point's unit and hold up or down. The difference is from the "
            "nearest point. An empty cell takes the first row's limit, or none."
        )
        super().__init__(page, tr("Limits"), advice)
        self._names = list(limits)
        heads = [tr("Value"), tr("Monthly rate"), tr("Difference"), tr("Overdue (days)")]
        self.table = NumberTable(heads, map(astuple, limits.values()), len(limits))
        self.table.setVerticalHeaderLabels([name or tr("Every point") for name in limits])
        self.body.addWidget(self.table)
        self.resize(640, 460)

    def change(self) -> Change:
        rows = zip(self._names, self.table.read(), strict=True)
        return partial(checking.set_limits, limits={name: Limits(*own) for name, own in rows})
