"""The dialogs in which the engineer states things: specification, setup, settings, signature."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.compaction.acceptance.specification import (
    CRITERIA,
    RULES,
    STATED,
    LiftSetup,
    Reference,
    Specification,
)
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.tuning import LEAST_TREES
from dam_gui.presentation.labels import ACTION_LABELS, input_label, zone_label
from dam_gui.project import Project
from dam_gui.support.language import prose, tr
from dam_gui.support.messages import words
from dam_gui.ui.compaction.form import Form, number_text, parse_number
from dam_gui.ui.compaction.tab import choice_box, offer
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import label
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.lift_register import LiftView, login_name, record
from dam_gui.workflows.lifts import set_up_lift

_REFERENCE_ROWS = 12


class SpecificationForm(Form):
    def __init__(self, parent: QWidget, session: Session, zone: str, rule: Specification) -> None:
        advice = tr("This holds for every lift of the zone. An empty field sets no limit.")
        super().__init__(
            parent, session, tr("Specification of {zone}", zone=zone_label(zone)), advice
        )
        self._zone = zone
        self.criterion = self.add(tr("Criterion"), choice_box(tr("Criterion")))
        offer(self.criterion, {key: words(f"criterion.{key}") for key in CRITERIA}, rule.criterion)
        self.add_number("target", tr("Limit"), rule.target)
        self.add_number("specific_gravity", tr("Specific gravity"), rule.specific_gravity)
        self.references = QTableWidget(_REFERENCE_ROWS, 3)
        self._heads = [tr("P5 (%)"), tr("Maximum (g/cm³)"), tr("Minimum (g/cm³)")]
        self.references.setHorizontalHeaderLabels(self._heads)
        self.references.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.references.verticalHeader().hide()
        self.references.setTabKeyNavigation(False)
        self.references.setMinimumWidth(380)
        for row, reference in enumerate(rule.references):
            for place, value in enumerate((reference.p5, reference.densest, reference.loosest)):
                self.references.setItem(row, place, QTableWidgetItem(number_text(value)))
        self.rows.addRow(label(tr("Reference densities: one row, or one for each P5")))
        self.rows.addRow(self.references)
        self.new_column()
        for key in RULES:
            blank = tr("No limit") if getattr(Specification(), key) is None else ""
            self.add_number(key, words(f"rule.{key}"), getattr(rule, key), blank)
        self.criterion.currentIndexChanged.connect(self._follow_criterion)
        self._follow_criterion()

    def change(self) -> Callable[[Project], object]:
        numbers: dict[str, Any] = {key: self.optional(key) for key in self.fields}
        rule = Specification(self.criterion.currentData(), references=self._references(), **numbers)
        return partial(choose, zone=self._zone, choice=rule)

    def _follow_criterion(self) -> None:
        self.references.setEnabled(self.criterion.currentData() in ("compaction", "relative"))

    def _references(self) -> tuple[Reference, ...]:
        found = []
        for row in range(_REFERENCE_ROWS):
            items = [self.references.item(row, place) for place in range(3)]
            p5, densest, loosest = (item.text().strip() if item else "" for item in items)
            if p5 or densest or loosest:
                least = parse_number(loosest, self._heads[2]) if loosest else None
                at = parse_number(p5 or "0", self._heads[0])
                found.append(Reference(at, parse_number(densest, self._heads[1]), least))
        return tuple(found)


class SetupForm(Form):
    def __init__(self, parent: QWidget, session: Session, view: LiftView) -> None:
        advice = tr(
            "Values stated here fill in only what the records lack, and are printed in the report."
        )
        super().__init__(parent, session, tr("Setup of lift {lift}", lift=view.status.name), advice)
        self._lift, setup = view.status.name, view.setup
        self.zone = self.add(tr("Zone"), choice_box(tr("Zone")))
        self.zone.addItem(tr("As its pits say"), None)
        for zone in view.zones:
            self.zone.addItem(zone_label(zone), zone)
        self.zone.setCurrentIndex(
            0 if setup.zone is None else max(self.zone.findData(setup.zone), 0)
        )
        self.add_number("drum_width", tr("Drum width (m)"), setup.drum_width)
        self.add_number("cell", tr("Cell size (m)"), setup.cell, tr("0.5, or an export's own"))
        self.add_number("simulations", tr("Simulations"), setup.simulations)
        for name in STATED:
            self.add_number(name, input_label(name), setup.stated.get(name), tr("From the records"))
        self.vibrating = QCheckBox(tr("Passes with no record of vibration were vibrating"))
        self.vibrating.setChecked(setup.unrecorded_vibrate)
        self.rows.addRow(self.vibrating)

    def change(self) -> Callable[[Project], object]:
        setup = LiftSetup(
            self.zone.currentData(),
            self.number("drum_width"),
            self.optional("cell"),
            round(self.number("simulations")),
            {name: value for name in STATED if (value := self.optional(name)) is not None},
            self.vibrating.isChecked(),
        )
        return partial(set_up_lift, lift=self._lift, setup=setup)


class SettingsForm(Form):
    def __init__(self, parent: QWidget, session: Session, zone: str, settings: Settings) -> None:
        advice = tr("The defaults suit most sites. Calibrate again after a change.")
        super().__init__(parent, session, tr("Advanced"), advice)
        self._zone, self._settings = zone, settings
        self.boxes: dict[str, QSpinBox] = {}
        for key, title, least, most in (
            ("fireflies", tr("Number of fireflies"), 5, 200),
            ("iterations", tr("Iterations"), 10, 1000),
            ("most_trees", tr("Most trees"), 2 * LEAST_TREES, 1000),
            ("seed", tr("Seed"), 0, 2**31 - 1),
        ):
            self.boxes[key] = self.add(title, QSpinBox(minimum=least, maximum=most))
            self.boxes[key].setValue(getattr(settings, key))

    def change(self) -> Callable[[Project], object]:
        values: dict[str, Any] = {key: box.value() for key, box in self.boxes.items()}
        return partial(choose, zone=self._zone, choice=replace(self._settings, **values))


class SignForm(Form):
    def __init__(self, parent: QWidget, session: Session, view: LiftView, action: str) -> None:
        title = tr("Lift {lift}: {action}", lift=view.status.name, action=tr(ACTION_LABELS[action]))
        super().__init__(parent, session, title, tr("An entry in the register cannot be removed."))
        self._lift, self._action = view.status.name, action
        self.save_button.setText(tr("Sign"))
        self.add_text("person", tr("Name"), signer())
        self.pit, self.retest = (
            choice_box(tr("Pit that failed")),
            choice_box(tr("Pit that retested it")),
        )
        if action == "retested" and view.assessment:
            acceptance = view.assessment.acceptance
            short = acceptance.pits.take(acceptance.where(PitState.FAILED, PitState.MARGINAL)).names
            for box, names in ((self.pit, short), (self.retest, acceptance.pits.names[::-1])):
                offer(self.add(box.toolTip(), box), {name: name for name in names})
        self.add_text("comment", tr("Comment"))
        if action == "released" and view.blockers():
            self.banner.say(prose(view.blockers()))

    def change(self) -> Callable[[Project], object]:
        person, comment = self.fields["person"].text(), self.fields["comment"].text()
        QSettings().setValue("signer", person)
        details = (
            self._lift,
            self._action,
            person,
            comment,
            self.pit.currentText(),
            self.retest.currentText(),
        )
        return lambda project: record(project, *details)


def signer() -> str:
    """Whoever signed last on this PC."""
    return str(QSettings().value("signer", "")) or login_name()
