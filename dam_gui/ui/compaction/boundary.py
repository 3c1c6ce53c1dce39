"""Drawing a lift's boundary over its passes."""

from functools import partial

import numpy as np

from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.plots.lift_map import draw_boundary
from dam_gui.support.arrays import Floats
from dam_gui.support.geometry import Axis
from dam_gui.support.language import tr
from dam_gui.ui.form import Change, Form
from dam_gui.ui.layouts import row
from dam_gui.ui.page import Page
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.widgets import button
from dam_gui.workflows.lifts import set_boundary


class BoundaryForm(Form):
    def __init__(
        self, page: Page, lift: str, cells: Cells, corners: Floats | None, axis: Axis | None
    ) -> None:
        advice = tr("Click the corners in order. Drag to move the map, and scroll to zoom.")
        super().__init__(page, tr("Boundary of lift {lift}", lift=lift), advice)
        self.resize(960, 600)
        self._lift, self._cells, self._axis = lift, cells, axis
        self.map = PlotView(lift)
        self.map.clicked.connect(lambda _, x, y: self._add(x, y))
        self.body.addWidget(self.map)
        self.back_button = button(
            tr("Remove the last corner"), lambda: self._set(self.corners[:-1]), "undo"
        )
        self.clear_button = button(tr("Start again"), lambda: self._set(self.corners[:0]))
        self.buttons.insertLayout(0, row(self.back_button, self.clear_button))
        self._set(np.empty((0, 2)) if corners is None else corners, keep_view=False)

    def change(self) -> Change:
        return partial(set_boundary, lift=self._lift, corners=self.corners)

    def _add(self, x: float, y: float) -> None:
        self._set(
            np.vstack([self.corners, self._axis.to_site([(x, y)]) if self._axis else [(x, y)]])
        )

    def _set(self, corners: Floats, keep_view: bool = True) -> None:
        self.corners = corners
        self.map.redraw(partial(draw_boundary, self._cells, self._axis, corners), keep_view)
