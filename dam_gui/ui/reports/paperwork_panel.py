"""The fields in which the engineer numbers a report, chooses its parts and writes on it."""

import re
from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from dam_gui.presentation.report_kinds import ReportKind
from dam_gui.project.reports import Paperwork
from dam_gui.support.language import listed, tr
from dam_gui.ui.form import Fields
from dam_gui.ui.layouts import row
from dam_gui.ui.widgets import translated


class _Ticks(QListWidget):
    def offer(self, titles: Mapping[str, str], ticked: Iterable[str]) -> None:
        self.clear()
        chosen = set(ticked)
        for key, title in titles.items():
            item = QListWidgetItem(title, self)
            item.setData(Qt.ItemDataRole.UserRole, key)
            item.setCheckState(Qt.CheckState.Checked if key in chosen else Qt.CheckState.Unchecked)

    def read(self) -> dict[str, bool]:
        items = map(self.item, range(self.count()))
        return {
            i.data(Qt.ItemDataRole.UserRole): i.checkState() is Qt.CheckState.Checked for i in items
        }


class PaperworkPanel(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        words, self._choices = Fields(), Fields()
        self.number = words.text(tr("Report number"))
        self.signers = words.text(
            tr("Signature roles"), blank=tr("The usual; or your own, with commas between")
        )
        self.conclusions, self.notes = (
            words.add(title, QPlainTextEdit(tabChangesFocus=True))
            for title in (tr("Conclusions"), tr("Inspection notes"))
        )
        self._choices.setRowWrapPolicy(Fields.RowWrapPolicy.WrapAllRows)
        self.sections = self._choices.add(tr("Sections"), _Ticks())
        self.views = self._choices.add(tr("Saved views"), _Ticks())
        for line in (self.number, self.signers):
            line.textChanged.connect(self.edited)
        for text in (self.conclusions, self.notes):
            text.textChanged.connect(self.edited)
        for ticks in (self.sections, self.views):
            ticks.setFixedWidth(280)
            ticks.itemChanged.connect(self.edited)
        layout = row(words, self._choices, grow=words)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_paperwork(self, kind: ReportKind, paperwork: Paperwork) -> None:
        self.blockSignals(True)
        self.number.setText(paperwork.number)
        self.signers.setText(listed(paperwork.signers))
        self.conclusions.setPlainText(paperwork.conclusions)
        self.notes.setPlainText(paperwork.notes)
        self.sections.offer(
            translated(kind.sections), (s for s in kind.sections if kind.holds(s, paperwork))
        )
        self._choices.setRowVisible(self.sections, bool(kind.sections))
        self.blockSignals(False)

    def offer_views(self, names: list[str], ticked: Iterable[str]) -> None:
        self.blockSignals(True)
        self.views.offer({name: name for name in names}, ticked)
        self._choices.setRowVisible(self.views, bool(names))
        self.blockSignals(False)

    def read(self) -> Paperwork:
        roles = map(str.strip, re.split("[,;，；、]", self.signers.text()))
        return Paperwork(
            self.number.text().strip(),
            self.conclusions.toPlainText(),
            self.notes.toPlainText(),
            tuple(filter(None, roles)),
            self.sections.read(),
            tuple(name for name, ticked in self.views.read().items() if ticked),
        )
