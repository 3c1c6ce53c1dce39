"""A lift's map with its layers, and the tables under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.presentation import lift_tables as tables
from dam_gui.presentation.plots.canvas import Canvas, Figure
from dam_gui.presentation.plots.lift_map import LAYERS, draw_lift
from dam_gui.presentation.table import Column, Table
from dam_gui.support.language import tr
from dam_gui.ui.compaction.tab import choice_box
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, button, column, panel, row, stacked
from dam_gui.workflows.lift_register import LiftView


class MapView(PlotView):
    """Stays where the user has zoomed to when it is drawn again."""

    @property
    def zoomed(self) -> bool:
        return any(not all(plot.vb.autoRangeEnabled()) for plot in self.canvas.plots.values())

    def show_map(self, figure: Figure, keep_view: bool) -> None:
        views = [plot.vb.viewRect() for plot in self.canvas.plots.values()] if keep_view else []

        def draw(canvas: Canvas) -> None:
            figure(canvas)
            for plot, view in zip(canvas.plots.values(), views, strict=False):
                plot.setRange(view, padding=0)

        self.show_figure(draw)


class LiftDetail(QWidget):
    signing = Signal(str)
    """The action that the user wants to enter in the register."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._view: LiftView | None = None
        self._patch: int | None = None
        self.map = MapView()
        self.layer_box = choice_box(tr("Map"), {key: tr(title) for key, title in LAYERS.items()})
        self.layer_box.currentIndexChanged.connect(lambda _: self._draw(self.map.zoomed))
        self.patches, self.causes, self.pits = (TableView(session) for _ in range(3))
        self.next_pits, self.notes, self.cells, self.register = (
            TableView(session) for _ in range(4)
        )
        self.patches.chosen.connect(self._frame)
        self.sign_buttons = {
            action: button(title, partial(self.signing.emit, action), icon)
            for action, title, icon in (
                ("re-rolled", tr("Re-rolled…"), "restore"),
                ("retested", tr("Retested…"), "shovel"),
                ("released", tr("Release…"), "check-decagram-outline"),
            )
        }
        self._makers: dict[TableView, tuple[str, Callable[[Assessment], Table]]] = {
            self.patches: (tr("Weak patches"), partial(tables.patch_table, extents=True)),
            self.causes: (tr("By cause"), tables.cause_table),
            self.pits: (tr("Pits"), tables.lift_pit_table),
            self.next_pits: (tr("Next pit"), tables.next_pit_table),
            self.notes: (tr("Notes"), self._notes),
            self.cells: (tr("Cells"), tables.cell_table),
        }
        self.tabs = QTabWidget()
        for table, (title, _) in self._makers.items():
            self.tabs.addTab(table, title)
        signatures = column(*self.sign_buttons.values(), STRETCH)
        self.tabs.addTab(panel(row(self.register, signatures), 4), tr("Register"))
        self.tabs.currentChanged.connect(lambda _: self._fill_table())
        layout = column(stacked(self.map, self.tabs, 13, 6))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_lift(self, view: LiftView) -> None:
        same = self._view is not None and self._view.status.name == view.status.name
        self._view, self._patch, self.map.name = view, None, view.status.name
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
            self.map.show_map(
                partial(draw_lift, result, self.layer_box.currentData(), self._patch), keep_view
            )
        else:
            self.map.show_figure(lambda canvas: canvas.message(tr("Press Assess to map it.")))
