"""Maps of a lift, to scale."""

import math
from functools import partial
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor
from scipy import ndimage

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.presentation.labels import cause_text, label_of
from dam_gui.presentation.lift_tables import no_track_text
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import SYMBOLS, Plot
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import time_text
from dam_gui.support.geometry import Axis
from dam_gui.support.language import captioned, mark, tr

LAYERS = {
    "verdict": mark("Verdict"),
    "probability": mark("Probability of meeting the limit"),
    "density": mark("Dry density (g/cm³)"),
    "passes": mark("Passes"),
    "track": mark("Roller tracks"),
    "vibrating": mark("Vibrating passes"),
    "static_passes": mark("Static passes"),
    "speed": mark("Speed (km/h)"),
    "thickness": mark("Thickness (m)"),
    "too_fast": mark("Passes over the speed limit"),
    "elevation": mark("Elevation (m)"),
    "cmv": mark("Roller's measure (CMV)"),
    "frequency": mark("Frequency (Hz)"),
    "amplitude": mark("Amplitude (mm)"),
}
_VERDICTS = {
    Verdict.FAIL: ("#d63b3b", mark("Fail (cross-hatched)")),
    Verdict.UNKNOWN: ("#b4bcc4", mark("Unknown (dotted)")),
    Verdict.DOUBTFUL: ("#f2b640", mark("Doubtful (striped)")),
    Verdict.PASS: ("#9fd8b0", mark("Pass")),
}
_RAMP = ("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
_BREAKS, _MEETS = ("#a50026", "#e8603c", "#fdc173"), ("#b8e3c2", "#5fb8a8", "#2b83ba", "#2a4d8f")
_COUNTS = ("passes", "vibrating", "static_passes", "too_fast")
_NOTHING, _IMAGE_PIXELS, _HATCH, _LABELS = "#d5d9dd", 1000, 10, 15
_GROUND, _RUN_OUT = "#e9ecef", np.array([-3, 3])
type _Shades = list[tuple[str, str]]
"""The colour and name of each class."""


def layer_values(result: Assessment, layer: str) -> Floats:
    computed = {"density": result.density, "probability": result.probability}
    return computed.get(layer, result.cells.column(layer))


def draw_lift(
    result: Assessment, layer: str, chosen: int | None, canvas: Canvas, rollers: bool = False
) -> None:
    """`chosen` is a patch to frame. With an axis, the map is turned to it."""
    if not len(result.cells):
        canvas.message(tr("Lift {lift} has no roller log.", lift=result.lift))
        return
    if layer == "track":
        draw_track(result, canvas)
        return
    plot, shown = _map(canvas, tr(LAYERS[layer]), result.axis), partial(_turned, result.axis)
    if layer == "verdict":
        shades = [(colour, tr(name)) for colour, name in _VERDICTS.values()]
        _paint(plot, result.cells, result.axis, result.verdicts, shades, hatched=True)
        for number, patch in enumerate(result.patches[:_LABELS], 1):
            small = patch.area < result.cells.area / 100  # and would be hidden by its number
            x, y = shown(np.array([(patch.x, patch.y)]))[0]
            plot.text(x, y, str(number), (-0.5 if small else 0.5, 0.5))
        _mark(plot, shown(result.next_pits), "#1f6fb5", tr("Next pit"), "star", 15)
        for k, (x, y) in enumerate(shown(result.next_pits)):
            plot.text(x, y, chr(ord("A") + k))
    else:
        classes = _classes(layer_values(result, layer), layer, result.specification)
        _paint(plot, result.cells, result.axis, *classes)
    if chosen is not None:
        own, size = (
            shown(result.cells.centres()[result.patch_numbers == chosen + 1]),
            result.cells.grid.size,
        )
        (left, low), (right, high) = own.min(axis=0) - size / 2, own.max(axis=0) + size / 2
        plot.line([left, right, right, left, left], [low, low, high, high, low], "#1f6fb5", width=3)
    acceptance, pits = result.acceptance, result.acceptance.pits
    places = shown(np.column_stack([pits.x, pits.y]))
    placed = np.isfinite(pits.x + pits.y) & ~acceptance.where(PitState.ELSEWHERE)
    for state in PitState:
        name, those = tr("Pit: {state}", state=label_of(state)), placed & acceptance.where(state)
        _mark(plot, places[those], state.severity.colour, name, SYMBOLS[state.severity], 10)
    for i in np.flatnonzero(placed) if placed.sum() <= _LABELS else ():
        plot.text(places[i, 0], places[i, 1], pits.names[i][:24])
    if rollers and result.rollers:
        at = shown(np.array([(roller.x, roller.y) for roller in result.rollers]))
        _mark(plot, at, "#ffd400", tr("Roller"), "h", 16)
        for (x, y), roller in zip(at, result.rollers, strict=True):
            fast = result.specification.counting().too_fast(np.array(roller.speed))
            words = roller.name[:24], time_text(roller.day)[11:], tr("Rolled too fast") * bool(fast)
            plot.text(x, y, " ".join(words).strip())
    plot.readout = partial(cell_readout, result)


def draw_track(result: Assessment, canvas: Canvas) -> None:
    """The middle of each drum, over the lift. The way to and from it is not shown."""
    if not any(len(roller.path) for roller in result.rollers):
        canvas.message(no_track_text(result))
        return
    plot, cells = _map(canvas, tr(LAYERS["track"]), result.axis), result.cells
    _paint(plot, cells, result.axis, np.zeros(len(cells), np.int64), [(_GROUND, "")])
    for k, roller in enumerate(r for r in result.rollers if len(r.path)):
        x, y = _turned(result.axis, roller.path).T
        name = (roller.name[:16] or tr("Roller")) * (k < len(canvas.theme.series))
        plot.key.add(name, pen := pg.mkPen(canvas.theme.colour(k)))
        curve = pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
        plot.addItem(curve, ignoreBounds=True)
    plot.addItem(pg.PlotCurveItem(*(result.measures.extent(result.axis) + _RUN_OUT), pen=None))
    plot.readout = partial(cell_readout, result)


def draw_boundary(cells: Cells, axis: Axis | None, corners: Floats, canvas: Canvas) -> None:
    plot = _map(canvas, tr("Passes"), axis)
    _paint(plot, cells, axis, *_classes(cells.values["passes"], "passes", Specification()))
    if len(corners := _turned(axis, corners)):
        x, y = np.vstack([corners, corners[:1]]).T
        plot.line(x, y, "#d63b3b", tr("Boundary"), width=2.5)
        _mark(plot, corners, "#d63b3b", "", "o", 8)
    plot.readout = partial(_position, axis)


def cell_readout(result: Assessment, x: float, y: float) -> str:
    place = result.axis.to_site([(x, y)]) if result.axis else np.array([[x, y]])
    if (cell := int(result.cells.find(place)[0])) < 0:
        return _position(result.axis, x, y)
    values = {name: column[cell] for name, column in result.cells.values.items()}
    figures = {
        tr("{value:.3f} g/cm³", value=result.density[cell]): result.density[cell],
        tr(
            "P {value:.3f}", value=np.floor(result.probability[cell] * 1000) / 1000
        ): result.probability[cell],
        tr("{passes:.0f} passes ({static_passes:.0f} static)", **values): 0,
        tr("{speed:.1f} km/h", **values): values["speed"],
        tr("{thickness:.2f} m thick", **values): values["thickness"],
        time_text(values["day"])[:16]: values["day"],
    }
    verdict = captioned(label_of(Verdict(result.verdicts[cell])), cause_text(result.causes[cell]))
    known = [text for text, value in figures.items() if np.isfinite(value)]
    return "  ·  ".join([_position(result.axis, x, y), verdict, *known])


def _turned(axis: Axis | None, places: Floats) -> Floats:
    return axis.to_dam(places) if axis else places


def _position(axis: Axis | None, x: float, y: float) -> str:
    if axis:
        return tr("Chainage {x:.1f}, offset {y:.1f}", x=x, y=y)
    return tr("E {x:.1f}, N {y:.1f}", x=x, y=y)


def _map(canvas: Canvas, title: str, axis: Axis | None) -> Plot:
    x, y = (
        (tr("Chainage (m)"), tr("Offset (m)")) if axis else (tr("Easting (m)"), tr("Northing (m)"))
    )
    plot = canvas.plot(title=title, x=x, y=y)
    plot.setAspectLocked(True)
    plot.invertY(bool(axis and axis.downstream_right))  # or it would be a mirror image
    return plot


def class_edges(values: Floats, layer: str, rule: Specification) -> tuple[Floats, float]:
    """Where the colours break, and the limit among those. They go by the specification alone, and
    so are the same on every lift; only a layer that has no limit goes by its values."""
    least, static = rule.min_vibrating or 0, rule.min_static or 0
    count = {"passes": least and least + static, "vibrating": least, "static_passes": static}.get(
        layer
    )
    if count:
        return np.unique(np.ceil([1, count / 2, count, count + 2, 2 * count])), np.ceil(count)
    if layer in _COUNTS:
        return (
            (np.array([1.0, 2, 4]), 1)
            if layer == "too_fast"
            else (np.array([1.0, 4, 6, 8, 12, 16]), np.nan)
        )
    if layer == "probability":
        return np.array([0.5, 0.8, 0.95, 0.99]), 0.95
    density = float(rule.limit(np.array([np.nan]))[0].round(3))
    limit = {"density": density, "speed": rule.max_speed, "thickness": rule.max_thickness}.get(
        layer
    )
    if limit and np.isfinite(limit):
        steps = (0.96, 0.98, 1, 1.01, 1.02) if layer == "density" else (0.6, 0.8, 1, 1.1, 1.3)
        return (limit * np.array(steps)).round(3), round(limit, 3)
    return _round_edges(values) if len(values) else np.empty(0), np.nan


def _classes(values: Floats, layer: str, rule: Specification) -> tuple[Ints, _Shades]:
    """Each cell's class, and the classes' colours and names: warm where a limit is broken."""
    known, whole = np.isfinite(values), layer in _COUNTS
    edges, limit = class_edges(values[known], layer, rule)
    if not len(edges):
        names = [f"{values[known][0]:.4g}" if known.any() else ""]
    elif whole:
        names = [f"{a:g}" if b == a + 1 else f"{a:g} – {b - 1:g}" for a, b in pairwise([0, *edges])]
    else:
        names = [f"< {edges[0]:g}", *(f"{a:g} – {b:g}" for a, b in pairwise(edges))]
    names += [f"≥ {edge:g}" for edge in edges[-1:]]
    picks = np.linspace(0, len(_RAMP) - 1, len(names)).round().astype(int)
    colours, below = [_RAMP[pick] for pick in picks], int((edges <= limit).sum())
    if below and layer in ("speed", "thickness", "too_fast"):
        colours = [*_MEETS[:below][::-1], *_BREAKS[::-1]]
    elif below:
        colours = [*_BREAKS[:below], *_MEETS]
    shades = [*zip(colours, names, strict=False), (_NOTHING, "" if known.all() else tr("No value"))]
    # A speed or a thickness that is just at its limit meets it.
    values = values.round(2) - 1e-9 if below and layer in ("speed", "thickness") else values
    return np.where(known, np.searchsorted(edges, values, "right"), len(names)), shades


def _round_edges(values: Floats) -> Floats:
    low, high = np.quantile(values, [0.01, 0.99])
    if high - low < 1e-3:
        return np.empty(0)
    rough = (high - low) / (len(_RAMP) - 1)
    unit = 10 ** math.floor(math.log10(rough))
    size = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
    edges: Floats = size * np.arange(low // size + 1, high // size + 1)
    return edges.round(6)[: len(_RAMP) - 1]


def _raster(cells: Cells, axis: Axis | None, classes: Ints, blank: int) -> tuple[Ints, QRectF]:
    """Enlarged first, because a PDF reader would blur the cells' edges."""
    grid = cells.grid
    image = grid.image(cells.numbers, classes, blank).astype(np.uint8)
    if not axis:
        zoom = max(_IMAGE_PIXELS // max(grid.rows, grid.columns), 1)
        area = QRectF(grid.west, grid.south, grid.columns * grid.size, grid.rows * grid.size)
        return np.asarray(image.repeat(zoom, 0).repeat(zoom, 1)), area
    turned = axis.to_dam(cells.centres())
    low, sides = turned.min(axis=0) - grid.size, np.ptp(turned, axis=0) + 2 * grid.size
    pixel = min(sides.max() / _IMAGE_PIXELS, grid.size)
    width, height = np.ceil(sides / pixel).astype(int)
    # The first pixel and its neighbours by row and by column, as rows and columns of the grid.
    marks = axis.to_site(low + pixel * np.array([(0.5, 0.5), (0.5, 1.5), (1.5, 0.5)]))
    first, *steps = ((marks - (grid.west, grid.south)) / grid.size - 0.5)[:, ::-1]
    turn, shape = np.transpose(steps - first), (height, width)
    image = ndimage.affine_transform(
        image, turn, first, shape, order=0, mode="grid-constant", cval=blank
    )
    return np.asarray(image), QRectF(low[0], low[1], width * pixel, height * pixel)


def _paint(
    plot: Plot,
    cells: Cells,
    axis: Axis | None,
    classes: Ints,
    shades: _Shades,
    hatched: bool = False,
) -> None:
    count = len(shades)
    image, area = _raster(cells, axis, classes, 2 * count)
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
    plot.image(table[image].view(np.uint8), area)
    for colour, name in shades:
        plot.key.add(name, pg.mkPen(colour), "s")


def _mark(plot: Plot, places: Floats, colour: str, name: str, symbol: str, size: int) -> None:
    if len(places):
        plot.key.add(name, pg.mkPen(colour), symbol)
        style = {"symbol": symbol, "size": size, "brush": colour, "pen": pg.mkPen("#000000")}
        plot.addItem(pg.ScatterPlotItem(*places.T, antialias=True, **style))
