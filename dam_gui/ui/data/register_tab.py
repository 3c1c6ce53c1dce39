"""The instrument register, and a form that edits the chosen entries."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from dam_gui.presentation.table import Table
from dam_gui.project.register import Instrument
from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, tr
from dam_gui.tables.layout.headers import place_of
from dam_gui.tables.parsing.cells import plain
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, Banner, button, column, label, panel, row
from dam_gui.workflows import data_review

_TITLES = {
    "type": mark("Type"),
    "chainage": mark("Chainage (m)"),
    "offset": mark("Offset (m)"),
    "elevation": mark("Elevation (m)"),
    "fill_height": mark("Fill height (m)"),
    "unit": mark("Unit"),
    "zero_date": mark("Zero date"),
}
_SIGNS = {1: mark("As imported"), -1: mark("Reversed")}


class RegisterTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._entries: list[Instrument] = []
        self.table, self.banner = TableView(session, tr("Instrument register")), Banner()
        self._chosen = label(bold=True)
        self.fields = {name: QLineEdit() for name in _TITLES}
        self.fields["zero_date"].setPlaceholderText("2020-12-31")
        self.fields["chainage"].setPlaceholderText("0+150.0")
        self.sign = QComboBox()
        form = QFormLayout()
        for name, field in self.fields.items():
            form.addRow(tr(_TITLES[name]), field)
            field.returnPressed.connect(self._save)
        for sign, text in _SIGNS.items():
            self.sign.addItem(tr(text), sign)
        form.addRow(tr("Sign of readings"), self.sign)
        self.save_button = button(tr("Save"), self._save, "content-save-outline")
        advice = label(
            tr(
                "Choose several rows to set a field for all of them. The sign and the zero date "
                "change the corrected readings; the unit is only their label."
            )
        )
        self._form = panel(
            column(self._chosen, form, self.save_button, self.banner, advice, STRETCH)
        )
        self._form.setFixedWidth(300)
        self.setLayout(row(self.table, self._form))
        self.table.view.selectionModel().selectionChanged.connect(lambda *_: self._fill())

    def show_holdings(self, holdings: data_review.Holdings) -> None:
        rows, self._entries = self.table.selected_rows() or [0], holdings.instruments
        heads = [tr("Point"), *map(tr, _TITLES.values()), tr("Sign of readings")]
        lines = [
            (entry.name, *(getattr(entry, name) for name in _TITLES), tr(_SIGNS[entry.sign]))
            for entry in self._entries
        ]
        self.table.show_table(Table.of_rows(heads, lines))
        self.table.view.selectRow(min(rows[-1], len(lines) - 1))
        self._fill()

    def _selected(self) -> list[Instrument]:
        return [self._entries[index] for index in self.table.selected_rows()]

    def _fill(self) -> None:
        chosen = self._selected()
        self._form.setEnabled(bool(chosen) and not self._session.project.read_only)
        several = tr("{count} points", count=len(chosen))
        self._chosen.setText(chosen[0].name if len(chosen) == 1 else several)
        for name, field in self.fields.items():
            field.setText(_shared(chosen, name))
        signs = {entry.sign for entry in chosen}
        self.sign.setCurrentIndex(self.sign.findData(signs.pop()) if len(signs) == 1 else -1)
        self.banner.hide()

    def _save(self) -> None:
        chosen = self._selected()
        try:
            changes = {
                name: _parsed(name, field.text().strip())
                for name, field in self.fields.items()
                if field.text() != _shared(chosen, name)
            }
        except InputError as error:
            self.banner.say(str(error))
            return
        if self.sign.currentIndex() >= 0:
            changes["sign"] = self.sign.currentData()
        entries = [replace(entry, **changes) for entry in chosen]
        self._session.edit(lambda project: data_review.save_instruments(project, entries))


def _shared(entries: list[Instrument], name: str) -> str:
    """The field's text if all the entries agree on it."""
    values = {getattr(entry, name) for entry in entries}
    value = values.pop() if len(values) == 1 else None
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.10g}" if isinstance(value, float | int) else str(value or "")


def _parsed(name: str, text: str) -> Any:
    if name in ("type", "unit"):
        return text or ("mm" if name == "unit" else "")
    if not text:
        return None
    if name == "zero_date":
        try:
            return datetime.fromisoformat(plain(text)).replace(tzinfo=None)
        except ValueError:
            raise InputError(tr("“{text}” is not a date such as 2019-07-07.", text=text)) from None
    if (length := place_of({name: text}).get(name)) is None:
        raise InputError(tr("“{text}” is not a number.", text=text))
    return length
