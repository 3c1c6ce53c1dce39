"""The tables of a trained point."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.labels import FACTOR_LABELS, FORECASTER_LABELS, scenario_label
from dam_gui.presentation.plots.modes import mode_names
from dam_gui.presentation.settlement_text import decimals, year_ahead
from dam_gui.presentation.table import Column, Heads, Status, Table
from dam_gui.settlement.forecast.prediction import Forecast
from dam_gui.settlement.forecast.study import Compared, Point, Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Hybrid
from dam_gui.support.clock import dates_of, day_text
from dam_gui.support.language import clauses, tr
from dam_gui.support.severity import Severity


def comparison_table(point: Point) -> Table:
    fit, digits, unit = point.fit, decimals(point) + 1, point.unit
    heads: Heads = [
        tr("Model"),
        (tr("Weight (%)"), 0),
        (tr("Held-out RMSE ({unit})", unit=unit), digits),
        (tr("Held-out MAE ({unit})", unit=unit), digits),
        (tr("Held-out R²"), 3),
        (tr("In-sample RMSE ({unit})", unit=unit), digits),
        (tr("In-sample R²"), 3),
    ]
    rows = []
    for name in (*fit.names, "last-reading"):
        held, seen, weight = fit.held_out[name], fit.in_sample.get(name), fit.weights.get(name)
        weighted = None if weight is None else 100 * weight
        fitted = (seen.rmse, seen.r2) if seen else (None, None)
        rows.append((tr(FORECASTER_LABELS[name]), weighted, held.rmse, held.mae, held.r2, *fitted))
    return Table.of_rows(heads, rows)


def modes_table(hybrid: Hybrid) -> Table:
    heads: Heads = [
        tr("Mode"),
        (tr("Period (days)"), 0),
        tr("Factors"),
        tr("LSTM units, rate"),
        tr("SVR C, γ"),
        tr("Tuned"),
        (tr("LSTM share ξ"), 2),
        (tr("Share used"), 2),
        (tr("Held-out R²"), 2),
    ]
    if not hybrid.modes or not hybrid.inputs:
        return Table.of_rows(heads, [])
    centres = hybrid.modes.decomposition.frequencies
    periods = [*(hybrid.inputs.step / np.maximum(centres, 0.5 / len(hybrid.modes.days))), None]
    rows = []
    for name, period, mode in zip(
        mode_names(len(centres)), periods, hybrid.modes.modes, strict=True
    ):
        lstm, svr = mode.learned.lstm, mode.learned.svr
        assert lstm and svr
        chosen = clauses(tr(FACTOR_LABELS[hybrid.inputs.names[i]]) for i in mode.mined.chosen)
        settings = f"{len(lstm.head)}, {lstm.rate:.2g}", f"{svr.c:.2g}, {svr.gamma:.2g}"
        tuned = tr("Yes") if mode.tuned else tr("No")
        rows.append(
            (name, period, chosen, *settings, tuned, mode.lstm_share, mode.gain, mode.skill)
        )
    return Table.of_rows(heads, rows)


def forecast_table(point: Point, made: Forecast) -> Table:
    digits, unit = decimals(point), point.unit
    known = tr("Measured") if point.fit.models.basis.scales else tr("None")
    loads = np.where(made.assumed, tr("Typical year"), known)
    return Table(
        [
            Column(tr("Date"), dates_of(made.days)),
            Column(tr("Forecast ({unit})", unit=unit), made.predicted, digits),
            Column(tr("95 % from ({unit})", unit=unit), made.lower, digits),
            Column(tr("95 % to ({unit})", unit=unit), made.upper, digits),
            Column(tr("Loads"), np.where(made.outside, tr("Outside the trained range"), loads)),
        ]
    )


def scenarios_table(point: Point, compared: Sequence[Compared]) -> Table:
    digits, end = decimals(point), day_text(compared[0].forecast.days[-1]) if compared else ""
    heads: Heads = [
        tr("Scenario"),
        (tr("On {date} ({unit})", date=end, unit=point.unit), digits),
        (tr("95 % from ({unit})", unit=point.unit), digits),
        (tr("95 % to ({unit})", unit=point.unit), digits),
        (tr("Least ({unit})", unit=point.unit), digits),
        (tr("Most ({unit})", unit=point.unit), digits),
        tr("Loads"),
    ]
    outside = Status(tr("Outside the trained range"), Severity.WATCH)
    rows = [
        (
            scenario_label(case.name),
            *(values[-1] for values in (made.predicted, made.lower, made.upper)),
            made.predicted.min(),
            made.predicted.max(),
            outside if made.outside.any() else tr("Within the trained range"),
        )
        for case in compared
        for made in [case.forecast]
    ]
    return Table.of_rows(heads, rows)


def summary_table(studies: Sequence[Study]) -> Table:
    heads: Heads = [
        tr("Point"),
        tr("Unit"),
        tr("Last reading"),
        tr("A year later"),
        tr("95 % band"),
        tr("Creep a year"),
        tr("Held-out RMSE"),
        tr("Model"),
    ]
    rows = []
    for shown in studies:
        point, ahead, at = shown.point, shown.ahead, year_ahead(shown)
        last = point.readings.values[-1] if len(point.readings) else np.nan
        numbers = (
            last,
            ahead.predicted[at],
            ahead.lower[at],
            ahead.upper[at],
            shown.outlook.yearly_rate,
        )
        now, then, low, high, rate = (f"{value:z.{decimals(point)}f}" for value in numbers)
        error = f"{point.fit.held_out['default'].rmse:.{decimals(point)}f}"
        rows.append(
            (point.name, point.unit, now, then, f"{low} … {high}", rate, error, _model_state(shown))
        )
    return Table.of_rows(heads, rows)


def _model_state(shown: Study) -> Status:
    point = shown.point
    if shown.overtaken:
        return Status(tr("Left its band"), Severity.BAD)
    if point.out_of_date:
        return Status(tr("Out of date"), Severity.WATCH)
    if not point.fit.has_skill:
        return Status(tr("No skill"), Severity.WATCH)
    return Status(tr("Has skill"), Severity.GOOD)
