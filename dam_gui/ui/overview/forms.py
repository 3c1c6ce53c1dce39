"""Acknowledging alarms, and setting limits."""

from dataclasses import astuple
from functools import partial

from dam_gui.presentation.construction_text import STAGE_LABELS
from dam_gui.presentation.safety_tables import DIRECTION_LABELS, LEVEL_LABELS
from dam_gui.project import Project
from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm
from dam_gui.settlement.monitoring.limits import Grade, Limits
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, prose, tr
from dam_gui.ui.form import Change, Form, NumberTable
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.page import Page
from dam_gui.ui.signer import sign_as, signer
from dam_gui.ui.widgets import ChoiceBox, date_box, date_of, label, translated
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
            self.fields.addRow(label(captioned(alarm.point, prose(alarm.reasons))))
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
    def __init__(self, page: Page, limits: dict[Grade, dict[str, Limits]]) -> None:
        advice = tr(
            "Limits are in each point's unit. The difference is from the nearest point. An empty "
            "cell takes the first row's limit, or none. A limit for one direction or stage "
            "replaces the general one there."
        )
        super().__init__(page, tr("Limits"), advice)
        self._limits, self._names, self._grade = dict(limits), list(limits[Grade()]), Grade()
        self.level = ChoiceBox(tr("Level"), translated(LEVEL_LABELS))
        directions = {"": tr("Both directions")} | translated(DIRECTION_LABELS)
        self.direction = ChoiceBox(tr("Direction"), directions)
        self.stage = ChoiceBox(tr("Stage"), {"": tr("Every stage")} | translated(STAGE_LABELS))
        heads = [tr("Value"), tr("Monthly rate"), tr("Difference"), tr("Overdue (days)")]
        self.table = NumberTable(heads, map(astuple, limits[Grade()].values()), len(self._names))
        self.table.setVerticalHeaderLabels([name or tr("Every point") for name in self._names])
        self.body.addLayout(
            column(row(self.level, self.direction, self.stage, STRETCH), self.table)
        )
        for box in (self.level, self.direction, self.stage):
            box.currentIndexChanged.connect(self._switch)
        self.resize(640, 480)

    def change(self) -> Change:
        self._keep()
        return partial(_set_all, limits=self._limits)

    def _keep(self) -> None:
        rows = zip(self._names, self.table.read(), strict=True)
        self._limits[self._grade] = {name: Limits(*own) for name, own in rows}

    def _switch(self) -> None:
        try:
            self._keep()
        except InputError as error:
            self.banner.say(str(error))
        self._grade = Grade(self.level.key, self.direction.key, self.stage.key)
        own = self._limits.get(self._grade, {})
        self.table.show_numbers(astuple(own.get(name, Limits())) for name in self._names)
        self.table.setColumnHidden(3, self._grade != Grade())


def _set_all(project: Project, limits: dict[Grade, dict[str, Limits]]) -> None:
    for grade, own in limits.items():
        checking.set_limits(project, own, grade)
