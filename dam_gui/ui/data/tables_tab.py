"""The stored data of each kind, as a table and a plot."""

from functools import partial

from PySide6.QtWidgets import QLayout

from dam_gui.presentation.plots.data import Panel, draw_sketch, sketch
from dam_gui.presentation.table import Column, Table
from dam_gui.project import Project, records
from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS
from dam_gui.ui.data.edit_forms import PitForm
from dam_gui.ui.data.titles import title_of
from dam_gui.ui.layouts import STRETCH, column, row, split
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import ChoiceBox, button
from dam_gui.workflows import hand_entry
from dam_gui.workflows.holdings import Holdings


class TablesTab(Pane[Holdings]):
    def build(self) -> QLayout:
        self.kind, self.lift = ChoiceBox(tr("Kind of data")), ChoiceBox(tr("Lift"))
        for box in (self.kind, self.lift):
            box.activated.connect(self._load)
        self.table, self.plot = TableView(self.session), PlotView(tr("data"))
        self.correct_button = button(tr("Correct…"), self._correct, "pencil-outline")
        self.table.opened.connect(lambda _: self._correct())
        top = row(self.kind, self.lift, self.correct_button, STRETCH)
        return column(top, split(self.table, self.plot, 1, 1))

    def _correct(self) -> None:
        if self.kind.key == "pits" and self.session.writable:
            rows = self.table.selected_rows()[:1] or [0]
            self.session.load(
                hand_entry.stored_pits, lambda pits: PitForm(self, pits.take(rows)).open()
            )

    def fill(self) -> None:
        held = [
            kind for kind, count in self.view.counts.items() if count and not KINDS[kind].register
        ]
        self.kind.offer({kind: tr(KINDS[kind].label) for kind in held})
        self.lift.offer({name: name for name in self.view.lifts})
        self._load()

    def _load(self) -> None:
        kind = self.kind.key or "readings"
        self.correct_button.setVisible(kind == "pits" and self.session.writable)
        self.lift.setVisible(kind == "roller")
        lift = self.lift.key if kind == "roller" else None
        self.table.title.setText(tr(KINDS[kind].label))
        self.session.load(partial(_loaded, kind, lift), self._show)

    def _show(self, loaded: tuple[Table, list[Panel]]) -> None:
        self.table.show_table(loaded[0])
        self.plot.show_figure(partial(draw_sketch, loaded[1]))


def _loaded(kind: str, lift: str | None, project: Project) -> tuple[Table, list[Panel]]:
    with project.read() as db:
        frame = records.load(db, kind, lift)
        entries = {entry.name: entry for entry in records.instruments(db)}
    table = Table([Column(title_of(kind, name), frame[name].to_numpy()) for name in frame.columns])
    if KINDS[kind].dated and kind != "readings":
        frame = frame.melt(KINDS[kind].clock, var_name="point").dropna()
        frame = frame.rename(columns={KINDS[kind].clock: "date"})
    return table, sketch(kind, frame, entries) if len(frame) else []
