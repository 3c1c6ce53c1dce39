"""The tables of a trained point."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.labels import FACTOR_LABELS, FORECASTER_LABELS, scenario_label, yes_or_no
from dam_gui.presentation.plots.modes import mode_names
from dam_gui.presentation.settlement_text import decimals, in_alarm, year_ahead
from dam_gui.presentation.table import Column, Heads, Status, Table
from dam_gui.settlement.forecast.prediction import Forecast
from dam_gui.settlement.forecast.study import Compared, Point, Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Hybrid
from dam_gui.settlement.models.registry import NAIVE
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
    for name in dict.fromkeys([*fit.names, NAIVE]):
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
        (tr("Shrinkage factor"), 2),
        (tr("Held-out R²"), 2),
    ]
    if not hybrid.modes or not hybrid.inputs:
        return Table.of_rows(heads, [])
    centres = hybrid.modes.decomposition.frequencies
    periods = [*(hybrid.inputs.step / np.maximum(centres, 0.5 / len(hybrid.modes.days))), None]
    names, rows = mode_names(len(centres)), []
    for name, period, mode in zip(names, periods, hybrid.modes.modes, strict=True):
        lstm, svr = mode.learned.lstm, mode.learned.svr
        assert lstm and svr
        mined = [tr(FACTOR_LABELS[hybrid.inputs.names[i]]) for i in mode.mined.chosen]
        chosen = clauses([tr("Creep law")] * (hybrid.modes.of_record and name == names[0]) + mined)
        settings = f"{len(lstm.head)}, {lstm.rate:.2g}", f"{svr.c:.2g}, {svr.gamma:.2g}"
        blend = mode.lstm_share, mode.gain, mode.skill
        rows.append((name, period, chosen, *settings, yes_or_no(mode.tuned), *blend))
    return Table.of_rows(heads, rows)


def forecast_table(point: Point, made: Forecast) -> Table:
    digits, unit = decimals(point), point.unit
    known = tr("Measured") if point.fit.models.basis.scales else tr("None")
    loads = np.where(made.assumed, tr("Assumed") if point.fit.young else tr("Typical year"), known)
    return Table.of(
        Column(tr("Date"), dates_of(made.days)),
        Column(tr("Forecast ({unit})", unit=unit), made.predicted, digits),
        Column(tr("95 % from ({unit})", unit=unit), made.lower, digits),
        Column(tr("95 % to ({unit})", unit=unit), made.upper, digits),
        Column(tr("Loads"), np.where(made.outside, tr("Outside the trained range"), loads)),
    )


def scenarios_table(point: Point, compared: Sequence[Compared]) -> Table:
    digits, unit, made = decimals(point), point.unit, [case.forecast for case in compared]
    end = tr("On {date} ({unit})", date=day_text(made[0].days[-1]) if made else "", unit=unit)
    outside = Status(tr("Outside the trained range"), Severity.WATCH)
    within = None if point.fit.young else tr("Within the trained range")
    return Table.of(
        Column(tr("Scenario"), [scenario_label(case.name, point.fit.young) for case in compared]),
        Column(end, [m.predicted[-1] for m in made], digits),
        Column(tr("95 % from ({unit})", unit=unit), [m.lower[-1] for m in made], digits),
        Column(tr("95 % to ({unit})", unit=unit), [m.upper[-1] for m in made], digits),
        Column(tr("Minimum ({unit})", unit=unit), [m.predicted.min() for m in made], digits),
        Column(tr("Maximum ({unit})", unit=unit), [m.predicted.max() for m in made], digits),
        Column(tr("Loads"), [outside if m.outside.any() else within for m in made]),
    )


def summary_table(studies: Sequence[Study]) -> Table:
    """Numbers are text here, since each point has decimals of its own."""
    rows = [_summary(shown) for shown in studies]
    return Table([Column(head, [row[head] for row in rows]) for head in rows[0]])


def _summary(shown: Study) -> dict[str, str | Status]:
    point, ahead, at = shown.point, shown.ahead, year_ahead(shown)
    last = point.readings.values[-1] if len(point.readings) else np.nan
    form = f"z.{decimals(point)}f"
    return {
        tr("Point"): point.name,
        tr("Unit"): point.unit,
        tr("Last reading"): f"{last:{form}}",
        tr("A year later"): f"{ahead.predicted[at]:{form}}",
        tr("95 % band"): f"{ahead.lower[at]:{form}} … {ahead.upper[at]:{form}}",
        tr("Creep a year"): f"{shown.outlook.yearly_rate:{form}}",
        tr("Held-out RMSE"): f"{point.fit.held_out['default'].rmse:{form}}",
        tr("Model"): _model_state(shown),
    }


def _model_state(shown: Study) -> Status:
    point = shown.point
    if shown.overtaken:
        return Status(tr("Left its band"), Severity.BAD)
    if in_alarm(point):
        return Status(tr("Readings in alarm"), Severity.BAD)
    if point.out_of_date:
        return Status(tr("Out of date"), Severity.WATCH)
    if not point.fit.has_skill:
        return Status(tr("Not validated"), Severity.WATCH)
    return Status(tr("Validated"), Severity.GOOD)
