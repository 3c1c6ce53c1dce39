"""The instrument register, and a form that edits the chosen entries."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QLineEdit, QScrollArea

from dam_gui.presentation.exploring import QUANTITY_LABELS
from dam_gui.presentation.labels import REGISTER_LABELS
from dam_gui.presentation.table import Table
from dam_gui.project.history import Signed
from dam_gui.project.register import Instrument
from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, tr
from dam_gui.tables.layout.headers import place_of
from dam_gui.ui.data.edit_forms import PointForm, typed_date
from dam_gui.ui.form import Fields, number_text, parse_number
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.page import Pane
from dam_gui.ui.point_list import PointList, in_groups
from dam_gui.ui.signer import signer
from dam_gui.ui.widgets import Banner, button, label, menu_button, translated
from dam_gui.workflows import data_review, point_moves
from dam_gui.workflows.holdings import Holdings

_MEASURES = {"": mark("Automatic")} | QUANTITY_LABELS
_MOVES: dict[str, tuple[str, str, Callable[..., None]]] = {
    "rename": (
        mark("Rename…"),
        mark("Its readings, limits, alarms and events go with it."),
        point_moves.rename,
    ),
    "merge": (
        mark("Merge…"),
        mark("For one instrument under two names. The stricter limits hold."),
        point_moves.merge,
    ),
    "retire": (
        mark("Retire…"),
        mark("It keeps its readings, but is no longer checked or trained."),
        point_moves.retire,
    ),
    "reinstate": (
        mark("Put back in use…"),
        mark("It is checked and trained again."),
        partial(point_moves.retire, retiring=False),
    ),
    "remove": (
        mark("Remove…"),
        mark("It leaves the project, and later files do not bring it back."),
        point_moves.remove,
    ),
}
_SIGNS = {1: mark("As imported"), -1: mark("Reversed")}


class RegisterTab(Pane[Holdings]):
    def build(self) -> QLayout:
        self._entries: list[Instrument] = []
        self.table, self.banner = PointList(self.session, tr("Instrument register")), Banner()
        self._chosen = label(bold=True)
        form, examples = Fields(), {"zero_date": "2020-12-31", "chainage": "0+150.0"}
        self.fields: dict[str, QLineEdit] = {}
        for name, title in REGISTER_LABELS.items():
            self.fields[name] = form.text(tr(title), blank=examples.get(name, ""))
            self.fields[name].returnPressed.connect(self._save)
        self.sign = form.choice(tr("Sign of readings"), translated(_SIGNS))
        self.measures = form.choice(tr("Measures"), translated(_MEASURES))
        self.reason = form.text(tr("Reason"))
        self.point_button = menu_button(tr("Point"), "pencil-outline")
        self.moves = {
            verb: self.point_button.menu().addAction(tr(words[0]), partial(self._move, verb))
            for verb, words in _MOVES.items()
        }
        self.save_button = button(tr("Save"), self._save, "content-save-outline")
        advice = label(
            tr(
                "Choose several rows to set a field for all of them. The sign and the zero date "
                "change the corrected readings; the unit is only their label."
            )
        )
        self._form = panel(
            column(
                self._chosen,
                form,
                row(self.save_button, self.point_button),
                self.banner,
                advice,
                STRETCH,
            )
        )
        side = QScrollArea(widgetResizable=True)
        side.setFrameShape(QScrollArea.Shape.NoFrame)
        side.setWidget(self._form)
        side.setFixedWidth(360)
        self.table.selection_changed.connect(self._fill_form)
        return row(self.table, side)

    def fill(self) -> None:
        rows = self.table.selected_rows() or [0]
        chosen = self._entries[rows[-1]].name if self._entries else ""
        self._entries, headings = in_groups(
            self.view.groups, self.view.instruments, lambda e: e.name, tr("No readings yet")
        )
        heads = [
            tr("Point"),
            tr("Measures"),
            *map(tr, REGISTER_LABELS.values()),
            tr("Sign of readings"),
        ]
        lines = [
            (
                tr("{point} (retired)", point=entry.name)
                if entry.name in self.view.retired
                else entry.name,
                tr(_MEASURES[entry.quantity]),
                *(getattr(entry, name) for name in REGISTER_LABELS),
                tr(_SIGNS[entry.sign]),
            )
            for entry in self._entries
        ]
        self.table.show_points(Table.of_rows(heads, lines), headings)
        # An edit may have moved the point to another group, or renamed it.
        names = [entry.name for entry in self._entries]
        self.table.select(names, chosen if chosen in names else "".join(names[: rows[-1] + 1][-1:]))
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
        said = {entry.measures for entry in chosen}
        self.measures.setCurrentIndex(self.measures.findData(said.pop()) if len(said) == 1 else -1)
        self.point_button.setEnabled(len(chosen) == 1)
        retired = any(entry.name in self.view.retired for entry in chosen)
        self.moves["retire"].setVisible(not retired)
        self.moves["reinstate"].setVisible(retired)
        self.moves["merge"].setEnabled(len(self._entries) > 1)
        self.banner.hide()

    def _move(self, verb: str) -> None:
        (title, advice, act), point = _MOVES[verb], self.table.selected(self._entries)[0].name
        others = {"rename": [], "merge": [e.name for e in self._entries if e.name != point]}
        PointForm(self, (tr(title), tr(advice)), point, act, others.get(verb)).open()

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
        if self.measures.currentIndex() >= 0:
            changes["measures"] = self.measures.key
        if changes.get("gauge_house") not in (None, "", *(entry.name for entry in self._entries)):
            self.banner.say(tr("There is no point named {point}.", point=changes["gauge_house"]))
            return
        signed = Signed(signer(), self.reason.text().strip())
        self.reason.clear()
        entries = [replace(entry, **changes) for entry in chosen]
        self.session.edit(lambda project: data_review.save_instruments(project, entries, signed))


def _shared(entries: list[Instrument], name: str) -> str:
    """The field's text if all the entries agree on it."""
    values = {getattr(entry, name) for entry in entries}
    value = values.pop() if len(values) == 1 else None
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return number_text(value) if isinstance(value, float | int) else str(value or "")


def _parsed(name: str, text: str) -> Any:
    if name in ("type", "unit", "section", "gauge_house"):
        return text or ("mm" if name == "unit" else "")
    if not text:
        return None
    if name == "zero_date":
        return typed_date(text)
    if name == "design":
        return parse_number(text, tr(REGISTER_LABELS[name]))
    if (length := place_of({name: text}).get(name)) is None:
        raise InputError(tr("“{text}” is not a number.", text=text))
    return length
