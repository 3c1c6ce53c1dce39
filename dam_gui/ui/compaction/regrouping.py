"""The forms that split, rename, merge and remove lifts, move a pit, and set drum widths."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from dam_gui.support.clock import time_text
from dam_gui.support.language import listed, tr
from dam_gui.ui.form import Change, Form
from dam_gui.ui.page import Page
from dam_gui.ui.widgets import ask_file, button
from dam_gui.workflows import regrouping
from dam_gui.workflows.lift_register import LiftView
from dam_gui.workflows.specifying import set_drum_widths


class SplitForm(Form):
    def __init__(self, page: Page, view: LiftView) -> None:
        advice = tr(
            "These are the lifts found in the log. Parts given one name stay together, and a part"
            " with no name is left out."
        )
        super().__init__(page, tr("Split lift {lift}", lift=view.status.name), advice)
        self._lift, self._proposed = view.status.name, list[regrouping.Proposed]()
        self.names: list[QLineEdit] = []
        self.buttons.insertWidget(0, button(tr("Zones from DXF…"), self._open_drawing))
        self._propose(None)

    def change(self) -> Change:
        names = [field.text() for field in self.names]
        return partial(regrouping.split_lift, lift=self._lift, proposed=self._proposed, names=names)

    def _open_drawing(self) -> None:
        if path := ask_file(self, tr("Open a drawing"), "DXF (*.dxf)"):
            self._propose(path)

    def _propose(self, zones: Path | None) -> None:
        work = partial(regrouping.propose_split, lift=self._lift, zones=zones)
        job = self.session.load(work, lambda _: None, lambda _: None)
        # Bound to this dialog, so that Qt drops them if it is closed first.
        job.succeeded.connect(self._offer)
        job.refused.connect(self._refused)

    def _offer(self, proposed: list[regrouping.Proposed]) -> None:
        while self.fields.rowCount():
            self.fields.removeRow(0)
        self._proposed, self.names = proposed, []
        for each in proposed:
            period = f"{time_text(each.first)[:16]} – {time_text(each.last)[5:16]}"
            level = f"{each.elevation:.2f} m" * (each.elevation == each.elevation)
            title = listed(filter(None, (period, level, each.part.zone)))
            self.names.append(self.fields.text(title, each.part.lift))


class MergeForm(Form):
    def __init__(self, page: Page, view: LiftView) -> None:
        advice = tr("Its pits and register go with it. The history can undo this.")
        super().__init__(page, tr("Lift {lift}", lift=view.status.name), advice)
        self._lift = view.status.name
        self.name = self.fields.text(tr("New name"), self._lift)
        others = {s.name: s.name for s in view.lifts if s.logged and s.name != self._lift}
        self.other = self.fields.choice(tr("Merge with"), {"": tr("Nothing")} | others)

    def change(self) -> Change:
        sources = [self._lift, *filter(None, [self.other.key])]
        return partial(regrouping.merge_lifts, sources=sources, name=self.name.text())


class RemoveForm(Form):
    def __init__(self, page: Page, view: LiftView) -> None:
        advice = tr("Its log and boundary go, and its pits stay. The history can undo this.")
        super().__init__(page, tr("Lift {lift}", lift=view.status.name), advice, tr("Remove"))
        self._lift = view.status.name

    def change(self) -> Change:
        return partial(regrouping.remove_lift, lift=self._lift)


class AssignForm(Form):
    def __init__(self, page: Page, view: LiftView) -> None:
        advice = tr("The pit will count for that lift alone. The history can undo this.")
        super().__init__(page, tr("Assign a pit"), advice)
        pits = view.assessment.acceptance.pits.names if view.assessment else ()
        self.pit = self.fields.choice(tr("Pit"), {name: name for name in pits})
        self.pit.setEditable(True)
        self.lift = self.fields.choice(
            tr("Lift"), {s.name: s.name for s in view.lifts}, view.status.name
        )

    def change(self) -> Change:
        return partial(regrouping.assign_pits, pits=[self.pit.currentText()], lift=self.lift.key)


class DrumsForm(Form):
    def __init__(self, page: Page, view: LiftView, widths: dict[str, float]) -> None:
        advice = tr("A roller is listed once a lift whose log names it has been assessed.")
        super().__init__(page, tr("Drum width (m)"), advice)
        named = [roller.name for roller in view.assessment.rollers] if view.assessment else []
        for name in sorted({*widths, *named} - {""}):
            self.add_number(name, name, widths.get(name), tr("As in the lift's setup"))

    def change(self) -> Change:
        return partial(set_drum_widths, widths=self.read_numbers())
