"""A figure on screen, with a hover read-out, copy and export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QPalette, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from dam_gui.presentation.plots.canvas import Canvas, Figure
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.render import to_image, to_png, to_svg
from dam_gui.presentation.plots.theme import DARK, LIGHT, Theme
from dam_gui.support.files import replacing
from dam_gui.support.language import tr
from dam_gui.ui.exporting import export
from dam_gui.ui.layouts import column, row
from dam_gui.ui.turns import later
from dam_gui.ui.widgets import ask_target, label, tool

_REDRAW_MILLISECONDS = 200
_WHILE_FOCUSED = Qt.ShortcutContext.WidgetShortcut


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
        self.copy_button = tool(tr("Copy the plot"), self.copy, "content-copy")
        below = row(self.readout, self.copy_button, self.export_button)
        self.setLayout(column(self.canvas, below, tight=True))
        self._add_keys()
        self._stale = False
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._timer.timeout.connect(self._draw)
        self.canvas.scene().sigMouseMoved.connect(self._hover)
        self.canvas.scene().sigMouseClicked.connect(lambda event: self._click(event.scenePos()))

    def show_figure(self, figure: Figure, live: bool = False) -> None:
        """Draws now; but new plots in a turn of their own, and none until the view is shown.

        `live` figures are drawn a few times a second.
        """
        self.figure, self._stale = figure, True
        if not live and self.canvas.plots:
            self._draw()
        elif not live:
            later(self, self._draw)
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
        self.show_figure(self._as_now(figure) if keep_view else figure)

    def _as_now(self, figure: Figure) -> Figure:
        views = [plot.vb.viewRect() for plot in self.canvas.plots.values()]

        def draw(canvas: Canvas) -> None:
            figure(canvas)
            for plot, view in zip(canvas.plots.values(), views, strict=False):
                plot.setRange(view, padding=0)

        return draw

    def export(self, target: Path) -> None:
        """Writes SVG or PNG, as the name ends."""
        if self.figure:
            render = to_svg if target.suffix.lower() == ".svg" else to_png
            with replacing(target) as draft:
                draft.write_bytes(render(*self._for_paper(self.figure)))

    def copy(self) -> None:
        """As a picture, in the colours of paper."""
        if self.figure:
            QApplication.clipboard().setImage(to_image(*self._for_paper(self.figure)))

    def _for_paper(self, figure: Figure) -> tuple[Figure, int, int]:
        """With its size, and zoomed as the user has zoomed it."""
        moved = self.zoomed and not self._stale
        size = max(self.canvas.width(), 640), max(self.canvas.height(), 360)
        return self._as_now(figure) if moved else figure, *size

    def showEvent(self, event: QShowEvent) -> None:
        later(self, self._draw)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.canvas.theme != _screen_theme():
            self.canvas.restyle(_screen_theme())
            if self.figure:
                self.show_figure(self.figure)

    def _add_keys(self) -> None:
        self.canvas.setAccessibleName(self.name or tr("plot"))
        keys: dict[str, Callable[[], object]] = {
            "Ctrl+C": self.copy,
            "Home": lambda: self.show_figure(self.figure) if self.figure else None,
            "Left": partial(self._move, -0.2, 1),
            "Right": partial(self._move, 0.2, 1),
            "+": partial(self._move, 0, 2 / 3),
            "=": partial(self._move, 0, 2 / 3),
            "-": partial(self._move, 0, 1.5),
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self.canvas, act).setContext(_WHILE_FOCUSED)

    def _move(self, shift: float, scale: float) -> None:
        """Along x, by a share of the width. Linked plots follow their first."""
        for plot in self.canvas.plots.values():
            if plot.vb.linkedView(0) is None:
                low, high = plot.vb.viewRange()[0]
                middle, half = (low + high) / 2 + shift * (high - low), scale * (high - low) / 2
                plot.setXRange(middle - half, middle + half, padding=0)

    def _draw(self) -> None:
        if self._stale and self.figure and self.isVisible():
            self._stale = False
            # Plots are slow to make and then to paint, so each has its own turn.
            self.canvas.setUpdatesEnabled(False)
            later(self, partial(self.canvas.setUpdatesEnabled, True))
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
