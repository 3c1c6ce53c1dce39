"""Figures of the test pits themselves."""

from collections.abc import Sequence

import numpy as np

from dam_gui.compaction.acceptance.trial import Trial
from dam_gui.compaction.density.pit_survey import PitSurvey
from dam_gui.compaction.pits.gradation import Grading
from dam_gui.compaction.pits.statistics import Summary, zero_air_voids
from dam_gui.presentation.labels import input_label
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity

_MOST_CURVES = 150


def draw_pits(survey: PitSurvey, name: str, canvas: Canvas) -> None:
    """Density against one input; against moisture, with the zero-air-voids line."""
    pits, theme = survey.pits, canvas.theme
    plot = canvas.plot(x=input_label(name), y=input_label("dry_density"))
    x = pits.column(name)
    left_out = np.isin(pits.names, survey.settings.left_out)
    flagged = np.isin(pits.names, [flag.pit for flag in survey.flags]) & ~left_out
    for chosen, colour, title, size, symbol in (
        (~flagged & ~left_out, theme.colour(0), tr("Pit"), 5, "o"),
        (flagged, Severity.WATCH.colour, tr("Flagged"), 9, "t1"),
        (left_out, theme.faint, tr("Left out of the model"), 9, "x"),
    ):
        shown = chosen & np.isfinite(x)
        plot.dots(x[shown], pits.density[shown], colour, title, size, symbol)
    if name == "moisture" and np.isfinite(x).any():
        moisture = np.linspace(np.nanmin(x), np.nanmax(x), 60)
        line = zero_air_voids(moisture, survey.specific_gravity)
        line[line > pits.density.max() + np.ptp(pits.density) / 2] = np.nan
        title = tr("Zero air voids (Gs {gravity:g})", gravity=survey.specific_gravity)
        plot.line(moisture, line, theme.ink, title, dashed=True)


def draw_histogram(summary: Summary, canvas: Canvas) -> None:
    title = tr("Entropy {entropy:.4f}", entropy=summary.entropy)
    plot = canvas.plot(title=title, x=input_label(summary.name), y=tr("Number of pits"))
    width = (summary.most - summary.least or 1) / len(summary.bins)
    middles = summary.least + width * (np.arange(len(summary.bins)) + 0.5)
    plot.bars(middles, summary.bins, canvas.theme.colour(0), width=0.95 * width)


def draw_gradings(gradings: Sequence[Grading], chosen: int | None, canvas: Canvas) -> None:
    plot = canvas.plot(x=tr("Sieve size (mm)"), y=tr("Passing (% by mass)"))
    if not gradings:
        return
    # One broken line, because an item for each of hundreds of curves would be slow.
    some = gradings[:: len(gradings) // _MOST_CURVES + 1]
    sizes = np.log10(np.concatenate([np.r_[g.sizes, np.nan] for g in some]))
    passing = np.concatenate([np.r_[g.passing, np.nan] for g in some])
    plot.line(sizes, passing, canvas.theme.faint, tr("Sieve curves"), width=1)
    plot.rule(np.log10(5), canvas.theme.ink, tr("5 mm"), vertical=True)
    if chosen is not None:
        grading, colour = gradings[chosen], canvas.theme.colour(1)
        plot.line(np.log10(grading.sizes), grading.passing, colour, grading.sample, 2.5, dots=6)
    plot.getAxis("bottom").setTicks([[(power, f"{10.0**power:g}") for power in range(-4, 4)]])
    plot.readout = lambda x, y: tr("{size:.3g} mm, {share:.0f} %", size=10 ** min(x, 9), share=y)


def draw_trial(trial: Trial, canvas: Canvas) -> None:
    density = canvas.plot(x=input_label("passes"), y=input_label("dry_density"))
    if any(np.isfinite(strip.settlement).any() for strip in trial.strips):
        surface = canvas.plot(0, 1, x=input_label("passes"), y=tr("Surface settlement (mm)"))
        surface.invertY(True)
    density.rule(trial.limit, canvas.theme.ink, tr("Limit"))
    for k, strip in enumerate(trial.strips):
        colour, name = (
            canvas.theme.colour(k),
            tr("{thickness:.2f} m thick", thickness=strip.thickness),
        )
        density.line(strip.passes, strip.density, colour, name, dots=7)
        if np.isfinite(strip.lower).all():
            density.line(strip.passes, strip.lower, colour, dashed=True)
        if (known := np.isfinite(strip.settlement)).any():
            surface.line(strip.passes[known], strip.settlement[known], colour, name, dots=7)
