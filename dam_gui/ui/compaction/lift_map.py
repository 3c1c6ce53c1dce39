"""A lift's map with its layers, and the tables under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.presentation import lift_tables as tables
from dam_gui.presentation.plots.lift_map import LAYERS, draw_lift
from dam_gui.presentation.table import Column, Table
from dam_gui.support.language import tr
from dam_gui.ui.layouts import STRETCH, column, panel, row, split, tabbed
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import ChoiceBox, button, translated
from dam_gui.workflows.lift_register import LiftView


class LiftDetail(QWidget):
    signing = Signal(str)
    """The action that the user wants to enter in the register."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._view: LiftView | None = None
        self._patch: int | None = None
        self.live = False
        self.map = PlotView()
        self.layer_box = ChoiceBox(tr("Map"), translated(LAYERS))
        self.layer_box.currentIndexChanged.connect(lambda _: self._draw(self.map.zoomed))
        self.patches, self.notes, self.register = (TableView(session) for _ in range(3))
        self.patches.chosen.connect(self._frame)
        self.sign_buttons = {
            action: button(title, partial(self.signing.emit, action), icon)
            for action, title, icon in (
                ("re-rolled", tr("Re-rolled…"), "restore"),
                ("retested", tr("Retested…"), "shovel"),
                ("released", tr("Release…"), "check-decagram-outline"),
                ("withdrawn", tr("Withdraw the release…"), "undo"),
            )
        }
        self._makers: dict[TableView, tuple[str, Callable[[Assessment], Table]]] = {
            self.patches: (tr("Weak patches"), partial(tables.patch_table, extents=True)),
            TableView(session): (tr("By cause"), tables.cause_table),
            TableView(session): (tr("Pits"), tables.lift_pit_table),
            TableView(session): (tr("Next pit"), tables.next_pit_table),
            TableView(session): (tr("Rollers"), tables.roller_table),
            self.notes: (tr("Notes"), self._notes),
            TableView(session): (tr("Cells"), tables.cell_table),
        }
        self.tabs = tabbed(*((title, table) for table, (title, _) in self._makers.items()))
        signatures = column(*self.sign_buttons.values(), STRETCH)
        self.tabs.addTab(panel(row(self.register, signatures), 4), tr("Register"))
        self.tabs.currentChanged.connect(lambda _: self._fill_table())
        self.setLayout(column(split(self.map, self.tabs, 13, 6, stacked=True), tight=True))

    def show_lift(self, view: LiftView) -> None:
        same = self._view is not None and self._view.status.name == view.status.name
        self._view, self._patch, self.map.name = view, None, view.status.name
        for action, sign in self.sign_buttons.items():
            sign.setVisible(view.status.released == (action == "withdrawn"))
        self.register.show_table(tables.register_table(view.status.entries[::-1]))
        count = len(self._notes(view.assessment)) if view.assessment else 0
        title = tr("Notes ({count})", count=count) if count else tr("Notes")
        self.tabs.setTabText(self.tabs.indexOf(self.notes), title)
        self._fill_table()
        self._draw(same and self.map.zoomed)

    def _fill_table(self) -> None:
        table, result = self.tabs.currentWidget(), self._view.assessment if self._view else None
        if isinstance(table, TableView):
            table.show_table(self._makers[table][1](result) if result else Table([]))

    def _notes(self, result: Assessment) -> Table:
        notes = [*(self._view.blockers() if self._view else ()), *map(str, result.remarks)]
        return Table([Column(tr("Note"), notes)])

    def _frame(self, patch: int) -> None:
        self._patch = patch
        self._draw(self.map.zoomed)

    def _draw(self, keep_view: bool) -> None:
        if self._view and (result := self._view.assessment):
            self.map.redraw(
                partial(draw_lift, result, self.layer_box.key, self._patch, rollers=self.live),
                keep_view,
            )
        else:
            self.map.show_message(tr("Press Assess to map it."))
