"""All that the window and the report show of one trained point."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.forecast.backtest import Score
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.outlook import Outlook, Reaching, limit_reached, outlook
from dam_gui.settlement.forecast.prediction import Forecast, forecast
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.registry import ENSEMBLE, algorithms
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Seed
from dam_gui.support.clock import Day, dates_of, days_of

_MOST_DRAWN = 900
_LATEST = 4


@dataclass(frozen=True)
class Origin:
    """What a stored fit was made from: enough to make it again."""

    trained_until: Day
    fingerprint: str
    """Of the readings, loads and events up to that day."""
    version: str
    trained_at: str
    settings: Settings
    seed: Seed
    algorithms: dict[str, int]
    """By forecaster."""
    scores: dict[str, Score]
    trained_from: Day | None = None
    """Where earlier readings were left out."""
    outliers: tuple[Day, ...] = ()
    """The days whose readings were left out as spikes."""
    held_back: tuple[Day, ...] = ()
    """The days whose readings were left out for their open alarms."""

    @property
    def is_current(self) -> bool:
        """Whether its algorithms are still the program's. A forecaster added since is no change."""
        return ENSEMBLE in self.algorithms and self.algorithms.items() <= algorithms().items()


@dataclass(frozen=True)
class Point:
    name: str
    unit: str
    fill_height: float | None
    readings: Series
    limits: Limits
    fit: Fit
    origin: Origin
    out_of_date: bool
    environment: Environment
    sound: Series
    """The readings that can be relied on. The outlook starts from the last."""
    quantity: str
    open_alarm: bool = False

    @property
    def start_day(self) -> float:
        return float(self.sound.days[-1])

    def onward(
        self, days: Floats, model: str = ENSEMBLE, environment: Environment | None = None
    ) -> Forecast:
        return forecast(self.fit, environment or self.environment, days, model, self.sound[-1:])


@dataclass(frozen=True)
class Study:
    point: Point
    model: str
    fitted: Forecast
    since: Forecast
    """From the end of training to the latest sound reading."""
    ahead: Forecast
    outlook: Outlook
    limit: Reaching | None
    """When the point's limit on the value would be reached, if it has one."""
    overtaken: bool
    """Whether the latest readings since training have left the band."""

    def every(self, months: int) -> Forecast:
        """The forecast on the first of every so many months, from the latest reading on."""
        first, last = dates_of([self.point.start_day, self.ahead.days[-1]]).astype("datetime64[M]")
        month = np.timedelta64(1, "M")
        firsts = np.arange(first + month, last + month, months * month)
        return self.point.onward(days_of(firsts), self.model)


@dataclass(frozen=True)
class Compared:
    """A point's forecast under one scenario; `name` is empty for the typical year."""

    name: str
    loads: dict[str, Series]
    """The level and the fill, where the model uses them."""
    forecast: Forecast


def study(point: Point, model: str, last_day: float) -> Study:
    fit, environment, limit = point.fit, point.environment, point.limits.value
    past = _drawn_days(fit.readings.days[0], fit.last_day)
    since = _drawn_days(fit.last_day + 1, point.start_day)
    return Study(
        point,
        model,
        forecast(fit, environment, past, model),
        forecast(fit, environment, since[since <= point.start_day], model),
        point.onward(_drawn_days(point.start_day + 1, last_day), model),
        outlook(fit, environment, point.start_day),
        None if limit is None else limit_reached(fit, environment, point.sound, limit),
        _overtaken(point, model),
    )


def _overtaken(point: Point, model: str) -> bool:
    latest = point.readings.after(point.fit.last_day).daily()[-_LATEST:]
    told = forecast(point.fit, point.environment, latest.days, model)
    return bool(
        2 * np.sum((latest.values < told.lower) | (latest.values > told.upper)) > len(latest)
    )


def _drawn_days(first: float, last: float) -> Floats:
    return np.unique(np.linspace(first, max(first, last), _MOST_DRAWN).round())
