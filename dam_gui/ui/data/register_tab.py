"""The instrument register, and a form that edits the chosen entries."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from PySide6.QtWidgets import QLayout, QLineEdit

from dam_gui.project.register import Instrument
from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, tr
from dam_gui.tables.layout.headers import place_of
from dam_gui.tables.parsing.cells import plain
from dam_gui.ui.form import Fields, number_text
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.page import Pane
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, button, label, translated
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


class RegisterTab(Pane[data_review.Holdings]):
    def build(self) -> QLayout:
        self._entries: list[Instrument] = []
        self.table, self.banner = TableView(self.session, tr("Instrument register")), Banner()
        self._chosen = label(bold=True)
        form, examples = Fields(), {"zero_date": "2020-12-31", "chainage": "0+150.0"}
        self.fields: dict[str, QLineEdit] = {}
        for name, title in _TITLES.items():
            self.fields[name] = form.text(tr(title), blank=examples.get(name, ""))
            self.fields[name].returnPressed.connect(self._save)
        self.sign = form.choice(tr("Sign of readings"), translated(_SIGNS))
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
        self.table.selection_changed.connect(self._fill_form)
        return row(self.table, self._form)

    def fill(self) -> None:
        rows, self._entries = self.table.selected_rows() or [0], self.view.instruments
        heads = [tr("Point"), *map(tr, _TITLES.values()), tr("Sign of readings")]
        lines = [
            (entry.name, *(getattr(entry, name) for name in _TITLES), tr(_SIGNS[entry.sign]))
            for entry in self._entries
        ]
        self.table.show_rows(heads, lines)
        self.table.view.selectRow(min(rows[-1], len(lines) - 1))
        self._fill_form()

    def _fill_form(self) -> None:
        chosen = self.table.selected(self._entries)
        self._form.setEnabled(bool(chosen) and self.session.writable)
        several = tr("{count} points", count=len(chosen))
        self._chosen.setText(chosen[0].name if len(chosen) == 1 else several)
        for name, field in self.fields.items():
            field.setText(_shared(chosen, name))
        signs = {entry.sign for entry in chosen}
        self.sign.setCurrentIndex(self.sign.findData(signs.pop()) if len(signs) == 1 else -1)
        self.banner.hide()

    def _save(self) -> None:
        chosen = self.table.selected(self._entries)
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
            changes["sign"] = self.sign.key
        entries = [replace(entry, **changes) for entry in chosen]
        self.session.edit(lambda project: data_review.save_instruments(project, entries))


def _shared(entries: list[Instrument], name: str) -> str:
    """The field's text if all the entries agree on it."""
    values = {getattr(entry, name) for entry in entries}
    value = values.pop() if len(values) == 1 else None
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return number_text(value) if isinstance(value, float | int) else str(value or "")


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
