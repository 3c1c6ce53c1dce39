"""The Data page: what have I loaded, and is it sound?"""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from dam_gui.project.history import Action
from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS
from dam_gui.ui.data.edit_forms import PitForm, ReadingsForm
from dam_gui.ui.data.events_tab import EventsTab
from dam_gui.ui.data.explorer_tab import ExplorerTab
from dam_gui.ui.data.history_tab import HistoryTab
from dam_gui.ui.data.register_tab import RegisterTab
from dam_gui.ui.data.review_tab import ReviewTab
from dam_gui.ui.data.tables_tab import TablesTab
from dam_gui.ui.data.wizard import open_wizard
from dam_gui.ui.layouts import column, panel, row, tabbed
from dam_gui.ui.page import Page, Pane, empty_state
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import button, enable, label, menu_button
from dam_gui.workflows import data_review, hand_entry, undoing
from dam_gui.workflows.holdings import Holdings, holdings


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._holdings: Holdings | None = None
        self.import_button = button(tr("Import…"), self._import, "database-import", primary=True)
        self.paste_button = button(tr("Paste"), partial(self._import, True), "content-paste")
        self.undo_button = button(tr("Undo"), self._undo, "undo")
        self.type_button = menu_button(tr("Type in"), "pencil-outline")
        self.type_button.menu().addAction(tr("Readings…"), self._type_readings)
        self.type_button.menu().addAction(tr("A test pit…"), lambda: PitForm(self).open())
        buttons = self.import_button, self.paste_button, self.type_button, self.undo_button
        enable(session.writable, *buttons)
        self.summary = label()
        self.review, self.tables = ReviewTab(session), TablesTab(session)
        self.explorer = ExplorerTab(session)
        self.tabs = tabbed(
            (tr("Review"), self.review),
            (tr("Instruments"), RegisterTab(session)),
            (tr("Events"), EventsTab(session)),
            (tr("Tables"), self.tables),
            (tr("History"), HistoryTab(session)),
            (tr("Explorer"), self.explorer),
        )
        advice = tr(
            "Press Import and choose a file as the site keeps it: readings, reservoir levels, "
            "test pits, sieve curves, roller logs or weather, as a workbook or as text. Or copy "
            "cells in a spreadsheet and press Paste."
        )
        self._stack = QStackedWidget()
        for widget in (QWidget(), panel(empty_state(tr("No data yet"), advice)), self.tabs):
            self._stack.addWidget(widget)
        top = row(*buttons, self.summary, grow=self.summary)
        self.setLayout(column(top, self._stack))
        self.tabs.currentChanged.connect(lambda _: self._update_tab())
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo_button.click)
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste_button.click)
        QShortcut(QKeySequence("Ctrl+I"), self, self.import_button.click)

    def refresh(self) -> None:
        self.session.load(holdings, self._show)

    def reveal(self, name: str) -> None:
        self.review.reveal(name)
        self.tabs.setCurrentWidget(self.review)

    def _show(self, holdings: Holdings) -> None:
        first = self._holdings is None or not self._holdings.actions
        self._holdings = holdings
        self._stack.setCurrentIndex(2 if holdings.actions else 1)
        self.summary.setText(_summary(holdings))
        live = any(not action.undone for action in holdings.actions)
        self.undo_button.setEnabled(live and self.session.writable)
        if not holdings.listings and any(holdings.counts.values()) and first:
            self.tabs.setCurrentWidget(self.tables)
        self._update_tab()

    def _update_tab(self) -> None:
        tab = self.tabs.currentWidget()
        if (
            isinstance(tab, Pane)
            and tab is not self.explorer
            and self._holdings
            and self._holdings.actions
        ):
            tab.present(self._holdings)

    def _import(self, paste: bool = False) -> None:
        open_wizard(self, self.session, paste=paste)

    def _type_readings(self) -> None:
        self.session.load(hand_entry.gauges, lambda gauges: ReadingsForm(self, gauges).open())

    def _undo(self) -> None:
        self.session.edit(undoing.undo, self._undone)

    def _undone(self, action: Action) -> None:
        self.session.say(tr("Undone: {entry}", entry=data_review.describe(action)))


def _summary(holdings: Holdings) -> str:
    parts = [
        tr("{kind}: {count:,}", kind=tr(KINDS[kind].label), count=count)
        for kind, count in holdings.counts.items()
        if count
    ]
    if queries := sum(item.queries for item in holdings.listings):
        parts.append(tr("Queries to review: {count:,}", count=queries))
    return "   ·   ".join(parts)
