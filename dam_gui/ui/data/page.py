"""The Data page: what have I loaded, and is it sound?"""

from functools import partial
from typing import TypeAlias

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QVBoxLayout, QWidget

from dam_gui.project.history import Action
from dam_gui.support.language import mark, tr
from dam_gui.tables.kinds import KINDS
from dam_gui.ui.data.events_tab import EventsTab
from dam_gui.ui.data.history_tab import HistoryTab
from dam_gui.ui.data.register_tab import RegisterTab
from dam_gui.ui.data.review_tab import ReviewTab
from dam_gui.ui.data.tables_tab import TablesTab
from dam_gui.ui.data.wizard import Wizard, open_wizard
from dam_gui.ui.page import Page
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import EmptyState, button, column, label, row
from dam_gui.workflows import data_review

Tab: TypeAlias = ReviewTab | RegisterTab | EventsTab | TablesTab | HistoryTab
_TABS: dict[type[Tab], str] = {
    ReviewTab: mark("Review"),
    RegisterTab: mark("Instruments"),
    EventsTab: mark("Events"),
    TablesTab: mark("Tables"),
    HistoryTab: mark("History"),
}


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.wizard: Wizard | None = None
        self._holdings: data_review.Holdings | None = None
        self._built: dict[type[Tab], Tab] = {}
        self._current: set[type[Tab]] = set()
        self.import_button = button(tr("Import…"), self._import, "database-import", primary=True)
        self.paste_button = button(tr("Paste"), partial(self._import, True), "content-paste")
        self.undo_button = button(tr("Undo"), self._undo, "undo")
        for writer in (self.import_button, self.paste_button, self.undo_button):
            writer.setEnabled(not session.project.read_only)
        self.summary = label()
        self.tabs = QTabWidget()
        for title in _TABS.values():
            holder = QWidget()
            QVBoxLayout(holder).setContentsMargins(4, 4, 4, 4)
            self.tabs.addTab(holder, tr(title))
        self._stack = QStackedWidget()
        for widget in (QWidget(), _empty_state(), self.tabs):
            self._stack.addWidget(widget)
        top = row(self.import_button, self.paste_button, self.undo_button, self.summary)
        top.setStretch(3, 1)
        self.setLayout(column(top, self._stack))
        self.tabs.currentChanged.connect(lambda _: self._update_tab())
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo_button.click)
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste_button.click)
        QShortcut(QKeySequence("Ctrl+I"), self, self.import_button.click)

    def refresh(self) -> None:
        self.session.load(data_review.holdings, self._show)

    def reveal(self, name: str) -> None:
        if isinstance(tab := self.show_tab(ReviewTab), ReviewTab):
            tab.reveal(name)

    def show_tab(self, kind: type[Tab]) -> Tab:
        self.tabs.setCurrentIndex(list(_TABS).index(kind))
        return self._tab(kind)

    def _tab(self, kind: type[Tab]) -> Tab:
        """Built when first wanted, so that the page opens at once."""
        if kind not in self._built:
            self._built[kind] = kind(self.session)
            holder = self.tabs.widget(list(_TABS).index(kind))
            if holder and (layout := holder.layout()) is not None:
                layout.addWidget(self._built[kind])
                self._built[kind].show()
        return self._built[kind]

    def _show(self, holdings: data_review.Holdings) -> None:
        first, self._holdings, self._current = self._holdings is None, holdings, set()
        self._stack.setCurrentIndex(2 if holdings.actions else 1)
        self.summary.setText(_summary(holdings))
        live = any(not action.undone for action in holdings.actions)
        self.undo_button.setEnabled(live and not self.session.project.read_only)
        if not holdings.listings and any(holdings.counts.values()) and (first or not self._built):
            self.show_tab(TablesTab)
        self._update_tab()

    def _update_tab(self) -> None:
        kind = list(_TABS)[self.tabs.currentIndex()]
        if self._holdings and self._holdings.actions and kind not in self._current:
            self._current.add(kind)
            self._tab(kind).show_holdings(self._holdings)

    def _import(self, paste: bool = False) -> None:
        self.wizard = open_wizard(self, self.session, paste=paste)

    def _undo(self) -> None:
        self.session.edit(data_review.undo, self._undone)

    def _undone(self, action: Action) -> None:
        self.session.say(tr("Undone: {entry}", entry=data_review.describe(action)))


def _empty_state() -> EmptyState:
    return EmptyState(
        tr("No data yet"),
        tr(
            "Press Import and choose a file as the site keeps it: readings, reservoir levels, "
            "test pits, sieve curves, roller logs or weather, as a workbook or as text. Or copy "
            "cells in a spreadsheet and press Paste."
        ),
    )


def _summary(holdings: data_review.Holdings) -> str:
    parts = [
        tr("{kind}: {count:,}", kind=tr(KINDS[kind].label), count=count)
        for kind, count in holdings.counts.items()
        if count
    ]
    if queries := sum(item.queries for item in holdings.listings):
        parts.append(tr("Queries to review: {count:,}", count=queries))
    return "   ·   ".join(parts)
