"""A trained point: its forecast, the causes, the scenarios, and how the models compare."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.exploring import QUANTITY_LABELS
from dam_gui.presentation.labels import FORECASTER_LABELS, SHORT_LABELS, scenario_label
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.settlement.forecast.backtest import pooled
from dam_gui.settlement.forecast.study import Compared, Point, Study
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.registry import compared
from dam_gui.settlement.records.sampling import settles_negative
from dam_gui.settlement.records.series import Series, runs_of
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import day_text
from dam_gui.support.language import captioned, tr
from dam_gui.support.severity import Severity


def reading_axis(unit: str = "mm", quantity: str = "settlement") -> str:
    return f"{tr('Reading') if quantity == 'other' else tr(QUANTITY_LABELS[quantity])} ({unit})"


def positive_down(quantity: str, *records: Floats) -> bool:
    return quantity == "settlement" and not settles_negative(*records)


def downward(plot: Plot, quantity: str, *records: Floats) -> None:
    """Turns the axis so that settlement goes down, whichever sign these records give it."""
    plot.invertY(positive_down(quantity, *records))


def load_axis(load: str) -> str:
    return tr("Level (m)") if load == "level" else tr("Fill elevation (m)")


def draw_readings(name: str, axis: str, readings: Series, canvas: Canvas) -> None:
    """`axis` is a `reading_axis`."""
    plot = canvas.plot(title=name, y=axis, dates=True)
    plot.dots(readings.days, readings.values, canvas.theme.ink, tr("Measured"), 3)
    downward(plot, "settlement" if axis.startswith(tr("Settlement")) else "", readings.values)


def draw_forecast(shown: Study, canvas: Canvas) -> None:
    """The whole record, and beside it the forecast with the year before it."""
    point, ahead = shown.point, shown.ahead
    title = captioned(point.name, tr(FORECASTER_LABELS[shown.model]))
    whole = canvas.plot(
        0, 0, title=title, y=reading_axis(point.unit, point.quantity), dates=True, columns=2
    )
    _forecast(whole, shown, -np.inf)
    close = canvas.plot(0, 2, title=tr("The forecast, enlarged"), dates=True)
    _forecast(close, shown, point.start_day - max(np.ptp(ahead.days) / 2, 365))
    canvas.share_width(3, 3, 4)
    canvas.one_legend()


def _forecast(plot: Plot, shown: Study, since: float) -> None:
    theme, point, ahead = plot.theme, shown.point, shown.ahead
    readings, recent = point.readings.after(since), shown.fitted.days > since
    outliers = np.isin(np.floor(readings.days), point.fit.outliers)
    old, new = readings[~outliers].until(point.fit.last_day), readings.after(point.fit.last_day)
    plot.dots(old.days, old.values, theme.ink, tr("Measured"), 3)
    plot.dots(new.days, new.values, theme.colour(2), tr("Measured since training"), 4, "t1")
    past = shown.fitted.days[recent]
    plot.line(past, shown.fitted.predicted[recent], theme.colour(0), tr("Fitted (in sample)"), 1.2)
    if (later := shown.since.days > since).any():
        told, colour = shown.since, theme.colour(3)
        name = tr("Forecast from the end of training")
        plot.line(told.days[later], told.predicted[later], colour, name, 1.2)
        plot.band(told.days[later], told.lower[later], told.upper[later], colour)
    plot.line(ahead.days, ahead.predicted, theme.colour(1), tr("Forecast"), 1.8)
    plot.band(ahead.days, ahead.lower, ahead.upper, theme.colour(1), tr("95 % band"))
    assumed = tr("Loads assumed") if point.fit.young else tr("Loads of a typical year")
    _shade(plot, ahead.days, ahead.assumed, theme.faint, assumed)
    _shade(
        plot, ahead.days, ahead.outside, Severity.BAD.colour, tr("Loads outside the trained range")
    )
    downward(plot, point.quantity, point.readings.values)


def _shade(plot: Plot, days: Floats, where: Mask, colour: str, name: str) -> None:
    for start, end in runs_of(where)[:40]:
        plot.shade(days[start], days[min(end, len(days) - 1)], colour, name)


def draw_parts(shown: Study, canvas: Canvas) -> None:
    """The HST components. The others are drawn from their start, or about their mean."""
    made, young = (shown.fitted, shown.since, shown.ahead), shown.point.fit.young
    days = np.concatenate([stretch.days for stretch in made])
    parts = {part: np.concatenate([stretch.parts[part] for stretch in made]) for part in Part}
    for part in set(Part) - {Part.CREEP}:
        own = shown.fitted.parts[part]
        zero = own[0] if young or part is Part.FILL else own.mean()
        parts[part], parts[Part.CREEP] = parts[part] - zero, parts[Part.CREEP] + zero
    learned = tr("Added by the LSTM and SVR, from any load")
    rows = {tr("Time effect (creep)"): {Part.CREEP: ""}, tr("Hydrostatic"): {Part.WATER: ""}}
    if parts[Part.FILL].any():
        rows[tr("Compression under fill")] = {Part.FILL: ""}
    if not young or parts[Part.SEASON].any() or parts[Part.LEARNED].any():
        rows[tr("Seasonal and weather")] = {Part.SEASON: tr("By regression"), Part.LEARNED: learned}
    error = shown.point.fit.held_out["default"].rmse
    for row, (title, members) in enumerate(rows.items()):
        plot = canvas.plot(row, title=title, y=shown.point.unit, dates=True)
        for part, name in members.items():
            if part is not Part.LEARNED or parts[part].any():
                colour = canvas.theme.colour(list(Part).index(part) - 1)
                plot.line(days, parts[part], colour, name, 1.3)
        # A part far smaller than the model's error must not be enlarged into a wave.
        if np.ptp(own := np.concatenate([parts[part] for part in members])) < error / 10:
            plot.setYRange(own.mean() - error, own.mean() + error)
        downward(plot, shown.point.quantity, shown.point.readings.values)
        name = tr("End of training") * (row == len(rows) - 1)
        plot.rule(shown.point.fit.last_day, canvas.theme.faint, name, vertical=True)
    canvas.link_x()


def draw_scenarios(point: Point, compared: Sequence[Compared], canvas: Canvas) -> None:
    curves = [(load, curve) for case in compared for load, curve in case.loads.items()]
    used = list(dict.fromkeys(load for load, curve in curves if np.ptp(curve.values)))
    loads = {load: canvas.plot(row, y=load_axis(load), dates=True) for row, load in enumerate(used)}
    moves = canvas.plot(len(used), y=reading_axis(point.unit, point.quantity), dates=True)
    downward(moves, point.quantity, point.readings.values)
    if "level" in loads and not point.fit.young:
        scale = point.fit.models.basis.scales["level"]
        loads["level"].rule(scale.most, canvas.theme.faint, tr("Trained range"))
        loads["level"].rule(scale.least, canvas.theme.faint)
    canvas.share_height(*[2] * len(used), 4)
    for number, case in enumerate(compared):
        colour, made = canvas.theme.colour(number), case.forecast
        name = scenario_label(case.name, point.fit.young)
        for load in loads.keys() & case.loads.keys():
            loads[load].line(made.days, case.loads[load].values, colour)
        if number == 0:
            moves.band(made.days, made.lower, made.upper, colour, captioned(name, tr("95 % band")))
        moves.line(made.days, np.where(made.outside, np.nan, made.predicted), colour, name)
        if made.outside.any():
            moves.line(made.days, made.predicted, colour, dashed=True)
            moves.line([], [], canvas.theme.ink, tr("Loads outside the trained range"), dashed=True)
    canvas.link_x()


def draw_planned_load(
    load: str, unplanned: Series, corners: Series, highest: float, canvas: Canvas
) -> None:
    """There is room to draw up to `highest`."""
    plot, colour = canvas.plot(y=load_axis(load), dates=True), canvas.theme.colour(1)
    plot.line(unplanned.days, unplanned.values, canvas.theme.colour(0), tr("No plan"))
    plot.dots(unplanned.days[:1], [max(highest, unplanned.values[0])], colour, size=0)
    if not len(corners):
        return
    held = np.r_[corners.days, max(unplanned.days[-1], corners.days[-1])]
    plot.line(held, np.r_[corners.values, corners.values[-1]], colour, tr("Scenario"), 2)
    plot.dots(corners.days, corners.values, colour, size=7)


def draw_backtest(point: Point, model: str, canvas: Canvas) -> None:
    """Held-out forecasts from each origin, and every model's held-out errors."""
    theme, folds = canvas.theme, point.fit.folds
    title = tr("Held out: forecasts from earlier origins")
    plot = canvas.plot(0, 0, title=title, y=reading_axis(point.unit, point.quantity), dates=True)
    downward(plot, point.quantity, point.readings.values)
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
