"""Drawing a lift's boundary over its passes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.plots.lift_map import draw_boundary
from dam_gui.project import Project
from dam_gui.support.arrays import Floats
from dam_gui.support.language import tr
from dam_gui.ui.compaction.form import Form
from dam_gui.ui.compaction.lift_map import MapView
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import button
from dam_gui.workflows.lifts import set_boundary


class BoundaryForm(Form):
    def __init__(
        self, parent: QWidget, session: Session, lift: str, cells: Cells, corners: Floats | None
    ) -> None:
        advice = tr("Click the corners in order. Drag to move the map, and scroll to zoom.")
        super().__init__(parent, session, tr("Boundary of lift {lift}", lift=lift), advice)
        self.resize(960, 600)
        self._lift, self._cells = lift, cells
        self.map = MapView(lift)
        self.map.clicked.connect(lambda _, x, y: self._set(np.vstack([self.corners, (x, y)])))
        self.body.addWidget(self.map)
        self.back_button = button(
            tr("Remove the last corner"), lambda: self._set(self.corners[:-1]), "undo"
        )
        self.clear_button = button(tr("Start again"), lambda: self._set(self.corners[:0]))
        self.buttons.insertWidget(0, self.back_button)
        self.buttons.insertWidget(1, self.clear_button)
        self._set(np.empty((0, 2)) if corners is None else corners, keep_view=False)

    def change(self) -> Callable[[Project], object]:
        return partial(set_boundary, lift=self._lift, corners=self.corners)

    def _set(self, corners: Floats, keep_view: bool = True) -> None:
        self.corners = corners
        self.map.show_map(partial(draw_boundary, self._cells, corners), keep_view)
