"""What a trained point's numbers mean, in plain words: for the window and the report alike."""

import numpy as np

from dam_gui.presentation.labels import FORECASTER_LABELS
from dam_gui.settlement.forecast.fitting import Fit, hybrid_of
from dam_gui.settlement.forecast.outlook import FURTHEST_YEARS, Reaching
from dam_gui.settlement.forecast.study import Point, Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import FEWEST_STEPS
from dam_gui.settlement.models.registry import HYBRID
from dam_gui.support.clock import YEAR, day_text
from dam_gui.support.language import prose, tr


def decimals(point: Point) -> int:
    """Enough to show two digits of the forecast's error."""
    return int(np.clip(1 - np.floor(np.log10(max(point.fit.held_out["default"].rmse, 1e-6))), 0, 6))


def amount(point: Point, value: float, extra: int = 0) -> str:
    return f"{value:z.{decimals(point) + extra}f} {point.unit}"


def period(first: float, last: float) -> str:
    return tr("{first} to {last}", first=day_text(first), last=day_text(last))


def year_ahead(shown: Study) -> int:
    """The forecast's sample a year after the latest sound reading, or its last."""
    return int(np.abs(shown.ahead.days - shown.point.start_day - YEAR).argmin())


def in_alarm(point: Point) -> bool:
    """By the register, or by the last readings that it was trained on."""
    return point.open_alarm or _trained_in_alarm(point)


def _trained_in_alarm(point: Point) -> bool:
    return any(note.code == "fit.in_alarm" for note in point.fit.notes)


def warnings(shown: Study) -> list[str]:
    """What must be known before any number is relied on."""
    outside = shown.ahead.outside
    overtaken = tr(
        "The latest readings lie outside the model's band, so it no longer describes "
        "the point. Find out why before training again."
    )
    stale = tr("The data has changed since this model was trained. Train it again.")
    extrapolated = tr(
        "From {date}, some loads lie outside the range that the model was trained on.",
        date=day_text(shown.ahead.days[outside.argmax()]),
    )
    found = [overtaken] * shown.overtaken + [stale] * shown.point.out_of_date
    if shown.point.open_alarm and not _trained_in_alarm(shown.point):
        found.append(tr("It has an open alarm, so this forecast may not hold."))
    if (newest := shown.point.readings.days.max(initial=0) // 1) > shown.point.start_day:
        unsound = tr(
            "The reading of {date} stands apart from those before it, so the outlook starts "
            "from that of {start}.",
            date=day_text(newest),
            start=day_text(shown.point.start_day),
        )
        found.append(unsound)
    return [*found, *map(str, shown.point.fit.notes), *[extrapolated] * bool(outside.any())]


def conclusions(shown: Study) -> list[str]:
    point, ahead, at = shown.point, shown.ahead, year_ahead(shown)
    found = [_latest(point)] if len(point.readings) else []
    found += [
        tr(
            "By {date} it is expected to read {value}; the 95 % band is {low} to {high}.",
            date=day_text(ahead.days[at]),
            value=amount(point, ahead.predicted[at]),
            low=amount(point, ahead.lower[at]),
            high=amount(point, ahead.upper[at]),
        ),
        tr(
            "Creep alone adds {month} a month, and {year} over the year after {date}.",
            month=amount(point, shown.outlook.monthly_rate, 1),
            year=amount(point, shown.outlook.yearly_rate),
            date=day_text(point.start_day),
        ),
        _final(shown),
    ]
    if shown.limit and point.limits.value is not None:
        found.append(limit_sentence(point, point.limits.value, shown.limit))
    return found


def limit_sentence(point: Point, limit: float, reaching: Reaching) -> str:
    value = f"{limit:g} {point.unit}"
    if (np.abs(point.readings.values[-1:]) >= limit).any():
        return tr("The latest reading is already past {limit}.", limit=value)
    if reaching.earliest is None:
        return tr("{limit} is not reached within {years} years.", limit=value, years=FURTHEST_YEARS)
    if reaching.expected is None:
        return tr(
            "{limit} is not expected within {years} years; the 95 % band gets there on {earliest}.",
            limit=value,
            years=FURTHEST_YEARS,
            earliest=day_text(reaching.earliest),
        )
    return tr(
        "{limit} is expected on about {date}; the 95 % band gets there on {earliest}.",
        limit=value,
        date=day_text(reaching.expected),
        earliest=day_text(reaching.earliest),
    )


def rate_sentence(point: Point, rate: float, reaching: Reaching | None) -> str:
    value = f"{rate:g} {point.unit}"
    if reaching is None:
        return tr("A date needs an end of filling, and a validated model of the latest readings.")
    if reaching.expected is None:
        return tr(
            "Creep does not slow to {rate} a month within {years} years.",
            rate=value,
            years=FURTHEST_YEARS,
        )
    if reaching.expected <= point.start_day:
        return tr("Creep is already slower than {rate} a month.", rate=value)
    return tr(
        "Creep slows to {rate} a month on about {date}.",
        rate=value,
        date=day_text(reaching.expected),
    )


def trust(point: Point) -> list[str]:
    """The two questions, each with its own held-out error."""
    fit = point.fit
    months = max(fold.measured.days[-1] - fold.origin for fold in fit.folds) / YEAR * 12
    return [
        tr(
            "Long range, from the loads alone: trained up to {count} earlier dates and tested on "
            "up to {months:.0f} months after each, the forecast's RMSE was {rmse}. That of the "
            "naive forecast, which repeats the last reading, was {naive}.",
            count=len(fit.folds),
            months=max(months, 1),
            rmse=amount(point, fit.held_out["default"].rmse),
            naive=amount(point, fit.held_out["last-reading"].rmse),
        ),
        tr(
            "One step ahead, given all earlier readings: over {count} held-out readings the RMSE "
            "was {rmse}. That of the naive forecast was {naive}.",
            count=fit.next_reading.count,
            rmse=amount(point, fit.next_reading.rmse, 1),
            naive=amount(point, fit.next_reading.repeating_rmse, 1),
        ),
        recommended_model(point),
    ]


def recommended_model(point: Point) -> str:
    """What the recommended forecast is made of, and what part the paper's hybrid has in it."""
    fit = point.fit
    best = max(fit.weights, key=lambda name: fit.weights[name])
    if len(fit.weights) == 1:
        return tr("{model} is recommended alone.", model=tr(FORECASTER_LABELS[best]))
    if fit.young:
        return tr(
            "While the dam is young, only the models of fill and wetting are recommended. The "
            "band is their own doubt, widened where the backtest of the same stage showed more."
        )
    ensemble = tr(
        "The recommended forecast is an ensemble of regressions, each weighted by its backtest. "
        "{model} has the most weight, {share:.0%}.",
        model=tr(FORECASTER_LABELS[best]),
        share=fit.weights[best],
    )
    return prose([ensemble, _part_of_hybrid(fit)])


def _part_of_hybrid(fit: Fit) -> str:
    if HYBRID not in fit.weights and len(fit.readings) < FEWEST_STEPS:
        return tr("HHO-VMD-LSTM-SVR has no part in it: the record is too short.")
    if HYBRID not in fit.weights:
        return tr(
            "HHO-VMD-LSTM-SVR has no part in it: a quick test showed nothing for it to learn."
        )
    modes, share = hybrid_of(fit.models).modes, fit.weights[HYBRID]
    if modes and any(mode.gain for mode in modes.modes):
        return tr("HHO-VMD-LSTM-SVR earned {share:.0%} of the weight.", share=share)
    return tr(
        "HHO-VMD-LSTM-SVR has {share:.0%} of the weight, but as a regression: its LSTM and SVR "
        "add nothing.",
        share=share,
    )


def _latest(point: Point) -> str:
    value, date = point.readings.values[-1], day_text(point.readings.days[-1])
    if not point.fill_height or point.quantity != "settlement":
        return tr("On {date} it read {value}.", date=date, value=amount(point, value))
    return tr(
        "On {date} it read {value}, which is {share:.3f} % of its {height:g} m of fill.",
        date=date,
        value=amount(point, value),
        share=abs(value) / point.fill_height / 10,
        height=point.fill_height,
    )


def _final(shown: Study) -> str:
    if shown.point.fit.young:
        return tr("This takes no fill or impoundment beyond the loads that were imported.")
    if (final := shown.outlook.final) is None:
        return tr("The record does not show where creep will end, so no final value is given.")
    return tr(
        "Creep is expected to end at {value}; the laws that fit the record give {low} to {high}.",
        value=amount(shown.point, final.expected),
        low=amount(shown.point, final.least),
        high=amount(shown.point, final.most),
    )
