"""The forms in which the engineer states things: specification, setup, settings, signature."""

from dataclasses import astuple
from functools import partial

from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.compaction.acceptance.specification import (
    CRITERIA,
    RULES,
    STATED,
    LiftSetup,
    Reference,
    SieveLimit,
    Specification,
)
from dam_gui.compaction.density.settings import Settings
from dam_gui.presentation.labels import input_label, zone_label
from dam_gui.presentation.lift_tables import summary_lines
from dam_gui.support.clock import days_of
from dam_gui.support.language import mark, prose, tr
from dam_gui.support.messages import words
from dam_gui.ui.form import Change, Form, NumberTable, SettingsForm
from dam_gui.ui.page import Page
from dam_gui.ui.signer import sign_as, signer
from dam_gui.ui.widgets import ChoiceBox, date_box, date_of, label
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.lift_register import LiftView, record
from dam_gui.workflows.lifts import set_up_lift
from dam_gui.workflows.specifying import changes_between, specify

_REFERENCE_ROWS = 12
_SIGNING = {
    "re-rolled": mark("Record the re-rolling"),
    "retested": mark("Record a retest"),
    "released": mark("Confirm the release"),
    "withdrawn": mark("Withdraw the release"),
}


class SpecificationForm(Form):
    def __init__(
        self, page: Page, zone: str, present: Specification, proposal: Specification | None = None
    ) -> None:
        advice = tr(
            "This holds for every lift of the zone that is not yet released. An empty field sets "
            "no limit."
        )
        super().__init__(page, tr("Specification of {zone}", zone=zone_label(zone)), advice)
        self._zone, self._present, rule = zone, present, proposal or present
        criteria = {key: words(f"criterion.{key}") for key in CRITERIA}
        self.criterion = self.fields.choice(tr("Criterion"), criteria, rule.criterion)
        self.add_number("target", tr("Limit"), rule.target, tr("No limit"))
        self.add_number("specific_gravity", tr("Specific gravity"), rule.specific_gravity)
        heads = [tr("P5 (%)"), tr("Maximum (g/cm³)"), tr("Minimum (g/cm³)")]
        self.references = NumberTable(heads, map(astuple, rule.references), _REFERENCE_ROWS)
        self.references.verticalHeader().hide()
        self.references.setMinimumWidth(380)
        self.fields.addRow(label(tr("Reference densities: one row, or one for each P5")))
        self.fields.addRow(self.references)
        heads = [
            words(f"quantity.{name}") for name in ("sieve_size", "least_passing", "most_passing")
        ]
        self.envelope = NumberTable(
            heads, map(astuple, rule.envelope), len(rule.envelope) + _REFERENCE_ROWS
        )
        self.envelope.verticalHeader().hide()
        self.envelope.setMinimumWidth(460)
        self.fields.addRow(label(tr("Grading envelope")))
        self.fields.addRow(self.envelope)
        self.dated, self.since = (
            self.fields.tick(tr("Only for the lifts begun from a date")),
            date_box(),
        )
        self.fields.add(tr("Date"), self.since).setEnabled(False)
        self.dated.toggled.connect(self.since.setEnabled)
        self.new_column()
        for key in RULES:
            blank = tr("No limit") if getattr(Specification(), key) is None else ""
            self.add_number(key, words(f"rule.{key}"), getattr(rule, key), blank)
        self.criterion.currentIndexChanged.connect(self._follow_criterion)
        self._follow_criterion()

    def change(self) -> Change:
        rows = [row for row in self.envelope.read() if row != [None] * 3]
        envelope = tuple(
            SieveLimit(d or 0, low or 0, 100 if high is None else high) for d, low, high in rows
        )
        rule = Specification(
            self.criterion.key,
            references=self._references(),
            envelope=envelope,
            **self.read_numbers(),
        )
        since = float(days_of(date_of(self.since))) if self.dated.isChecked() else None
        changes = changes_between(self._present, rule) if since is None else vars(rule)
        return partial(specify, zone=self._zone, changes=changes, since=since)

    def _follow_criterion(self) -> None:
        self.references.setEnabled(self.criterion.key in ("compaction", "relative"))

    def _references(self) -> tuple[Reference, ...]:
        # A missing maximum becomes 0, which `Specification.check` refuses by name.
        return tuple(
            Reference(p5 or 0.0, densest or 0.0, loosest)
            for p5, densest, loosest in self.references.read()
            if (p5, densest, loosest) != (None, None, None)
        )


class SetupForm(Form):
    def __init__(self, page: Page, view: LiftView) -> None:
        advice = tr(
            "Values stated here fill in only what the records lack, and are printed in the report."
        )
        super().__init__(page, tr("Setup of lift {lift}", lift=view.status.name), advice)
        self._lift, setup = view.status.name, view.setup
        zones = {None: tr("As its pits say")} | {zone: zone_label(zone) for zone in view.zones}
        self.zone = self.fields.choice(tr("Zone"), zones, setup.zone)
        self.add_number("drum_width", tr("Drum width (m)"), setup.drum_width)
        self.add_number("cell", tr("Cell size (m)"), setup.cell, tr("0.5, or an export's own"))
        self.add_number("simulations", tr("Simulations"), setup.simulations)
        for name in STATED:
            self.add_number(name, input_label(name), setup.stated.get(name), tr("From the records"))
        vibrated = tr("Passes with no record of vibration were vibrating")
        self.vibrating = self.fields.tick(vibrated, setup.unrecorded_vibrate)

    def change(self) -> Change:
        numbers = self.read_numbers()
        setup = LiftSetup(
            self.zone.key,
            numbers["drum_width"],
            numbers["cell"],
            round(numbers["simulations"]),
            {name: numbers[name] for name in STATED if numbers[name] is not None},
            self.vibrating.isChecked(),
        )
        return partial(set_up_lift, lift=self._lift, setup=setup)


class CalibrationForm(SettingsForm):
    def __init__(self, page: Page, zone: str, settings: Settings) -> None:
        advice = tr("The defaults suit most sites. Calibrate again after a change.")
        super().__init__(page, tr("Advanced"), advice)
        self._zone, self._settings = zone, settings
        self.add_setting(settings, "swarm", tr("Number of fireflies"))
        self.add_setting(settings, "flights", tr("Iterations"))
        self.add_setting(settings, "most_trees", tr("Maximum number of trees"))
        self.add_setting(settings, "seed", tr("Seed"))

    def change(self) -> Change:
        return partial(choose, zone=self._zone, choice=self.read_settings(self._settings))


class SignForm(Form):
    def __init__(self, page: Page, view: LiftView, action: str) -> None:
        title = tr("Lift {lift}: {action}", lift=view.status.name, action=tr(_SIGNING[action]))
        super().__init__(page, title, tr("An entry in the register cannot be removed."), tr("Sign"))
        self._lift, self._action = view.status.name, action
        self.person = self.fields.text(tr("Name"), signer())
        self.pits: list[ChoiceBox] = []
        if action == "retested" and view.assessment:
            acceptance = view.assessment.acceptance
            short = acceptance.pits.take(acceptance.where(PitState.FAILED, PitState.MARGINAL)).names
            self.pits = [
                self.fields.choice(tr("Pit that failed"), {name: name for name in short}),
                self.fields.choice(tr("Retest pit"), {n: n for n in acceptance.pits.names[::-1]}),
            ]
        self.comment = self.fields.text(tr("Comment"))
        self.second = None
        if action == "released" and view.blockers():
            self.banner.say(prose(view.blockers()))
        elif action == "released" and view.assessment:
            self.banner.say(prose(summary_lines(view.assessment)), view.assessment.verdict.severity)
            if not view.assessment.map_passes:
                self.second = self.fields.text(tr("Second name"))

    def change(self) -> Change:
        entry = self._lift, self._action, sign_as(self.person.text()), self.comment.text()
        pit, retest = [box.currentText() for box in self.pits] or ("", "")
        second = self.second.text() if self.second else ""
        return lambda project: record(project, *entry, pit, retest, second)
