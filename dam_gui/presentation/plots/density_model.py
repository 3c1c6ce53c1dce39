"""Figures of a zone's density model."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from dam_gui.compaction.density.calibration import Calibration
from dam_gui.compaction.density.explanation import NOISE_LEVELS, Dependence
from dam_gui.compaction.density.forest_errors import MOST_LEAF
from dam_gui.compaction.density.tuning import LEAST_TREES, Tuning
from dam_gui.presentation.labels import MODEL_LABELS, input_label
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.support.language import tr

_MOST_TRAILS = 20
_SYMBOLS = ("o", "s", "t1", "d", "x")
_SHADES = ((255, 250, 205), (127, 205, 187), (44, 127, 184), (37, 52, 110))


def draw_search(tuning: Tuning, iteration: int | None, canvas: Canvas) -> None:
    """The swarm seen from two sides, and its convergence, at one iteration or at the end."""
    plot = canvas.plot(title=tr("Error with leaf 1, sample 100 %"), x=tr("Ntree"), y=tr("Mtry"))
    _surface(plot, tuning)
    sides = [(plot, (tuning.ntree, tuning.mtry))]
    if tuning.swarms.shape[2] > 2:
        plot = canvas.plot(0, 1, title=tr("Leaf and sample"), x=tr("Leaf size"), y=tr("Sample (%)"))
        plot.setRange(xRange=(0, MOST_LEAF + 1), yRange=(0, 108), padding=0.02)
        sides.append((plot, (tuning.leaf, tuning.sample)))
    curve = canvas.plot(
        0, len(sides), title=tr("Convergence"), x=tr("Iteration"), y=tr("Best RMSE (g/cm³)")
    )
    if not len(tuning.history):
        return
    last = len(tuning.history) - 1
    now = last if iteration is None else iteration
    for side, (plot, (x, y)) in enumerate(sides):
        places = tuning.swarms[..., 2 * side : 2 * side + 2].transpose(0, 2, 1)
        if now:
            earlier = np.hstack(list(places[: now : now // _MOST_TRAILS + 1]))
            plot.dots(earlier[0], earlier[1], "#5a646e", tr("Earlier") * side, 5, "x")
        plot.dots(places[now, 0], places[now, 1], "#d55e00", tr("Fireflies") * side, 7)
        if now == last:
            plot.dots([x], [y], "#b0006d", tr("Best: {x}, {y}", x=x, y=y), 16, "star")
    colour, plain = canvas.theme.colour(0), np.nanmin(tuning.surface[:, LEAST_TREES - 1 :])
    curve.line(np.arange(now + 1), tuning.history[: now + 1], colour, tr("Fireflies"), width=2)
    curve.dots([now], [tuning.history[now]], colour, size=7)
    ends = [0, max(last, 1)]
    curve.line(ends, [plain] * 2, canvas.theme.faint, tr("Lowest of the surface"), dashed=True)
    least, most = min(tuning.history[-1], plain), max(tuning.history[0], plain)
    margin = max((most - least) / 10, most / 1000)
    curve.setRange(xRange=ends, yRange=(least - margin, most + margin))


def draw_agreement(calibration: Calibration, models: tuple[str, ...], canvas: Canvas) -> None:
    measured = calibration.pits.density
    x, y = tr("Predicted, held out (g/cm³)"), tr("Measured (g/cm³)")
    ends = [measured.min(), measured.max()]
    for place, name in enumerate(models):
        score = calibration.scores[name]
        title = tr("{model}: R = {r:.3f}", model=tr(MODEL_LABELS[name]), r=score.agreement.r)
        plot = canvas.plot(*divmod(place, 3), title=title, x=x, y=y)
        plot.line(ends, ends, canvas.theme.faint, dashed=True)
        plot.dots(score.held_out, measured, canvas.theme.colour(list(MODEL_LABELS).index(name)))


def draw_pit_by_pit(calibration: Calibration, model: str, canvas: Canvas) -> None:
    """The paper's Figure 1."""
    plot = canvas.plot(x=tr("Pit, in the order of the table"), y=input_label("dry_density"))
    score, colour = calibration.scores[model], canvas.theme.colour(list(MODEL_LABELS).index(model))
    pits, half = np.arange(len(score.held_out)) + 1, score.half_width
    plot.band(pits, score.held_out - half, score.held_out + half, colour, tr("95 % interval"))
    name = tr("{model}, held out", model=tr(MODEL_LABELS[model]))
    plot.line(pits, score.held_out, colour, name, width=1)
    plot.dots(pits, calibration.pits.density, canvas.theme.ink, tr("Measured"))


def draw_robustness(calibration: Calibration, canvas: Canvas) -> None:
    plot = canvas.plot(x=tr("Noise on the training pits (standard deviations)"), y=tr("Held-out R"))
    for k, (name, score) in enumerate(calibration.scores.items()):
        colour = canvas.theme.colour(k)
        plot.line(NOISE_LEVELS, score.noisy_r, colour)
        plot.dots(NOISE_LEVELS, score.noisy_r, colour, tr(MODEL_LABELS[name]), 8, _SYMBOLS[k])


def draw_importance(calibration: Calibration, canvas: Canvas) -> None:
    plot = canvas.plot(x=tr("Rise in held-out RMSE when shuffled (g/cm³)"))
    names = sorted(calibration.importance, key=calibration.importance.__getitem__)
    rises, colour = [calibration.importance[name] for name in names], canvas.theme.colour(0)
    places = np.arange(len(names))
    plot.addItem(pg.BarGraphItem(x0=0, x1=rises, y=places, height=0.6, brush=colour, pen=colour))
    plot.categories([input_label(name) for name in names], "left")

    def readout(x: float, y: float) -> str:
        place = int(np.clip(round(y), 0, len(names) - 1))
        return f"{input_label(names[place])}: {rises[place]:.4f}"

    plot.readout = readout


def draw_dependence(curves: tuple[Dependence, ...], canvas: Canvas) -> None:
    """All to one scale of density, so that slopes can be compared."""
    densities = np.concatenate([np.r_[curve.default, curve.forest] for curve in curves])
    for place, curve in enumerate(curves):
        row, column = divmod(place, 3)
        label = "" if column else input_label("dry_density")
        plot = canvas.plot(row, column, x=input_label(curve.name), y=label)
        plot.line(curve.values, curve.default, canvas.theme.colour(0), tr("Default"), width=2)
        plot.line(curve.values, curve.forest, canvas.theme.colour(1), tr("IFA-RF"), dashed=True)
        plot.setYRange(densities.min(), densities.max())


def _surface(plot: Plot, tuning: Tuning) -> None:
    surface = tuning.surface[:, LEAST_TREES - 1 :]
    levels, trees = tuning.surface.shape
    least, most = np.nanmin(surface), np.nanmax(surface)
    # The root spreads the colours over the low errors, among which the search chooses.
    depth = np.sqrt(np.nan_to_num((surface - least) / (most - least or 1)))
    colours = pg.ColorMap(None, _SHADES).map(depth)
    colours[~np.isfinite(surface)] = 0
    plot.image(colours.repeat(30, axis=0), QRectF(LEAST_TREES - 0.5, 0.5, surface.shape[1], levels))
    plot.getAxis("left").setTicks([[(level, str(level)) for level in range(1, levels + 1)]])
    plot.setRange(xRange=(LEAST_TREES, trees), yRange=(0.5, levels + 0.5), padding=0.02)
    for shade, value in ((_SHADES[0], least), (_SHADES[-1], most)):
        plot.key.add(tr("RMSE {value:.4f}", value=value), pg.mkPen(shade), "s")

    def readout(x: float, y: float) -> str:
        ntree, mtry = int(np.clip(round(x), LEAST_TREES, trees)), int(np.clip(round(y), 1, levels))
        error = tuning.surface[mtry - 1, ntree - 1]
        return tr(
            "Ntree {ntree}, Mtry {mtry}: {error:.5f} g/cm³", ntree=ntree, mtry=mtry, error=error
        )

    plot.readout = readout
