"""A dam under construction: its stages, its cells' rates and responses, and its section."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from dam_gui.presentation.construction_text import STAGE_LABELS, section_label
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.settlement import downward, load_axis, reading_axis
from dam_gui.settlement.construction.cells import Cell
from dam_gui.settlement.construction.contours import settlement_field
from dam_gui.settlement.construction.summary import Construction
from dam_gui.settlement.forecast.slowing import RATE_DAYS
from dam_gui.settlement.records.stages import STAGES
from dam_gui.support.clock import YEAR, day_text
from dam_gui.support.language import captioned, tr
from dam_gui.support.severity import Severity

_RAMP = ("#f3f7d4", "#d9eeb4", "#aedcb5", "#77c8bd", "#45b1c3", "#2a8fbf", "#2868ac", "#283f94")


def draw_rates(state: Construction, canvas: Canvas) -> None:
    """The last year, or the months of rest alone, whose rates are far smaller."""
    plot = canvas.plot(y=tr("Measured rate (mm in 30 days)"), dates=True)
    begun = [check.rest.first for check in state.slab.checks if check.rest and check.rest.months]
    first = max(state.day - YEAR, min(min(begun, default=0) + RATE_DAYS, state.day - 2 * RATE_DAYS))
    reads = [(cell, cell.sound.after(first)) for cell in state.cells]
    plot.bundle([(c.name, r.days, r.values - c.at(r.days - RATE_DAYS)) for c, r in reads])
    plot.rule(state.criteria.rate, Severity.BAD.colour, tr("Limit"))


def draw_stages(state: Construction, canvas: Canvas) -> None:
    loads = canvas.plot(0, y=tr("Elevation (m)"), dates=True)
    for number, (load, name) in enumerate((("fill", tr("Fill")), ("level", tr("Reservoir level")))):
        if series := state.environment.series.get(load):
            loads.line(series.days, series.values, canvas.theme.colour(1 - number), name, 2)
    cells = canvas.plot(1, y=reading_axis(), dates=True)
    for stage in state.stages:
        colour = canvas.theme.colour((1, 4, 2, 0, 6)[STAGES.index(stage.kind)])
        loads.shade(stage.first, stage.last or state.day, colour, tr(STAGE_LABELS[stage.kind]))
    cells.bundle([(cell.name, cell.sound.days, cell.sound.values) for cell in state.cells])
    _downward(cells, state.cells)
    canvas.link_x()
    canvas.share_height(2, 3)


def draw_responses(state: Construction, canvas: Canvas) -> None:
    """Settlement against the fill, and against the level once there is a reservoir."""
    held = [cell.record.environment.series for cell in state.cells]
    loads = [load for load in ("fill", "level") if any(load in series for series in held)]
    if "fill" in loads and not any(s.kind in ("impoundment", "operation") for s in state.stages):
        loads = ["fill"]  # the river's level is no load, and draws only a tangle
    for column, load in enumerate(loads):
        plot = canvas.plot(0, column, x=load_axis(load), y=reading_axis())
        curves = []
        for cell, series in zip(state.cells, held, strict=True):
            if own := series.get(load):
                x = np.interp(cell.sound.days, own.days, own.values, np.nan)
                curves.append((cell.name, x, cell.sound.values))
        plot.bundle(curves)
        _downward(plot, state.cells)
    if not loads:
        canvas.message(tr("Import the fill elevation or the reservoir level."))
    else:
        canvas.one_legend()


def draw_contours(state: Construction, section: str, day: float, canvas: Canvas) -> None:
    """The scale is that of the latest readings, so that it stays as the date moves."""
    cells, outline = state.cells_by_section()[section], state.dam.outline
    field = settlement_field(cells, outline, day)
    places = np.array([(cell.offset, cell.elevation) for cell in cells])
    if not len(places := places[np.isfinite(places).all(axis=1)]):
        canvas.message(tr("Contours need each cell's offset and elevation: see the register."))
        return
    title = captioned(section_label(section) if section else reading_axis(), day_text(day))
    plot = canvas.plot(title=title, x=tr("Offset downstream (m)"), y=tr("Elevation (m)"))
    step = _round_step(max(np.abs(cell.sound.values).max() for cell in cells) / len(_RAMP))
    shade = np.nan_to_num(np.abs(field.grid) // step, nan=-1).astype(int).clip(-1, len(_RAMP) - 1)
    colours = [*(QColor(colour).getRgb() for colour in _RAMP), (0, 0, 0, 0)]
    (left, bottom), (right, top) = field.extent
    plot.image(np.array(colours, np.uint8)[shade], QRectF(left, bottom, right - left, top - bottom))
    for band, colour in enumerate(_RAMP):
        plot.line([], [], colour, f"{band * step:g}–{(band + 1) * step:g} mm", 9)
    corners = np.array([*outline.corners, outline.corners[0]]) if outline else places
    if outline:
        plot.line(corners[:, 0], corners[:, 1], canvas.theme.ink)
    for load, name, number in (("fill", tr("Fill"), 1), ("level", tr("Reservoir level"), 0)):
        if series := state.environment.series.get(load):
            plot.rule(np.interp(day, series.days, series.values), canvas.theme.colour(number), name)
    plot.dots(field.places[:, 0], field.places[:, 1], Severity.BAD.colour, size=6)
    for (x, z), value in zip(field.places, field.values, strict=True):
        plot.text(x, z, f"{value:z.0f}")
    low, high = corners.min(axis=0) - 12, corners.max(axis=0) + 12
    plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.02)


def _round_step(least: float) -> float:
    steps = np.array([1, 1.5, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10(max(least, 1)))
    return float(steps[steps >= least][0])


def _downward(plot: Plot, cells: Sequence[Cell]) -> None:
    downward(plot, "settlement", *(cell.sound.values for cell in cells))
