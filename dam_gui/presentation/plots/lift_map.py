"""Maps of a lift, to scale."""

import math
from functools import partial
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.labels import cause_text, label_of
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import SYMBOLS, Plot
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import time_text
from dam_gui.support.language import captioned, mark, tr

LAYERS = {
    "verdict": mark("Verdict"),
    "probability": mark("Probability of meeting the limit"),
    "density": mark("Dry density (g/cm³)"),
    "passes": mark("Passes"),
    "vibrating": mark("Vibrating passes"),
    "static_passes": mark("Static passes"),
    "speed": mark("Speed (km/h)"),
    "thickness": mark("Thickness (m)"),
}
_VERDICTS = {
    Verdict.FAIL: ("#d63b3b", mark("Fail (cross-hatched)")),
    Verdict.UNKNOWN: ("#b4bcc4", mark("Unknown (dotted)")),
    Verdict.DOUBTFUL: ("#f2b640", mark("Doubtful (striped)")),
    Verdict.PASS: ("#9fd8b0", mark("Pass")),
}
_RAMP = ("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
_NOTHING, _IMAGE_PIXELS, _HATCH, _LABELS = "#d5d9dd", 1000, 10, 15
_Shades: TypeAlias = list[tuple[str, str]]
"""The colour and name of each class."""


def layer_values(result: Assessment, layer: str) -> Floats:
    computed = {"density": result.density, "probability": result.probability}
    return (result.cells.values | computed)[layer]


def draw_lift(result: Assessment, layer: str, chosen: int | None, canvas: Canvas) -> None:
    """`chosen` is a patch to frame."""
    plot = _map(canvas, tr(LAYERS[layer]))
    if layer == "verdict":
        shades = [(colour, tr(name)) for colour, name in _VERDICTS.values()]
        _paint(plot, result.cells, result.verdicts, shades, hatched=True)
        for number, patch in enumerate(result.patches[:_LABELS], 1):
            small = patch.area < result.cells.area / 100  # and would be hidden by its number
            plot.text(patch.x, patch.y, str(number), (-0.5 if small else 0.5, 0.5))
        _mark(plot, result.next_pits, "#1f6fb5", tr("Next pit"), "star", 15)
        for k, (x, y) in enumerate(result.next_pits):
            plot.text(x, y, chr(ord("A") + k))
    else:
        _paint(plot, result.cells, *_classes(layer_values(result, layer), layer))
    if chosen is not None:
        west, east, south, north = result.patches[chosen].box
        plot.line(
            [west, east, east, west, west], [south, south, north, north, south], "#1f6fb5", width=3
        )
    acceptance, pits = result.acceptance, result.acceptance.pits
    places = np.column_stack([pits.x, pits.y])
    shown = np.isfinite(pits.x + pits.y) & ~acceptance.where(PitState.ELSEWHERE)
    for state in PitState:
        name, own = tr("Pit: {state}", state=label_of(state)), shown & acceptance.where(state)
        _mark(plot, places[own], state.severity.colour, name, SYMBOLS[state.severity], 10)
    for i in np.flatnonzero(shown) if shown.sum() <= _LABELS else ():
        plot.text(pits.x[i], pits.y[i], pits.names[i][:24])
    plot.readout = partial(cell_readout, result)


def draw_boundary(cells: Cells, corners: Floats, canvas: Canvas) -> None:
    plot = _map(canvas, tr("Passes"))
    _paint(plot, cells, *_classes(cells.values["passes"], "passes"))
    if len(corners):
        x, y = np.vstack([corners, corners[:1]]).T
        plot.line(x, y, "#d63b3b", tr("Boundary"), width=2.5)
        _mark(plot, corners, "#d63b3b", "", "o", 8)
    plot.readout = _position


def cell_readout(result: Assessment, x: float, y: float) -> str:
    if (cell := int(result.cells.find(np.array([[x, y]]))[0])) < 0:
        return _position(x, y)
    values = {name: column[cell] for name, column in result.cells.values.items()}
    figures = {
        tr("{value:.3f} g/cm³", value=result.density[cell]): result.density[cell],
        tr("P {value:.3f}", value=math.floor(result.probability[cell] * 1000) / 1000): 0,
        tr("{passes:.0f} passes ({static_passes:.0f} static)", **values): 0,
        tr("{speed:.1f} km/h", **values): values["speed"],
        tr("{thickness:.2f} m thick", **values): values["thickness"],
        time_text(values["day"])[:16]: values["day"],
    }
    verdict = captioned(label_of(Verdict(result.verdicts[cell])), cause_text(result.causes[cell]))
    known = [text for text, value in figures.items() if np.isfinite(value)]
    return "  ·  ".join([_position(x, y), verdict, *known])


def _position(x: float, y: float) -> str:
    return tr("E {x:.1f}, N {y:.1f}", x=x, y=y)


def _map(canvas: Canvas, title: str) -> Plot:
    plot = canvas.plot(title=title, x=tr("Easting (m)"), y=tr("Northing (m)"))
    plot.setAspectLocked(True)
    return plot


def _classes(values: Floats, layer: str) -> tuple[Ints, _Shades]:
    """Each cell's class between round numbers, and the classes' colours and names."""
    known, whole = np.isfinite(values), layer in ("passes", "vibrating", "static_passes")
    edges = np.array([0.5, 0.8, 0.9, 0.95, 0.99])
    if layer != "probability":
        edges = _round_edges(values[known], whole) if known.any() else np.empty(0)
    if not len(edges):
        names = [f"{values[known][0]:.4g}" if known.any() else ""]
    elif whole:
        names = [f"{a:g}" if b == a + 1 else f"{a:g} – {b - 1:g}" for a, b in pairwise([0, *edges])]
    else:
        names = [f"< {edges[0]:g}", *(f"{a:g} – {b:g}" for a, b in pairwise(edges))]
    names += [f"≥ {edge:g}" for edge in edges[-1:]]
    picks = np.linspace(0, len(_RAMP) - 1, len(names)).round().astype(int)
    shades = [(_RAMP[pick], name) for pick, name in zip(picks, names, strict=True)]
    shades.append((_NOTHING, "" if known.all() else tr("No value")))
    return np.where(known, np.searchsorted(edges, values, "right"), len(names)), shades


def _round_edges(values: Floats, whole: bool) -> Floats:
    low, high = np.quantile(values, [0.01, 0.99])
    if whole:
        # Cells that were never rolled get a class of their own.
        low = np.quantile(values[values > 0], 0.01) if values.any() else 1
        step = max(math.ceil((high - low) / (len(_RAMP) - 2)), 1)
        return np.append(1.0, np.arange(round(low) + step, high + 0.5, step))[: len(_RAMP) - 1]
    if high - low < 1e-3:
        return np.empty(0)
    rough = (high - low) / (len(_RAMP) - 1)
    unit = 10 ** math.floor(math.log10(rough))
    size = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
    edges: Floats = size * np.arange(low // size + 1, high // size + 1)
    return edges.round(6)[: len(_RAMP) - 1]


def _paint(plot: Plot, cells: Cells, classes: Ints, shades: _Shades, hatched: bool = False) -> None:
    """Enlarged by whole pixels first, because a PDF reader would blur the cells' edges."""
    grid, count = cells.grid, len(shades)
    zoom = max(_IMAGE_PIXELS // max(grid.rows, grid.columns), 1)
    image = grid.image(cells.numbers, classes, 2 * count).astype(np.uint8)
    image = image.repeat(zoom, 0).repeat(zoom, 1)
    if hatched:
        row, column = np.indices((_HATCH, _HATCH))
        stripes = (row + column) % _HATCH < 2
        patterns = {
            Verdict.FAIL: stripes | ((row - column) % _HATCH < 2),
            Verdict.UNKNOWN: (row < 2) & (column < 2),
            Verdict.DOUBTFUL: stripes,
        }
        height, width = image.shape
        for verdict, pattern in patterns.items():
            tiled = np.tile(pattern, (height // _HATCH + 1, width // _HATCH + 1))[:height, :width]
            image[tiled & (image == np.uint8(verdict))] += count
    colours = [QColor(colour) for colour, _ in shades]
    palette = [*colours, *(colour.darker(150) for colour in colours), QColor(0, 0, 0, 0)]
    table = np.array([colour.getRgb() for colour in palette], np.uint8).view(np.uint32)
    area = QRectF(grid.west, grid.south, grid.columns * grid.size, grid.rows * grid.size)
    plot.image(table[image].view(np.uint8), area)
    for colour, name in shades:
        plot.key.add(name, pg.mkPen(colour), "s")


def _mark(plot: Plot, places: Floats, colour: str, name: str, symbol: str, size: int) -> None:
    if len(places):
        plot.key.add(name, pg.mkPen(colour), symbol)
        style = {"symbol": symbol, "size": size, "brush": colour, "pen": pg.mkPen("#000000")}
        plot.addItem(pg.ScatterPlotItem(*places.T, antialias=True, **style))
