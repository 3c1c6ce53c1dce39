"""The surface on which a figure draws itself, the same for the screen and for paper."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsScene

from dam_gui.presentation.plots.axes import position
from dam_gui.presentation.plots.lettering import Caption, Legend, Message
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.theme import Theme

type Figure = Callable[[Canvas], None]
"""Usually `functools.partial(draw_something, data)`."""

_LINED_UP_AXIS = 62
type _Cell = tuple[int, int, int, int, bool]


class Canvas(pg.GraphicsLayoutWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.setBackground(theme.background)
        # Qt's index can keep a removed item whose bounds had changed, and then paints freed memory.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.ci.setContentsMargins(6, 6, 14, 4)
        self.plots: dict[_Cell, Plot] = {}
        self.legend: Legend | None = None
        self._spare: dict[_Cell, Plot] = {}

    def restyle(self, theme: Theme) -> None:
        """Empties the canvas and takes on other colours."""
        self.draw(lambda canvas: None)
        self.theme = theme
        self.setBackground(theme.background)

    def draw(self, figure: Figure) -> None:
        """Replaces what is shown. Plots are reused, so a live figure can be redrawn often."""
        self._spare, self.plots, self.legend = self.plots, {}, None
        for item in [item for item in self.ci.items if item not in self._spare.values()]:
            self.ci.removeItem(item)
        self.share_width(*[1] * self.ci.layout.columnCount())
        self.share_height(*[1] * self.ci.layout.rowCount())
        figure(self)
        self._vacate(lambda cell: True)

    def plot(
        self,
        row: int = 0,
        column: int = 0,
        *,
        title: str = "",
        x: str = "",
        y: str = "",
        dates: bool = False,
        rows: int = 1,
        columns: int = 1,
    ) -> Plot:
        """An empty plot in the grid. `x` and `y` label its axes, each with its unit."""
        cell = (row, column, rows, columns, dates)
        if (plot := self._spare.pop(cell, None)) is None:
            plot = Plot(self.theme, dates)
            self.place(plot, row, column, rows, columns)
        self.plots[cell] = plot
        plot.reset(title, x, y)
        return plot

    def message(self, text: str) -> None:
        """Words in place of a plot."""
        self.place(Message(text, self.theme.ink), 0, 0)

    def share_width(self, *shares: int) -> None:
        """Divides the width among the columns."""
        for column, share in enumerate(shares):
            self.ci.layout.setColumnStretchFactor(column, share)

    def share_height(self, *shares: int) -> None:
        for row, share in enumerate(shares):
            self.ci.layout.setRowStretchFactor(row, share)

    def link_x(self) -> None:
        """Lines up the plots made so far, one above the other, on the first one's x axis."""
        first, *others = self.plots.values()
        for plot in self.plots.values():
            plot.getAxis("left").setWidth(_LINED_UP_AXIS)
        for plot in others:
            plot.enableAutoRange(x=False)
            plot.setXLink(first)
        first.enableAutoRange()

    def one_date_axis(self, first: float, last: float) -> None:
        """Of linked plots, only the lowest is dated. They span these days."""
        plots = list(self.plots.values())
        for plot in plots[:-1]:
            plot.getAxis("bottom").setStyle(showValues=False)
        for plot in plots:
            plot.vb.setAutoVisible(y=True)
        plots[0].setXRange(*position([first - 0.5, last + 1], days=True), padding=0.005)

    def one_legend(self, note: str = "") -> None:
        """Under all the plots made so far, in place of their own; and a note under that."""
        rows = max(cell[0] + cell[2] for cell in self.plots)
        columns = max(cell[1] + cell[3] for cell in self.plots)
        legend = Legend(self.theme.ink)
        for plot in self.plots.values():
            for entry in plot.key.entries:
                legend.add(*entry)
            plot.key.clear()
        self.place(legend, rows, 0, columns=columns)
        self.legend = legend
        if note:
            self.place(caption := Caption(self.theme.ink), rows + 1, 0, columns=columns)
            caption.show_text(note)

    def place(self, item: Any, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        """Puts any pyqtgraph widget, such as a colour bar, in the grid until the next draw."""
        self._vacate(
            lambda cell: (
                cell[0] - rows < row < cell[0] + cell[2]
                and cell[1] - columns < column < cell[1] + cell[3]
            )
        )
        self.ci.addItem(item, row, column, rows, columns)

    def _vacate(self, in_the_way: Callable[[_Cell], bool]) -> None:
        for cell in [cell for cell in self._spare if in_the_way(cell)]:
            plot = self._spare.pop(cell)
            plot.setXLink(None)
            plot.clear()
            self.ci.removeItem(plot)
