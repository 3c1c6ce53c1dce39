"""Time is counted in days since 1970, on the site's clock, with no zone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike, NDArray

from dam_gui.support.arrays import Floats

YEAR = 365.25
MONTH = YEAR / 12
DAY_SECONDS = 86400
FIRST_DAY, LAST_DAY = -719_162, 2_932_896
"""Of the years 1 to 9999."""
type Day = Annotated[float, Meta(ge=FIRST_DAY, le=LAST_DAY)]


def days_of(dates: ArrayLike | date | Sequence[date]) -> Floats:
    return np.asarray(np.asarray(dates, "datetime64[s]").astype(float) / DAY_SECONDS)


def dates_of(days: ArrayLike) -> NDArray[Any]:
    seconds = np.asarray(np.round(np.asarray(days, float) * DAY_SECONDS), np.int64)
    return seconds.astype("datetime64[s]")


def day_text(day: float) -> str:
    return str(np.datetime64(int(np.floor(day)), "D"))


def time_text(day: float) -> str:
    """To the second; empty where the time is not known."""
    known = FIRST_DAY <= day <= LAST_DAY
    return str(np.datetime64(int(seconds_of(day)), "s")).replace("T", " ") if known else ""


def seconds_of(days: ArrayLike) -> Floats:
    """For a roller's speeds. Rounded to the microsecond, so that a fix gets its own time back."""
    return np.asarray(np.round(np.asarray(days, float) * (DAY_SECONDS * 1e6)) / 1e6)


@dataclass(frozen=True)
class Period:
    """Whole days, the last included."""

    first: Day
    last: Day

    @classmethod
    def around(cls, day: float, unit: Literal["M", "Y"]) -> Self:
        """That day's calendar month or year."""
        start = np.datetime64(int(day // 1), "D").astype(f"datetime64[{unit}]")
        first, following = days_of([start, start + np.timedelta64(1, unit)]).tolist()
        return cls(first, following - 1)


ALL_TIME = Period(FIRST_DAY, LAST_DAY)


def now() -> datetime:
    return datetime.now().replace(microsecond=0)
