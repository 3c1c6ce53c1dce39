"""The criteria for casting the slab, and the stages as the engineer knows them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDateEdit, QListWidget, QListWidgetItem

from dam_gui.presentation.construction_text import STAGE_LABELS
from dam_gui.settlement.construction.summary import Construction
from dam_gui.settlement.records.stages import Stage
from dam_gui.support.language import tr
from dam_gui.ui.form import Change, Form, SettingsForm
from dam_gui.ui.layouts import row
from dam_gui.ui.page import Page
from dam_gui.ui.widgets import ChoiceBox, button, date_box, day_of, label, show_day, translated
from dam_gui.workflows.construction import set_criteria, set_stages


class CriteriaForm(SettingsForm):
    def __init__(self, page: Page, state: Construction) -> None:
        advice = tr("Take both from the dam's own specification. A month is 30 days.")
        super().__init__(page, tr("Criteria for casting the slab"), advice)
        self._criteria = state.criteria
        self.add_setting(state.criteria, "rate", tr("Greatest rate (mm a month)"))
        self.add_setting(state.criteria, "rest", tr("Least rest (months)"))
        self.left_out = QListWidget()
        for name in dict.fromkeys([*(cell.name for cell in state.cells), *state.criteria.left_out]):
            ticked = Qt.CheckState(2 * (name in state.criteria.left_out))
            QListWidgetItem(name, self.left_out).setCheckState(ticked)
        self.fields.addRow(label(tr("Cells to leave out; the report names them")))
        self.fields.addRow(self.left_out)

    def change(self) -> Change:
        items = map(self.left_out.item, range(self.left_out.count()))
        names = tuple(item.text() for item in items if item.checkState() is Qt.CheckState.Checked)
        criteria = replace(self.read_settings(self._criteria), left_out=names)
        return partial(set_criteria, criteria=criteria)


class StagesForm(Form):
    def __init__(self, page: Page, state: Construction) -> None:
        advice = tr(
            "The rest before casting, and the hand methods' period, go by these stages. Remove "
            "them all to have them found from the fill and the level again."
        )
        super().__init__(page, tr("Stages"), advice)
        self._day = state.day
        self.rows: list[tuple[ChoiceBox, QDateEdit, QCheckBox, QDateEdit]] = []
        for stage in state.stages:
            self.add_row(stage)
        self.add_button = button(tr("Add"), lambda: self.add_row(Stage("rest", self._day)), "plus")
        self.buttons.insertWidget(0, self.add_button)

    def add_row(self, stage: Stage) -> None:
        kind = ChoiceBox(tr("Stage"), translated(STAGE_LABELS) | {"": tr("Remove")}, stage.kind)
        first, ended, last = date_box(), QCheckBox(tr("To")), date_box()
        show_day(first, stage.first)
        show_day(last, stage.last or self._day)
        ended.setChecked(True)
        ended.toggled.connect(last.setEnabled)
        ended.setChecked(stage.last is not None)
        self.rows.append((kind, first, ended, last))
        self.fields.addRow(row(*self.rows[-1]))

    def change(self) -> Change:
        stages = [
            Stage(kind.key, day_of(first), day_of(last) if ended.isChecked() else None)
            for kind, first, ended, last in self.rows
            if kind.key
        ]
        return partial(set_stages, stages=stages, until=self._day)
