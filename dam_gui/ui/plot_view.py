"""A figure on screen, with a hover read-out and export."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, QTimer, Signal
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from dam_gui.presentation.plots.canvas import Canvas, Figure
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.render import to_png, to_svg
from dam_gui.presentation.plots.theme import DARK, LIGHT, Theme
from dam_gui.support.files import replacing
from dam_gui.support.language import tr
from dam_gui.ui.exporting import export
from dam_gui.ui.layouts import column, row
from dam_gui.ui.widgets import ask_target, label, tool

_REDRAW_MILLISECONDS = 200


class PlotView(QWidget):
    clicked = Signal(object, float, float)
    """The `Plot` under the pointer, and the position on its axes."""

    def __init__(self, name: str = "") -> None:
        """`name` is the file name that an export suggests."""
        super().__init__()
        self.name = name
        self.figure: Figure | None = None
        self.canvas = Canvas(_screen_theme())
        self.canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.readout = label(wrap=False)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.export_button = tool(tr("Export the plot"), self._ask_export, "image-outline")
        self.setLayout(column(self.canvas, row(self.readout, self.export_button), tight=True))
        self._stale = False
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._timer.timeout.connect(self._draw)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.scene().sigMouseClicked.connect(lambda event: self._click(event.scenePos()))

    def show_figure(self, figure: Figure, live: bool = False) -> None:
        """Draws now, or once the view is shown. `live` figures are drawn a few times a second."""
        self.figure, self._stale = figure, True
        if not live:
            self._draw()
        elif not self._timer.isActive():
            self._timer.start()

    def show_message(self, text: str) -> None:
        self.show_figure(lambda canvas: canvas.message(text))

    def clear(self) -> None:
        self.show_figure(lambda canvas: None)

    @property
    def zoomed(self) -> bool:
        return any(not all(plot.vb.autoRangeEnabled()) for plot in self.canvas.plots.values())

    def redraw(self, figure: Figure, keep_view: bool) -> None:
        """With `keep_view`, it stays where the user has zoomed to."""
        views = [plot.vb.viewRect() for plot in self.canvas.plots.values()] if keep_view else []

        def draw(canvas: Canvas) -> None:
            figure(canvas)
            for plot, view in zip(canvas.plots.values(), views, strict=False):
                plot.setRange(view, padding=0)

        self.show_figure(draw)

    def export(self, target: Path) -> None:
        """Writes SVG or PNG, as the name ends."""
        if self.figure:
            render = to_svg if target.suffix.lower() == ".svg" else to_png
            size = max(self.canvas.width(), 640), max(self.canvas.height(), 360)
            with replacing(target) as draft:
                draft.write_bytes(render(self.figure, *size))

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.canvas.theme != _screen_theme():
            self.canvas.restyle(_screen_theme())
            if self.figure:
                self.show_figure(self.figure)

    def _draw(self) -> None:
        if self._stale and self.figure and self.isVisible():
            self._stale = False
            self.canvas.draw(self.figure)

    def _under(self, place: QPointF) -> tuple[Plot, float, float] | None:
        for plot in self.canvas.plots.values():
            if plot.vb.sceneBoundingRect().contains(place):
                at = plot.vb.mapSceneToView(place)
                return plot, at.x(), at.y()
        return None

    def _hover(self, place: QPointF) -> None:
        hit = self._under(place)
        self.readout.setText(hit[0].readout(*hit[1:]) if hit else "")

    def _click(self, place: QPointF) -> None:
        if hit := self._under(place):
            self.clicked.emit(*hit)

    def _ask_export(self) -> None:
        name = f"{self.name or tr('plot')}.png"
        target = ask_target(self, tr("Export the plot"), name, "PNG (*.png);;SVG (*.svg)")
        export(self, target, self.export)


def _screen_theme() -> Theme:
    dark = QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128
    return replace(DARK if dark else LIGHT, pixel=QApplication.primaryScreen().devicePixelRatio())
