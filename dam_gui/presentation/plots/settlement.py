"""A trained point: its forecast, the causes, the scenarios, and how the models compare."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.labels import FORECASTER_LABELS, SHORT_LABELS, scenario_label
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.settlement.forecast.backtest import pooled
from dam_gui.settlement.forecast.study import Compared, Point, Study
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.registry import compared
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import day_text
from dam_gui.support.language import captioned, tr
from dam_gui.support.severity import Severity


def settlement_axis(unit: str) -> str:
    return (
        tr("Settlement ({unit})", unit=unit) if unit == "mm" else tr("Reading ({unit})", unit=unit)
    )


def draw_readings(name: str, unit: str, readings: Series, canvas: Canvas) -> None:
    plot = canvas.plot(title=name, y=settlement_axis(unit), dates=True)
    plot.dots(readings.days, readings.values, canvas.theme.ink, tr("Measured"), 3)


def draw_forecast(shown: Study, canvas: Canvas) -> None:
    """The whole record, and beside it the forecast with the year before it."""
    point, ahead = shown.point, shown.ahead
    title = captioned(point.name, tr(FORECASTER_LABELS[shown.model]))
    whole = canvas.plot(0, 0, title=title, y=settlement_axis(point.unit), dates=True, columns=2)
    _forecast(whole, shown, -np.inf, named=True)
    close = canvas.plot(0, 2, title=tr("The forecast, enlarged"), dates=True)
    _forecast(close, shown, point.fit.last_day - max(np.ptp(ahead.days) / 2, 365), named=False)
    canvas.share_width(3, 3, 4)


def _forecast(plot: Plot, shown: Study, since: float, named: bool) -> None:
    theme, point, ahead = plot.theme, shown.point, shown.ahead
    readings, recent = point.readings.after(since), shown.fitted.days > since
    outliers = np.isin(np.floor(readings.days), point.fit.outliers)
    old, new = readings[~outliers].until(point.fit.last_day), readings.after(point.fit.last_day)
    plot.dots(old.days, old.values, theme.ink, tr("Measured"), 3)
    plot.dots(new.days, new.values, theme.colour(2), tr("Measured since training"), 4, "t1")
    past = shown.fitted.days[recent]
    plot.line(past, shown.fitted.predicted[recent], theme.colour(0), tr("Fitted (in sample)"), 1.2)
    plot.line(ahead.days, ahead.predicted, theme.colour(1), tr("Forecast"), 1.8)
    plot.band(ahead.days, ahead.lower, ahead.upper, theme.colour(1), tr("95 % band"))
    _shade(plot, ahead.days, ahead.assumed, theme.faint, tr("Loads of a typical year"))
    _shade(
        plot, ahead.days, ahead.outside, Severity.BAD.colour, tr("Loads outside the trained range")
    )
    if not named:
        plot.key.clear()


def _shade(plot: Plot, days: Floats, where: Mask, colour: str, name: str) -> None:
    edges = np.flatnonzero(np.diff(np.r_[False, where, False])).reshape(-1, 2)
    for start, end in edges[:40]:
        plot.shade(days[start], days[min(end, len(days) - 1)], colour, name)


def draw_parts(shown: Study, canvas: Canvas) -> None:
    """The HST components. The others are drawn about their mean, which goes with the creep."""
    days = np.r_[shown.fitted.days, shown.ahead.days]
    parts = {part: np.r_[shown.fitted.parts[part], shown.ahead.parts[part]] for part in Part}
    for part in (Part.WATER, Part.SEASON, Part.LEARNED):
        mean = shown.fitted.parts[part].mean()
        parts[part], parts[Part.CREEP] = parts[part] - mean, parts[Part.CREEP] + mean
    learned = tr("Added by the LSTM and SVR, from any load")
    rows = {
        tr("Time effect (creep)"): {Part.CREEP: ""},
        tr("Hydrostatic"): {Part.WATER: ""},
        tr("Seasonal and weather"): {Part.SEASON: tr("By regression"), Part.LEARNED: learned},
    }
    for row, (title, members) in enumerate(rows.items()):
        plot = canvas.plot(row, title=title, y=shown.point.unit, dates=True)
        for part, name in members.items():
            plot.line(days, parts[part], canvas.theme.colour(list(Part).index(part)), name, 1.3)
        name = tr("End of training") * (row == len(rows) - 1)
        plot.rule(shown.point.fit.last_day, canvas.theme.faint, name, vertical=True)
    canvas.link_x()


def draw_scenarios(point: Point, compared: Sequence[Compared], canvas: Canvas) -> None:
    levels = canvas.plot(0, title=tr("Reservoir level"), y=tr("Level (m)"), dates=True)
    moves = canvas.plot(1, title=tr("Forecast"), y=settlement_axis(point.unit), dates=True)
    if scale := point.fit.models.basis.scales.get("level"):
        levels.rule(scale.most, canvas.theme.faint, tr("Trained range"))
        levels.rule(scale.least, canvas.theme.faint)
    for number, case in enumerate(compared):
        colour, made, name = canvas.theme.colour(number), case.forecast, scenario_label(case.name)
        levels.line(made.days, case.level.values, colour, name)
        if number == 0:
            moves.band(
                made.days, made.lower, made.upper, colour, tr("95 % band of the typical year")
            )
        moves.line(made.days, np.where(made.outside, np.nan, made.predicted), colour, name)
        if made.outside.any():
            moves.line(made.days, made.predicted, colour, dashed=True)
            moves.line([], [], canvas.theme.ink, tr("Loads outside the trained range"), dashed=True)
    canvas.link_x()


def draw_level_curve(typical: Series, corners: Series, canvas: Canvas) -> None:
    plot, colour = canvas.plot(y=tr("Level (m)"), dates=True), canvas.theme.colour(1)
    plot.line(typical.days, typical.values, canvas.theme.colour(0), tr("Typical year"))
    held = np.r_[corners.days, max(typical.days[-1], corners.days[-1])]
    plot.line(held, np.r_[corners.values, corners.values[-1]], colour, tr("Scenario"), 2)
    plot.dots(corners.days, corners.values, colour, size=7)


def draw_backtest(point: Point, model: str, canvas: Canvas) -> None:
    """Held-out forecasts from each origin, and every model's held-out errors."""
    theme, folds = canvas.theme, point.fit.folds
    title = tr("Held out: forecasts from earlier origins")
    plot = canvas.plot(0, 0, title=title, y=settlement_axis(point.unit), dates=True)
    tested = point.fit.readings.after(folds[0].origin - 0.05 * point.fit.readings.span)
    plot.dots(tested.days, tested.values, theme.ink, tr("Measured"), 3)
    for number, fold in enumerate(folds):
        shift = point.fit.offsets.after(fold.origin).values.sum()
        name = tr("From {date}", date=day_text(fold.origin))
        predicted = fold.predicted[model] + shift
        plot.line(fold.measured.days, predicted, theme.colour(number), name, 1.2)
    error = tr("Forecast minus measured ({unit})", unit=point.unit)
    boxes = canvas.plot(0, 1, title=tr("Held out: errors"), y=error)
    names = [name for name in (*compared(), "last-reading") if name in point.fit.held_out]
    for place, name in enumerate(names):
        measured, predicted = pooled(folds, name)
        boxes.box(place, predicted - measured, theme.colour(place))
    boxes.rule(0, theme.faint)
    boxes.categories([tr(SHORT_LABELS[name]) for name in names])
