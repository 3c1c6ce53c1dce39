"""Which rows and cells are data. The rest is listed, or refused where it may be a mistake."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.language import listed, tr
from dam_gui.tables.column_values import ColumnValues
from dam_gui.tables.kinds.common import PLACE
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.headers import facts_in
from dam_gui.tables.layout.roles import DATE_PARTS, IGNORE
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import ENCODINGS, ODD_DATES, TEXTS, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import SUMMARY, line_of, plain, text_of
from dam_gui.tables.parsing.dates import NONE
from dam_gui.tables.plausibility import odd_dates

_MARK = re.compile(r"(?<![A-Za-z])[A-Z]{1,4}-?\d+(?:-\d+)*|\d+#|\d+\+\d{2,3}")
_MONTH = re.compile(r"\d{4} ?(年|[-/年] ?\d\d? ?月?份?)")
_NO_YEAR = re.compile(r"\d\d? ?(月 ?\d\d? ?[日号]?|[-/]\d\d?)")


@dataclass
class RowFilter:
    """`kept` marks the rows that are still taken for data."""

    layout: Layout
    parsed: ColumnValues
    remarks: list[str]
    kept: Mask
    left_out: list[LeftOut] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    skipped: dict[int, Ints] = field(default_factory=dict)
    """By column of dates: the rows whose odd date was left out."""

    def note(
        self, reason: str, rows: Ints, column: SheetColumn | None = None, text: str = ""
    ) -> None:
        if len(rows):
            rows = np.unique(rows) + self.layout.first_row
            index = column.index if column else None
            self.left_out.append(LeftOut(self.layout.sheet, reason, rows, index, text))

    def drop(self, reason: str, rows: Mask) -> None:
        found = np.flatnonzero(rows & self.kept)
        self.note(reason, found, text=self.first_words(found[0]) if len(found) else "")
        self.kept[found] = False

    def blank(self, reason: str, numbers: Floats, rows: Mask, column: SheetColumn) -> None:
        if rows.any():
            self.note(reason, np.flatnonzero(rows), column, f"{numbers[rows][0]:.10g}")
            numbers[rows] = np.nan

    def refuse(self, cause: str, row: int, column: SheetColumn) -> None:
        """Unless the user has said to leave out what cannot be read."""
        if self.layout.options.text != "skip":
            raise self.layout.question(cause, row, column, "text", {"skip": TEXTS["skip"]})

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
        self._refuse_second_header(~dated & self.kept & ~valued, int(last))
        if self.layout.kind.dated and not self.layout.sheet.origins:
            self._refuse_other_block(np.flatnonzero((~dated & self.kept)[: max(last, 0)]))
            self._drop_subtotals(clocks, dated & valued)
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
            cells = {self.cell(row, column.index) for column in self.layout.columns}
            worded[row] = len(cells - {""}) > 1
        if self.layout.kind.register:
            index = self.layout.having("name")[0].index
            names = [not re.search(r"[:：。]|^\W*$", name) for name in self.parsed.labels[index]]
            worded = np.array([*names, False])[self.parsed.text[index]]
            described = valued | (sum(codes >= 0 for codes in self.parsed.text.values()) > 1)
            # Words alone, below the last entry, are a note unless they are numbered like a name.
            numbered = [bool(re.fullmatch(r"\S*\d\S*", name)) for name in self.parsed.labels[index]]
            below = np.arange(len(worded)) > np.flatnonzero(described).max(initial=len(worded))
            worded &= ~below | np.array([*numbered, False])[self.parsed.text[index]]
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

    def drop_odd_dates(self, column: SheetColumn, stamps: Ints) -> dict[str, str]:
        """Returns what was said of each odd day. Planned loads may lie in the future."""
        kind, options = self.layout.kind, self.layout.options
        ahead = kind.dated and not kind.instruments
        rows = np.flatnonzero(odd_dates(np.where(self.kept, stamps, NONE), ahead))
        days = stamps[rows].view("M8[us]").astype("M8[D]").astype(str).tolist()
        answers = {day: options.odd_dates or options.settled.get(day, "") for day in days}
        if unanswered := [day for day, answer in answers.items() if not answer]:
            cause = tr(
                "these dates are in the future, or far from the rest: {dates}.",
                dates=listed(unanswered[:5]) + (", …" if unanswered[5:] else ""),
            )
            row = int(rows[days.index(unanswered[0])])
            raise self.layout.question(cause, row, column, "odd_dates", ODD_DATES)
        out = rows[np.array([answers[day] == "skip" for day in days], bool)]
        if kind.dated:
            self.note("odd_date", out, column, days[0] if days else "")
            stamps[out] = NONE
            self.skipped[column.index] = out
        else:
            self.drop("odd_date", np.isin(np.arange(len(stamps)), out))
        return answers

    def notes(self) -> list[str]:
        """The lines above the table, and the notes in and below it."""
        rows = [row for item in self.left_out if item.reason == "note" for row in item.rows[-30:]]
        cells, odd = self.layout.sheet.cells, self.parsed.odd.values()
        return self.layout.preamble + [
            line_of(
                cells[row]
                if row < len(cells)
                else [texts.get(row - self.layout.first_row, "") for texts in odd]
            )
            for row in rows
        ]

    def _refuse_date(self, text: str, row: int, column: SheetColumn) -> None:
        cause = tr("“{text}” is not a date.", text=text[:60])
        if _NO_YEAR.fullmatch(text):
            cause = tr("“{text}” has no year. Write the year in every date.", text=text)
            if not any((dates.stamps != NONE).any() for dates in self.parsed.dates.values()):
                raise self.layout.question(cause, row, column, "", {})
        if re.search(r"\d[À-ÿ]{2}", text) and not self.layout.options.encoding:
            place = self.layout.place(row + self.layout.first_row, column)
            cause = tr("{place}: “{text}” seems to be in another encoding.", place=place, text=text)
            raise QuestionError(cause, "encoding", ENCODINGS)
        self.refuse(cause, row, column)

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

    def _refuse_other_block(self, rows: Ints) -> None:
        """A line between dated rows may give those below it another point, section or unit."""
        layout, odd = self.layout, self.parsed.odd
        headers = {r for item in self.left_out if item.reason == "header" for r in item.rows}
        above = " ".join(map(line_of, layout.sheet.cells[: layout.first_row]))
        facts = ("section",) if layout.having("point") else ("name", "section")
        for row in rows[:5000].tolist():
            cells = [self.cell(row, c.index) or odd[c.index].get(row, "") for c in layout.columns]
            said, line = facts_in([cells]), line_of(cells)
            is_title = any(row + layout.first_row + n in headers for n in range(1, 5))
            marks = set(_MARK.findall(line)) if is_title and "name" in facts else set()
            other = any(
                said[n] != layout.notes.get(n) and (is_title or n in layout.notes)
                for n in facts
                if n in said
            )
            other |= bool(marks - set(_MARK.findall(above))) and len(set(cells) - {""}) == 1
            for column in self.measured:
                unit = units.known(cells[column.index])
                other |= bool(unit) and unit != (column.unit or layout.measure(column))
            if other:
                text = tr(
                    "{place}: “{text}” begins a table of another instrument, section or unit. Put "
                    "each table on a sheet or in a file of its own."
                )
                place = layout.place(row + layout.first_row, layout.columns[0])
                raise QuestionError(text.format(place=place, text=line[:60]))

    def _drop_subtotals(self, clocks: dict[SheetColumn, Ints], rows: Mask) -> None:
        """Among days, a row that names only a month or a year sums them up."""
        for column, stamps in clocks.items():
            head = np.flatnonzero(
                rows[: len(self.layout.sheet.cells)] & self.kept[: len(self.layout.sheet.cells)]
            )
            times = stamps[head].view("M8[us]")
            firsts = head[times == times.astype("M8[M]")].tolist()
            found = [row for row in firsts if _MONTH.fullmatch(self.cell(row, column.index))]
            if found and len(firsts) < len(head) and len(found) <= len(head) / 2:
                text = tr("“{text}” names no day, so this row seems to be a subtotal.")
                self.refuse(text.format(text=self.cell(found[0], column.index)), found[0], column)
                self.drop("summary", np.isin(np.arange(len(rows)), found))

    def _said(self, row: int, columns: list[SheetColumn]) -> str:
        words = []
        for column in columns:
            number = self.parsed.numbers[column.index][row]
            text = self.parsed.odd[column.index].get(row, "")
            dates = self.parsed.dates.get(column.index)
            if not text and np.isnan(number) and dates and (dates.stamps[:, row] != NONE).any():
                text = self.cell(row, column.index) or "0"
            words.append(text or ("" if np.isnan(number) else f"{number:.15g}"))
        return " ".join(filter(None, words))

    def cell(self, row: int, column: int) -> str:
        cells, row = self.layout.sheet.cells, row + self.layout.first_row
        return text_of(cells[row, column]) if row < len(cells) else ""

    def first_words(self, row: int) -> str:
        cells = (self.cell(row, column.index) for column in self.layout.columns)
        return next(filter(None, cells), "")
