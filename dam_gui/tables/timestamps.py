"""From a column's cells to its times: one order of day and month for the whole column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.column_values import ColumnValues
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.options import DATES, QuestionError
from dam_gui.tables.parsing.dates import DAY, NONE, ORDERS, SECOND, ParsedDates, compose, full_year

_SERIAL_ZERO = -25_569 * DAY
_YEAR_ORDERS = ("year.month", "decimal-year")
_SERIALS = (10_000, 80_000)
_MONTH_DAY = re.compile(r"([1-9]|1[0-2])\.([0-2]?[1-9]|31)")


@dataclass
class TimeReader:
    """Reads the times of one sheet. `order` is how it took the dates, for the next file.

    `habit` is how the last such file was read, which settles only what this one leaves open.
    """

    layout: Layout
    parsed: ColumnValues
    habit: str
    remarks: list[str]
    order: str = ""

    def times(self, column: SheetColumn) -> Ints:
        days = self._from_parts() if column.role == "year" else self._from_cells(column)
        time = self._time_of_day(column)
        stamps = np.where((days == NONE) | np.isnan(time), NONE, days)
        stamps += np.where(stamps == NONE, 0, np.nan_to_num(time)).astype(np.int64)
        # A spreadsheet's times are fractions of a day, and drift: 07:59:59.990 is eight o'clock.
        serial = self.layout.sheet.typed or not np.isnan(self.parsed.numbers[column.index]).all()
        step = 1 if not serial else 1000 if self.layout.kind.machine_log else SECOND
        shift = round(self.layout.options.hours * 3600 * SECOND)
        return np.where(stamps == NONE, NONE, (stamps + (step // 2 + shift)) // step * step)

    def _ask(
        self, cause: str, column: SheetColumn, row: int, orders: Sequence[str]
    ) -> QuestionError:
        return self.layout.question(cause, row, column, "dates", {o: DATES[o] for o in orders})

    def _from_cells(self, column: SheetColumn) -> Ints:
        dates, numbers = self.parsed.dates[column.index], self.parsed.numbers[column.index]
        stamps = self._ordered(column, dates)
        zoned = (dates.zone != NONE) & (stamps != NONE)
        if zoned.any():
            stamps[zoned] += dates.zone[zoned][0] - dates.zone[zoned]
        if dates.time_only.sum() > (stamps != NONE).sum() / 2:
            cause = tr("there are times of day but no dates.")
            start = self._start(cause, column, int(dates.time_only.argmax()))
            rows = np.flatnonzero(dates.time_only & (stamps != NONE))
            stamps[rows] += start + DAY * np.cumsum(np.diff(stamps[rows], prepend=0) < -DAY / 2)
        else:
            stamps[dates.time_only] = NONE
        given = ~np.isnan(numbers)
        if given.sum() > (stamps != NONE).sum():
            stamps[given] = self._from_numbers(column, numbers[given], np.flatnonzero(given))
        elif given.any():
            # Cells that lost their date format, if they fall among the other dates.
            serials, dated = _serials(numbers[given]), stamps[stamps != NONE]
            near = (serials > dated.min() - 400 * DAY) & (serials < dated.max() + 400 * DAY)
            stamps[given] = np.where(near, serials, NONE)
        return stamps

    def _ordered(self, column: SheetColumn, dates: ParsedDates) -> Ints:
        loose = dates.loose & (dates.stamps != NONE).any(0)
        if not loose.any():
            return np.array(dates.stamps[0])
        given = [self.layout.options.dates] if self.layout.options.dates in ORDERS else []
        orders = given or self._orders(column, dates, loose)
        # 01/01/2021 fits two orders, and so teaches nothing about the next file.
        self.order = orders[0] if len(orders) == 1 else ""
        return self._unswapped(dates.stamps[ORDERS.index(orders[0])].copy(), dates.loose)

    def _orders(self, column: SheetColumn, dates: ParsedDates, loose: Mask) -> list[str]:
        """The orders that fit every row, provided that they all give the same dates."""
        stamps, rows = dates.stamps[:, loose], np.flatnonzero(loose)
        fitting = [n for n in range(3) if (stamps[n] != NONE).all()]
        if not fitting:
            most = int((stamps != NONE).sum(1).argmax())
            cause = tr("this date has its day and month in another order than the rest.")
            row = int(rows[np.argmax(stamps[most] == NONE)])
            raise self._ask(cause, column, row, ORDERS[:2])
        if 2 in fitting and len(fitting) > 1:
            # With two digits for the year, the wrong reading scatters the dates over decades.
            travel = {n: np.abs(np.diff(stamps[n])).sum(dtype=float) for n in fitting}
            others = min(travel[n] for n in fitting[:-1])
            fitting = [2] if travel[2] * 5 < others else fitting
            fitting = fitting[:-1] if others * 5 < travel[2] else fitting
        if 0 in fitting and dates.dotted[loose].all():
            fitting = [n for n in fitting if n != 1]
        orders = [ORDERS[n] for n in fitting]
        differ = (stamps[fitting] != stamps[fitting[0]]).any(0)
        if not differ.any():
            return orders
        if self.habit in orders:
            return [self.habit]
        first, second = (
            stamps[fitting[:2], differ.argmax()].view("M8[us]").astype("M8[D]").astype(str)
        )
        cause = tr(
            "this date could be {first} or {second}, and no other row shows whether the day or "
            "the month comes first.",
            first=first,
            second=second,
        )
        raise self._ask(cause, column, int(rows[differ.argmax()]), orders)

    def _unswapped(self, stamps: Ints, loose: Mask) -> Ints:
        """Undoes what a spreadsheet does to foreign dates: it swaps day and month where it can,
        and leaves the rest as text."""
        dated = stamps != NONE
        typed = dated & ~loose
        if not self.layout.sheet.typed or not typed.any():
            return stamps
        months = stamps[typed].view("datetime64[us]").astype("datetime64[M]")
        day, time = np.divmod(stamps[typed] - months.astype("datetime64[us]").view(np.int64), DAY)
        year, month = np.divmod(months.view(np.int64), 12)
        if day.max() >= 12:
            return stamps
        swapped = stamps.copy()
        swapped[typed] = compose(year + 1970, day + 1, month + 1) + time
        if np.abs(np.diff(swapped[dated])).sum() * 2 > np.abs(np.diff(stamps[dated])).sum():
            return stamps
        self.remarks.append(
            tr("The spreadsheet had swapped day and month in some dates; they were swapped back.")
        )
        return swapped

    def _from_numbers(self, column: SheetColumn, numbers: Floats, rows: Ints) -> Ints:
        usual = float(np.median(numbers))
        numbers = np.clip(numbers, -1e14, 1e14)
        counted = self.layout.options.start and self.layout.kind.clock
        if not counted and all(_MONTH_DAY.fullmatch(f"{number:g}") for number in numbers):
            cause = tr(
                "“{text}” has no year. Write the year in every date.", text=f"{numbers[0]:g}"
            )
            raise self.layout.question(cause, int(rows[0]), column, "", {})
        if self.layout.options.start and usual < 1e9:
            unit = SECOND if self.layout.kind.machine_log else DAY
            counts = np.where(np.abs(numbers) * unit < _SERIALS[1] * DAY, numbers, np.nan)
            return _counted(counts, unit, self._start("", column, 0))
        if 1900 <= usual < 2200 and np.ptp(np.quantile(numbers, [0.1, 0.9])) < 100:
            return self._from_years(column, numbers, rows)
        if 190_001 <= usual < 220_000:
            year, month = np.divmod(numbers.astype(np.int64), 100)
            return compose(np.clip(year, 0, 9999), month, np.ones_like(year))
        if _SERIALS[0] * 2 <= usual < _SERIALS[1]:
            return _serials(numbers)
        for unit in (SECOND, 1000):
            if 3e14 < usual * unit < 4e15:
                self.remarks.append(tr("Times were read as counts since 1970, in UTC."))
                return _counted(np.where(np.abs(numbers * unit) < 5e15, numbers, np.nan), unit, 0)
        if self.layout.kind.machine_log:
            cause = tr("these numbers are no times, but may count seconds from a midnight.")
            self._start(cause, column, int(rows[0]))
        if usual < _SERIALS[0] * 2:
            cause = tr("these numbers are no dates, but may count days from a start.")
            self._start(cause, column, int(rows[0]))
        return np.full(len(numbers), NONE)

    def _from_years(self, column: SheetColumn, numbers: Floats, rows: Ints) -> Ints:
        year = np.clip(numbers, 0, 9999).astype(np.int64)
        hundredths = np.round((numbers - year) * 100, 6)
        month = np.where(hundredths > 12, hundredths / 10, hundredths)
        monthly = np.isin(month, np.arange(1, 13)).mean() > 0.9
        # A cell that holds a number has lost the zero of 2007.10.
        padded = ((hundredths > 0) & (hundredths < 10)).any()
        known = [self.layout.options.dates, self.habit if monthly else ""]
        self.order = next((order for order in known if order in _YEAR_ORDERS), "")
        if not self.order and monthly and not (padded and hundredths.max() <= 12):
            row = int(np.argmax(hundredths == 10))
            cause = tr(
                "{number} could be a year and month (where .1 is both January and October) or a "
                "decimal year.",
                number=f"{numbers[row]:g}",
            )
            raise self._ask(cause, column, int(rows[row]), _YEAR_ORDERS)
        one = np.ones_like(year)
        if self.order == "decimal-year" or not (self.order or monthly):
            first, after = compose(year, one, one), compose(year + 1, one, one)
            days = np.round((numbers - year) * (after - first) / DAY)
            return np.where(after > first, first + (days % 367).astype(np.int64) * DAY, NONE)
        if not padded:
            _january_or_october(year, month, hundredths == 10)
        return compose(
            year, np.where(month % 1 == 0, np.clip(month, 0, 99), 0).astype(np.int64), one
        )

    def _start(self, cause: str, column: SheetColumn, row: int) -> int:
        if not self.layout.options.start:
            raise self.layout.question(cause, row, column, "start", {})
        try:
            return int(
                np.datetime64(date.fromisoformat(self.layout.options.start), "us").astype(np.int64)
            )
        except ValueError as error:
            raise InputError(
                tr("“{text}” is not a date such as 2019-07-07.", text=self.layout.options.start)
            ) from error

    def _part(self, role: str, filled: bool = False) -> Floats | None:
        columns = self.layout.having(role)
        if not columns:
            return None
        numbers = np.clip(self.parsed.numbers[columns[0].index], -1, 1e6)
        if filled:
            # A year or month is often written only where it changes.
            given = ~np.isnan(numbers)
            given[list(self.parsed.odd[columns[0].index])] = True
            numbers = numbers[np.maximum.accumulate(np.arange(len(numbers)) * given)]
        return numbers

    def _from_parts(self) -> Ints:
        day = self._part("day")
        parts = [self._part("year", filled=True), self._part("month", filled=day is not None), day]
        size = len(self.parsed.rows["filled"])
        year, month, days = (
            np.ones(size, np.int64)
            if part is None
            else np.where(part % 1 == 0, part, -1).astype(np.int64)
            for part in parts
        )
        year = np.where(year < 0, 0, full_year(year))
        if parts[1] is not None:
            self._check_year_turns(year, month, days)
            return compose(year, month, days)
        first = compose(year, month, month)
        return np.where(
            (first != NONE) & (days >= 1) & (days <= 366), first + (days - 1) * DAY, NONE
        )

    def _check_year_turns(self, year: Ints, month: Ints, days: Ints) -> None:
        """A year that is written once does not hold once the months begin again."""
        layout, column = self.layout, self.layout.having("year")[0]
        unwritten = np.isnan(self.parsed.numbers[column.index])
        if layout.sheet.copied is not None:
            unwritten |= layout.sheet.copied[layout.first_row :, column.index]
        rows = np.flatnonzero((month > 0) & (days > 0))
        way = -1 if np.sign(np.diff((year * 372 + month * 31 + days)[rows])).sum() < 0 else 1
        turns = (way * np.diff(month[rows]) <= -6) & (np.diff(year[rows]) == 0)
        for names in layout.having("point"):
            codes = self.parsed.text[names.index][rows]
            # Each point's rows may go through the same months.
            if (np.diff(codes[codes >= 0]) != 0).sum() < len(set(codes)):
                turns &= (np.diff(codes) == 0) | (codes[1:] < 0)
        for row in rows[1:][turns & unwritten[rows[1:]]][:1]:
            cause = tr("the months begin again here, but no year is written. Write it in this row.")
            raise layout.question(cause, int(row), column, "", {})

    def _time_of_day(self, clock: SheetColumn) -> Floats:
        """Microseconds after midnight; NaN where the cell is unreadable."""
        time = np.zeros(len(self.parsed.rows["filled"]))
        clocks = self.layout.having(clock.role)
        for column in self.layout.having("time_of_day"):
            if clock is not min(clocks, key=lambda other: abs(other.index + 0.5 - column.index)):
                continue
            stamps = self.parsed.dates[column.index].stamps[0]
            time += np.where(stamps == NONE, 0, np.where(stamps == DAY, DAY, stamps % DAY))
            time += _clock_numbers(self.parsed.numbers[column.index], fractions=True)
            time[list(self.parsed.odd[column.index])] = np.nan
        for role, unit in (("hour", 0), ("minute", 60 * SECOND), ("second", SECOND)):
            if clock is clocks[0] and (numbers := self._part(role)) is not None:
                time += np.nan_to_num(numbers) * unit if unit else _clock_numbers(numbers, False)
        return np.where((time >= 0) & (time <= DAY), np.round(time), np.nan)


def _clock_numbers(numbers: Floats, fractions: bool) -> Floats:
    """Times of day as fractions of a day, hours, HHMM or HHMMSS."""
    numbers = np.clip(np.nan_to_num(numbers), -1, 1e6)
    top = numbers.max(initial=0)
    if top <= 24:
        return numbers * (DAY if top < 1 and fractions else 3600 * SECOND)
    packed = numbers * (100 if top <= 2400 else 1)
    return (packed // 10_000 * 3600 + packed // 100 % 100 * 60 + packed % 100) * SECOND


def _january_or_october(year: Ints, month: Floats, unclear: Mask) -> None:
    """Sets each unclear month to whichever keeps the rows in their order."""
    clear = (year * 12 + month)[~unclear]
    step = -1 if len(clear) > 1 and np.median(np.diff(clear)) < 0 else 1
    for row in np.flatnonzero(unclear):
        before, after = (
            month[other] if 0 <= other < len(year) and year[other] == year[row] else np.nan
            for other in (row - step, row + step)
        )
        month[row] = 10 if 1 < before <= 9 or (after > 10 and not before > 10) else 1


def _serials(numbers: Floats) -> Ints:
    usable = (numbers >= _SERIALS[0]) & (numbers < _SERIALS[1])
    return _counted(np.where(usable, numbers, np.nan), DAY, _SERIAL_ZERO)


def _counted(numbers: Floats, unit: int, zero: int) -> Ints:
    counts = np.round(np.nan_to_num(numbers) * unit).astype(np.int64)
    return np.where(np.isnan(numbers), NONE, counts + zero)
