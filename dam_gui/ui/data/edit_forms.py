"""The forms for changes by hand. Each asks who makes the change, and why."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from dam_gui.project import blocks
from dam_gui.project.history import Signed
from dam_gui.project.reviewed import Record
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.parsing.cells import plain
from dam_gui.tables.parsing.stations import STATIONED, lengths_of
from dam_gui.ui.data.titles import title_of
from dam_gui.ui.form import Change, Form, number_text, parse_number
from dam_gui.ui.page import Page
from dam_gui.ui.signer import sign_as, signer
from dam_gui.ui.widgets import date_box, date_of
from dam_gui.workflows import hand_entry

_PIT = (
    *("pit", "date", "lift", "zone", "dry_density", "moisture", "p5", "passes", "thickness"),
    *("retest_of", "z", "x", "y"),
)


class SignedForm(Form):
    def ask_signature(self, reason: str = "") -> None:
        self.by = self.fields.text(tr("Name"), signer())
        self.reason = self.fields.text(tr("Reason"), reason)

    def signed(self) -> Signed:
        return Signed(sign_as(self.by.text()), self.reason.text().strip())


class ReadingsForm(SignedForm):
    def __init__(self, page: Page, gauges: list[hand_entry.Gauge]) -> None:
        advice = tr("Type each value as the instrument gives it. Leave the rest empty.")
        super().__init__(page, tr("Type readings"), advice)
        self._gauges, self._warned = gauges, list[str]()
        self.date = self.fields.add(tr("Date"), date_box())
        self.grid = QTableWidget(len(gauges), 5)
        heads = [tr("Point"), tr("Last read"), tr("Last value"), tr("Reading"), tr("Change")]
        self.grid.setHorizontalHeaderLabels(heads)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.verticalHeader().hide()
        self.grid.setMinimumSize(760, 380)
        self.fields.addRow(self.grid)
        self.ask_signature(tr("Routine reading"))
        for row in range(len(gauges)):
            self.grid.setItem(row, 3, QTableWidgetItem())
        self._show_all()
        self.date.dateChanged.connect(self._show_all)
        self.grid.cellChanged.connect(self._typed)
        self.grid.setCurrentCell(0, 3)
        # Enter goes down the column, and must not store half a survey.
        self.save_button.setDefault(False)

    def _show_all(self) -> None:
        for row, gauge in enumerate(self._gauges):
            last = gauge.last(date_of(self.date))
            self._put(row, 0, f"{gauge.channel.title} [{gauge.unit}]")
            self._put(row, 1, f"{last[0]:%Y-%m-%d}" if last else "")
            self._put(row, 2, number_text(last[1]) if last else "")
            self._judge(row)

    def _put(self, row: int, column: int, text: str, severity: Severity | None = None) -> None:
        item = QTableWidgetItem(f"{severity.sign} {text}" if severity else text)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        if severity:
            item.setBackground(QColor(f"#38{severity.colour[1:]}"))
        self.grid.setItem(row, column, item)

    def _value(self, row: int) -> float | None:
        text = plain(item.text()) if (item := self.grid.item(row, 3)) else ""
        return parse_number(text, self._gauges[row].channel.title) if text else None

    def _typed(self, row: int, column: int) -> None:
        if column == 3:
            self._judge(row)
            self.grid.setCurrentCell(min(row + 1, len(self._gauges) - 1), 3)

    def _judge(self, row: int) -> None:
        gauge, when = self._gauges[row], date_of(self.date)
        try:
            value, last = self._value(row), gauge.last(when)
        except InputError:
            return self._put(row, 4, tr("Not a number"), Severity.BAD)
        if value is None or last is None:
            return self._put(row, 4, "")
        step = f"{round(value - last[1], 6):+g}"
        if gauge.surprises(when, value):
            return self._put(row, 4, tr("{step}: surprising", step=step), Severity.WATCH)
        return self._put(row, 4, step, Severity.GOOD)

    def change(self) -> Change:
        self.grid.setCurrentCell(-1, -1)  # commits a cell that is still being edited
        when, rows = date_of(self.date), enumerate(self._gauges)
        typed = [(gauge, value) for row, gauge in rows if (value := self._value(row)) is not None]
        odd = [f"{g.channel.title} {value:g}" for g, value in typed if g.surprises(when, value)]
        if odd and odd != self._warned:
            self._warned = odd
            text = tr("Check {readings}. If that is right, press Save again.")
            raise InputError(text.format(readings=", ".join(odd)))
        values = {gauge.channel: value * gauge.scale for gauge, value in typed}
        return partial(hand_entry.add_readings, when=when, values=values, signed=self.signed())


class CorrectionForm(SignedForm):
    def __init__(self, page: Page, record: Record, stamp: int) -> None:
        advice = tr("The value as it was imported stays in the history.")
        super().__init__(page, tr("Correct a reading"), advice)
        self._channel, self._stamp = record.channel, stamp
        title = f"{record.channel.title} {pd.Timestamp(stamp, unit='us'):%Y-%m-%d} [{record.unit}]"
        self.add_number("value", title, float(record.raw[record.raw_stamps == stamp][0]))
        self.ask_signature()

    def change(self) -> Change:
        given = self._channel, self._stamp, self.read_numbers()["value"], self.signed()
        return lambda project: hand_entry.correct_reading(project, *given)


class PitForm(SignedForm):
    """For a new pit, or the stored one that is the one row of `pit`."""

    def __init__(self, page: Page, pit: pd.DataFrame | None = None) -> None:
        advice = tr("Give the pit's place by easting and northing, or by chainage and offset.")
        super().__init__(page, tr("Test pit"), advice)
        self._key = None if pit is None else int(pit[blocks.KEY].iloc[0])
        own = {} if pit is None else pit.drop(columns=blocks.KEY).iloc[0].dropna().to_dict()
        names = list(dict.fromkeys([*_PIT, "chainage", "offset", *map(str, own)]))
        self.texts = {}
        for number, name in enumerate(names):
            if number == len(names) // 2 + 1:
                self.new_column()
            value = own.get(name, "")
            text = number_text(value) if isinstance(value, float) else str(value)
            example = "2024-05-01" if name == "date" else ""
            self.texts[name] = self.fields.text(
                title_of("pits", name), text.removesuffix(" 00:00:00"), example
            )
        self.ask_signature("" if own else tr("Routine test"))

    def change(self) -> Change:
        fields = {
            n: _pit_value(n, f.text().strip(), f.accessibleName()) for n, f in self.texts.items()
        }
        stations = [fields[name] is not None for name in ("chainage", "offset")]
        if any(stations) and not all(stations):
            raise InputError(tr("A place needs both its chainage and its offset."))
        if not any(stations):
            del fields["chainage"], fields["offset"]
        return partial(hand_entry.save_pit, fields=fields, signed=self.signed(), key=self._key)


def _pit_value(name: str, text: str, title: str) -> object:
    measure = role.measure if (role := KINDS["pits"].roles.get(name)) else ""
    if not text or measure == "text":
        return text or None
    if measure == "time":
        return typed_date(text)
    length = lengths_of(text, name).get(name) if name in STATIONED else None
    return parse_number(plain(text), title) if length is None else length


def typed_date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(plain(text)).replace(tzinfo=None)
    except ValueError:
        raise InputError(tr("“{text}” is not a date such as 2019-07-07.", text=text)) from None


class PointForm(SignedForm):
    """`act` is one of `point_moves`. It takes one of `others`, or if empty a new name."""

    def __init__(
        self,
        page: Page,
        words: tuple[str, str],
        point: str,
        act: Callable[..., None],
        others: list[str] | None,
    ) -> None:
        super().__init__(page, f"{words[0].rstrip('…')} {point}", words[1])
        self._point, self._act = point, act
        self.name = self.fields.text(tr("New name"), point) if others == [] else None
        self.into = self.fields.choice(tr("Merge into"), {n: n for n in others}) if others else None
        self.ask_signature()

    def change(self) -> Change:
        more: list[Any] = [self.name.text()] if self.name else [self.into.key] if self.into else []
        signed = self.signed()
        return lambda project: self._act(project, self._point, *more, signed)
