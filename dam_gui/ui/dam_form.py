"""The dam's axis and outline, typed or taken from a DXF drawing."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QInputDialog, QTableWidgetItem

from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.geometry import Axis, Dam, Outline
from dam_gui.support.language import tr
from dam_gui.tables.formats.dxf import read_lines
from dam_gui.ui.form import Change, Form, NumberTable, number_text
from dam_gui.ui.page import Page
from dam_gui.ui.widgets import ask_file, button, label
from dam_gui.workflows.dam import set_dam

_ROWS = 12
_ENDS = ("x0", "y0", "x1", "y1")


class DamForm(Form):
    def __init__(self, page: Page, dam: Dam) -> None:
        advice = tr("Offsets are positive downstream. Leave empty what is not known.")
        super().__init__(page, tr("The dam's axis and outline"), advice)
        axis = dam.axis
        titles = (
            tr("Start of the axis: easting (m)"),
            tr("Start of the axis: northing (m)"),
            tr("End of the axis: easting (m)"),
            tr("End of the axis: northing (m)"),
        )
        ends = (*axis.start, *axis.end) if axis else (None,) * 4
        for key, title, value in zip(_ENDS, titles, ends, strict=True):
            self.add_number(key, title, value, tr("Not known"))
        self.add_number("chainage", tr("Chainage at the start (m)"), axis.chainage if axis else 0)
        sides = {True: tr("On the right"), False: tr("On the left")}
        self.side = self.fields.choice(
            tr("Downstream, seen from the start"), sides, not axis or axis.downstream_right
        )
        self.fields.addRow(button(tr("Axis from DXF…"), partial(self._open_drawing, True)))
        self.add_number("unit_weight", tr("Unit weight of the fill (kN/m³)"), dam.unit_weight)
        self.new_column()
        corners = dam.outline.corners if dam.outline else ()
        heads = [tr("Offset (m)"), tr("Elevation (m)")]
        self.corners = NumberTable(heads, corners, len(corners) + _ROWS)
        self.fields.addRow(label(tr("Corners of the greatest section, in order")))
        self.fields.addRow(self.corners)
        self.outline_button = button(tr("Outline from DXF…"), partial(self._open_drawing, False))
        self.fields.addRow(self.outline_button)

    def change(self) -> Change:
        numbers, rows = self.read_numbers(), [r for r in self.corners.read() if r != [None, None]]
        x0, y0, x1, y1 = ends = [numbers[key] for key in _ENDS]
        if ends.count(None) not in (0, 4) or any(None in corner for corner in rows):
            raise InputError(tr("Every point needs both of its coordinates."))
        axis = None if x0 is None else Axis((x0, y0), (x1, y1), numbers["chainage"], self.side.key)
        outline = Outline(tuple((x or 0, z or 0) for x, z in rows)) if rows else None
        return partial(set_dam, dam=Dam(axis, outline, numbers["unit_weight"]))

    def _open_drawing(self, for_axis: bool) -> None:
        if path := ask_file(self, tr("Open a drawing"), "DXF (*.dxf)"):
            take = partial(self._take, for_axis)
            self.session.launch(lambda _: read_lines(path), take, self.banner.say)

    def _take(self, for_axis: bool, lines: list[tuple[str, Floats]]) -> None:
        lines = sorted(lines, key=lambda line: -np.ptp(line[1], axis=0).sum())[:200]
        names = [
            tr(
                "{layer}: {count} points, from ({x:.1f}, {y:.1f})",
                layer=layer,
                count=len(p),
                x=x,
                y=y,
            )
            for layer, p in lines
            for x, y in p[:1]
        ]
        name, chosen = names[0], True
        if len(lines) > 1:
            name, chosen = QInputDialog.getItem(
                self, self.windowTitle(), tr("Line"), names, 0, False
            )
        points = lines[names.index(name)][1].round(3)
        if chosen and for_axis:
            for key, value in zip(_ENDS, points[[0, -1]].ravel(), strict=True):
                self.numbers[key].setText(number_text(value))
        elif chosen:
            self.corners.setRowCount(0)
            self.corners.setRowCount(len(points) + _ROWS)
            for (line, place), value in np.ndenumerate(points):
                self.corners.setItem(line, place, QTableWidgetItem(number_text(value)))
