"""Which rows and cells are data. The rest is listed, or refused where it may be a mistake."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.language import tr
from dam_gui.tables.column_values import ColumnValues
from dam_gui.tables.kinds.common import PLACE
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import DATE_PARTS, EXTRA, IGNORE
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import ENCODINGS, TEXTS, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import NO_READING, SUMMARY, plain, text_of
from dam_gui.tables.parsing.dates import NONE

_NINES = (999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999)
_CODES = (*_NINES, 6999, 7999, 8888, 32700, 32744, 32766, 32767, 32768, 65535, 10**6)
SENTINELS = np.array([*_CODES, *(-code for code in (*_CODES, 99, 99.9, 99.99, 888, 1000, 10000))])


@dataclass
class RowFilter:
    """`kept` marks the rows that are still taken for data."""

    layout: Layout
    parsed: ColumnValues
    remarks: list[str]
    kept: Mask
    left_out: list[LeftOut] = field(default_factory=list)

    def note(
        self, reason: str, rows: Ints, column: SheetColumn | None = None, text: str = ""
    ) -> None:
        if len(rows):
            rows = np.unique(rows) + self.layout.first_row
            index = column.index if column else None
            self.left_out.append(LeftOut(self.layout.sheet, reason, rows, index, text))

    def drop(self, reason: str, rows: Mask) -> None:
        found = np.flatnonzero(rows & self.kept)
        self.note(reason, found, text=self._first_words(found[0]) if len(found) else "")
        self.kept[found] = False

    def refuse(self, cause: str, row: int, column: SheetColumn) -> None:
        """Unless the user has said to leave out what cannot be read."""
        if self.layout.options.text != "skip":
            raise self.layout.question(cause, row, column, "text", TEXTS)

    @cached_property
    def measured(self) -> list[SheetColumn]:
        return [
            column
            for column in self.layout.columns
            if column.role not in (IGNORE, *DATE_PARTS)
            and self.layout.measure(column) not in ("time", "text")
        ]

    def drop_worded_rows(self) -> None:
        """Summaries, repeated headers, a last line cut short, and rows that overrun the header."""
        layout, parsed = self.layout, self.parsed
        cut = np.zeros(len(self.kept), bool)
        if layout.kind.machine_log and layout.sheet.unfinished:
            cut[-1] = parsed.last_length < layout.header_length
        self.drop("unfinished", cut)
        summary = parsed.rows["summary"].copy()
        headed, otherwise = np.zeros((2, len(self.kept)), bool)
        first = next(column for column in layout.columns if column.role != IGNORE)
        for index, odd in parsed.odd.items():
            titles = {text_of(cell) for cell in layout.sheet.cells[layout.header_rows, index]}
            leading = index == first.index or layout.measure(layout.columns[index]) == "time"
            for row, text in odd.items():
                headed[row] |= text in titles and (leading or not layout.kind.clock)
                otherwise[row] |= text not in titles
                summary[row] |= leading and bool(SUMMARY.fullmatch(plain(text)))
        self.drop("summary", summary)
        self.drop("header", headed & ~otherwise)
        long = parsed.rows["long"] & self.kept
        if long.any():
            cause = tr("this row has more cells than the header, so its values may be shifted.")
            self.refuse(cause, int(long.argmax()), layout.columns[layout.header_length - 1])
            self.drop("long", long)

    def drop_undated(self, clocks: dict[SheetColumn, Ints]) -> None:
        dated = np.any([stamps != NONE for stamps in clocks.values()], axis=0) & self.kept
        last = np.flatnonzero(dated).max(initial=-1)
        parts = self.layout.having(*DATE_PARTS)
        valued, bad = self._with_numbers(), np.zeros(len(dated), bool)
        for column, stamps in clocks.items():
            for row in np.flatnonzero((stamps == NONE) & self.kept & (valued | dated)).tolist():
                text = self._said(row, [column, *(part for part in parts if part is not column)])
                digits = sum(map(str.isdigit, text))
                if text and (row < last or last < 0 or digits > len(text) / 2):
                    self._refuse_date(text, row, column)
                    bad[row] = True
        self.drop("bad_date", bad & ~dated)
        for column, stamps in clocks.items():
            self.note("bad_date", np.flatnonzero(bad & dated & (stamps == NONE)), column)
        self._refuse_second_header(~dated & self.kept & ~valued, last)
        undated = np.flatnonzero((~dated & self.kept & valued)[: max(last, 0)])
        if len(undated) > max(1, dated.sum() / 3):
            cause = tr(
                "this row has values but no date, as do {count} more.", count=len(undated) - 1
            )
            self.refuse(cause, int(undated[0]), next(iter(clocks)))
        self.drop("note", ~dated)

    def drop_notes(self) -> None:
        """For tables without dates: the rows that hold no number."""
        valued = self._with_numbers()
        last, worded = np.flatnonzero(valued).max(initial=-1), np.zeros(len(valued), bool)
        for row in np.flatnonzero(~valued[: max(last, 0)] & self.kept[: max(last, 0)]).tolist():
            # A note is one text, in one cell or merged over many. Anything more is a mistake.
            cells = {self._cell(row, column.index) for column in self.layout.columns}
            worded[row] = len(cells - {""}) > 1
        self.drop("note", ~valued & ~worded)

    def salvage_damaged(self) -> None:
        """A roller's line with text among its extras has slipped; its fix is still good."""
        parsed = self.parsed
        extras = [c for c in self.measured if c.role not in ("x", "y", *PLACE)]
        rows = sorted({row for c in extras for row in parsed.odd[c.index] if self.kept[row]})
        if not rows or len(rows) > self.kept.sum() / 20:
            return
        self.note("damaged", np.array(rows))
        for column in extras:
            parsed.numbers[column.index][rows] = np.nan
            parsed.odd[column.index].clear()
        for column in self.layout.having("machine", "lift"):
            codes = parsed.text[column.index]
            for row in rows:
                codes[row] = codes[row - 1 if row else 1]

    def blank_bad_dates(self, column: SheetColumn, stamps: Ints) -> None:
        """Where a row is of use without its date."""
        undated = np.flatnonzero((stamps == NONE) & self.kept).tolist()
        rows = [row for row in undated if self._said(row, [column])]
        if rows:
            text = self._said(rows[0], [column])[:60]
            self._refuse_date(text, rows[0], column)
            self.note("bad_date", np.array(rows), column, text)

    def values(self, column: SheetColumn, groups: Ints | None = None) -> Floats:
        """The column in its stored unit. `groups` says which rows are of one instrument."""
        numbers = np.where(self.kept, self.parsed.numbers[column.index], np.nan)
        odd = {row: text for row, text in self.parsed.odd[column.index].items() if self.kept[row]}
        # A merged heading may reach down into the first row of data.
        unread = [row for row, text in odd.items() if _unread(text) or text == column.title]
        self.note("no_reading", np.array(unread), column, odd[unread[0]] if unread else "")
        if words := sorted(odd.keys() - set(unread)):
            optional = column.role in ("value", EXTRA) and not column.chosen and column.blank
            if not optional or len(words) <= np.isfinite(numbers).sum():
                cause = tr("“{text}” is not a number.", text=odd[words[0]][:60])
                self.refuse(cause, words[0], column)
            self.note("text", np.array(words), column, odd[words[0]])
        codes = np.isin(numbers, self.layout.options.missing)
        if self.layout.kind.missing_codes:
            codes |= _sentinels(numbers, groups)
        self._blank("sentinel", numbers, codes, column)
        numbers = self._converted(column, numbers)
        role = self.layout.kind.roles.get(column.role)
        low, high = role.possible if role else (-np.inf, np.inf)
        if (impossible := (numbers < low) | (numbers > high)).any():
            cause = tr(
                "{value:g} is outside {low:g} to {high:g} {unit}. Is it in another unit?",
                value=numbers[impossible][0],
                low=max(low, 0) if self.layout.measure(column) == "%" else low,
                high=high,
                unit=self.layout.measure(column).replace("number", "°"),
            )
            self.refuse(cause, int(impossible.argmax()), column)
            self._blank("impossible", numbers, impossible, column)
        return numbers

    def _refuse_date(self, text: str, row: int, column: SheetColumn) -> None:
        cause = tr("“{text}” is not a date.", text=text[:60])
        if re.search(r"\d[À-ÿ]{2}", text) and not self.layout.options.encoding:
            place = self.layout.place(row + self.layout.first_row, column)
            cause = tr("{place}: “{text}” seems to be in another encoding.", place=place, text=text)
            raise QuestionError(cause, "encoding", ENCODINGS)
        self.refuse(cause, row, column)

    def _blank(self, reason: str, numbers: Floats, rows: Mask, column: SheetColumn) -> None:
        if rows.any():
            self.note(reason, np.flatnonzero(rows), column, f"{numbers[rows][0]:.10g}")
            numbers[rows] = np.nan

    def _converted(self, column: SheetColumn, numbers: Floats) -> Floats:
        column.unit = column.unit or self.parsed.units.get(column.index, "")
        given = numbers[np.isfinite(numbers)]
        if column.role == "dry_density" and not column.unit and len(given):
            column.unit = "kg/m³" if np.median(given) > 300 else ""
        target = self.layout.measure(column)
        if target == "flag":
            return np.where(np.isnan(numbers) | (numbers < 0), np.nan, numbers > 0)
        scale = units.conversion(column.unit, target)
        if scale is None:
            raise QuestionError(
                tr(
                    "{file}: column {column} is in {unit}, which cannot be converted to {target}.",
                    file=self.layout.sheet.title,
                    column=column.shown,
                    unit=column.unit,
                    target=target,
                ),
                "units",
            )
        if scale == (1.0, 0.0):
            return numbers
        self.remarks.append(
            tr("Converted from {unit} to {target}.", unit=column.unit, target=target)
        )
        return np.round(numbers * scale[0] + scale[1], 9)

    def _with_numbers(self) -> Mask:
        found = np.zeros(len(self.kept), bool)
        for column in self.measured:
            found |= ~np.isnan(self.parsed.numbers[column.index])
        return found

    def _refuse_second_header(self, rows: Mask, last: int) -> None:
        """Another header between dated rows means that what follows is another table."""
        clock = self.layout.having(self.layout.kind.clock, "year")[0]
        titles = set(map(text_of, self.layout.sheet.cells[self.layout.header_rows].ravel()))
        for row in np.flatnonzero(rows[: max(last, 0)]).tolist():
            label = self.parsed.odd[clock.index].get(row, "")
            for column in self.measured if label and label in titles else ():
                text = self.parsed.odd[column.index].get(row, label)
                if text != label and not units.known(text):
                    cause = tr("another table, headed “{text}”, seems to begin here.", text=text)
                    self.refuse(cause, row, column)

    def _said(self, row: int, columns: list[SheetColumn]) -> str:
        words = []
        for column in columns:
            number = self.parsed.numbers[column.index][row]
            text = self.parsed.odd[column.index].get(row, "")
            dates = self.parsed.dates.get(column.index)
            if not text and np.isnan(number) and dates and (dates.stamps[:, row] != NONE).any():
                text = self._cell(row, column.index) or "0"
            words.append(text or ("" if np.isnan(number) else f"{number:.15g}"))
        return " ".join(filter(None, words))

    def _cell(self, row: int, column: int) -> str:
        cells, row = self.layout.sheet.cells, row + self.layout.first_row
        return text_of(cells[row, column]) if row < len(cells) else ""

    def _first_words(self, row: int) -> str:
        cells = (self._cell(row, column.index) for column in self.layout.columns)
        return next(filter(None, cells), "")


def _unread(text: str) -> bool:
    return len(text) < 60 and bool(NO_READING.fullmatch(plain(text)))


def _sentinels(numbers: Floats, groups: Ints | None) -> Mask:
    """Codes such as -9999, unless the instrument's readings before or after are near that value."""
    coded = np.isin(numbers, SENTINELS) | (np.abs(numbers) > 1e15)
    if not coded.any():
        return coded
    groups = np.zeros(len(numbers), np.int64) if groups is None else groups
    order = np.argsort(groups, kind="stable")
    values, owners = numbers[order], groups[order]
    real, suspects = np.flatnonzero(~coded[order] & ~np.isnan(values)), np.flatnonzero(coded[order])
    steps = np.abs(np.diff(values[real]))[np.diff(owners[real]) == 0]
    size = np.abs(values[suspects])
    reach = np.clip(3 * np.median(steps) if len(steps) else 0, 0.15 * size, 0.6 * size)
    for side in (-1, 0) if len(real) else ():
        beside = real[np.clip(np.searchsorted(real, suspects) + side, 0, len(real) - 1)]
        near = np.abs(values[beside] - values[suspects]) < reach
        coded[order[suspects[near & (owners[beside] == owners[suspects])]]] = False
    return coded
