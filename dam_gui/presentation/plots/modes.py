"""Inside HHO-VMD-LSTM-SVR: its modes and factors, and the live plots of its training."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dam_gui.presentation.plots.axes import date_text, position
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Modes
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import (
    BestModes,
    BuildUp,
    Convergence,
    Losses,
)
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import Decomposition
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR
from dam_gui.support.language import tr


def mode_names(count: int) -> list[str]:
    """For `count` modes and the remainder."""
    return [*(f"IMF{number}" for number in range(1, count + 1)), tr("Residual")]


def draw_modes(modes: Modes, unit: str, canvas: Canvas, down: bool = False) -> None:
    draw_decomposition(modes.days, modes.decomposition, modes.of_record, unit, canvas, down)


def draw_decomposition(
    days: Floats,
    found: Decomposition,
    of_record: bool,
    unit: str,
    canvas: Canvas,
    down: bool = False,
) -> None:
    """`down` is the record's `positive_down`."""
    chosen = {"k": len(found.modes), "alpha": found.alpha}
    title = tr("Modes of the regression's residual: K = {k}, α = {alpha:.0f}", **chosen)
    if of_record:
        title = tr("Modes of the record: K = {k}, α = {alpha:.0f}", **chosen)
    _stack_modes(canvas.plot(0, 0, title=title, dates=True), days, found, unit, down)
    components = _components(found)
    cycles = np.fft.rfftfreq(len(days), (days[1] - days[0]) / YEAR)
    amplitudes = np.abs(np.fft.rfft(components - components.mean(axis=1)[:, None])) * 2 / len(days)
    spectra = canvas.plot(0, 1, title=tr("Amplitude spectra"), x=tr("Frequency (cycles a year)"))
    peaks = amplitudes.max(axis=1)
    _stack(spectra, cycles, amplitudes, [f"{_two_digits(peak)} {unit}" for peak in peaks], 0.85)
    canvas.share_width(3, 2)


def draw_mining(modes: Modes, unit: str, canvas: Canvas) -> None:
    plot = canvas.plot(
        title=tr("Choosing the number of factors"),
        x=tr("Factors, in the order of their PLS importance"),
        y=tr("Held-out MAE ({unit})", unit=unit),
    )
    names = mode_names(len(modes.modes) - 1)
    for number, (name, mode) in enumerate(zip(names, modes.modes, strict=True)):
        errors = mode.mined.errors
        colour, dashed = canvas.theme.colour(number), number >= len(canvas.theme.series)
        plot.line(np.arange(len(errors)) + 1, np.maximum(errors, 1e-9), colour, name, dashed=dashed)
    counts = [mode.mined.count for mode in modes.modes]
    least = [max(mode.mined.errors[mode.mined.count - 1], 1e-9) for mode in modes.modes]
    plot.dots(counts, least, canvas.theme.ink, tr("Chosen"), 8, "d")
    plot.setLogMode(y=True)
    # The axis's own labels, nine to a decade, run into one another.
    decades = np.log10(max(*least, *(mode.mined.errors.max() for mode in modes.modes)) / min(least))
    marks = np.outer(10.0 ** np.arange(-9, 10), [1, 3] if decades > 1.5 else [1, 2, 5]).ravel()
    if decades > 0.6:
        plot.getAxis("left").setTicks([[(np.log10(mark), f"{mark:g}") for mark in marks]])


def draw_training(latest: Mapping[type, Any], unit: str, canvas: Canvas) -> None:
    """`latest` holds the newest progress event of each type."""
    theme = canvas.theme
    search: Convergence | None = latest.get(Convergence)
    title, measure = (str(search.title), str(search.measure)) if search else (tr("HHO search"), "")
    plot = canvas.plot(0, 0, title=title, x=tr("Iteration"), y=measure)
    if search:
        plot.line(np.arange(len(search.history)), search.history, theme.colour(0), dots=6)
    best: BestModes | None = latest.get(BestModes)
    plot = canvas.plot(0, 1, title=tr("The best decomposition so far"), dates=True)
    if best:
        _stack_modes(plot, best.days, best.decomposition, "")
    losses: Losses | None = latest.get(Losses)
    plot = canvas.plot(1, 0, title=tr("LSTM loss"), x=tr("Epoch"), y=tr("Squared error (relative)"))
    if losses:
        plot.line(losses.epochs, losses.training, theme.colour(0), tr("Training"))
        plot.line(losses.epochs, losses.held_out, theme.colour(1), tr("Held out"), dashed=True)
    built: BuildUp | None = latest.get(BuildUp)
    title = tr("Modes learned")
    if built:
        title = tr("Modes learned: {done} of {total}", done=built.done, total=built.total)
    plot = canvas.plot(1, 1, title=title, y=unit, dates=True)
    if built:
        days = built.target.days
        name = tr("Measured") if built.of_record else tr("Regression residual")
        plot.line(days, built.target.values, theme.faint, name, 1)
        plot.line(days, built.predicted, theme.colour(1), tr("Predicted from the loads"), 1)
    for plot in canvas.plots.values():
        for side in ("left", "bottom"):
            plot.getAxis(side).setStyle(showValues=bool(plot.listDataItems()))
    canvas.share_width(2, 3)


def _two_digits(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def _components(found: Decomposition) -> Floats:
    return np.vstack([found.modes, found.remainder])


def _stack_modes(
    plot: Plot, days: Floats, found: Decomposition, unit: str, down: bool = False
) -> None:
    components, names = _components(found), mode_names(len(found.modes))
    if unit:
        peaks = np.ptp(components, axis=1) / 2
        names = [
            f"{name} ±{_two_digits(peak)} {unit}" for name, peak in zip(names, peaks, strict=True)
        ]
    # About their middles, since a record's datum would flatten its trend.
    middles = (components.max(1) + components.min(1)) / 2
    _stack(plot, days, components, names, -0.48 if down else 0.48, middles)


def _stack(
    plot: Plot, x: Floats, rows: Floats, names: list[str], height: float, zeros: Floats | float = 0
) -> None:
    """Each row on a lane of its own and to its own scale, which its name gives."""
    drawn = (rows.T - zeros).T
    scales = np.maximum(np.abs(drawn).max(axis=1), 1e-300) / height
    for number, values in enumerate(drawn):
        lane = len(rows) - 1 - number
        plot.line(x, lane + values / scales[number], plot.theme.colour(number), width=1)
    plot.categories(names[::-1], "left")
    plot.setYRange(-0.6, len(rows) - 0.1, padding=0)
    places = position(x, plot.dates)

    def readout(at: float, height: float) -> str:
        row = int(np.clip(len(rows) - 1 - round(height), 0, len(rows) - 1))
        sample = np.abs(places - at).argmin()
        where = date_text(places[sample]) if plot.dates else f"{places[sample]:.3g}"
        return f"{mode_names(len(rows) - 1)[row]}  {where}:  {rows[row, sample]:.3g}"

    plot.readout = readout
