"""Does this lift pass, and if not, where do we roll?"""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QTabWidget

from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS
from dam_gui.ui.compaction.lifts_tab import LiftsTab
from dam_gui.ui.compaction.model_tab import ModelTab
from dam_gui.ui.compaction.pits_tab import PitsTab
from dam_gui.ui.compaction.tab import Shared
from dam_gui.ui.page import Page
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import column, icon, panel, row


class CompactionPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shared = Shared(session, self)
        self.lifts = LiftsTab(self.shared)
        self.pits, self.model = PitsTab(self.shared), ModelTab(self.shared)
        self.tabs = QTabWidget(documentMode=True)
        for tab, title in (
            (self.lifts, tr("Lifts")),
            (self.pits, tr("Test pits")),
            (self.model, tr("Model")),
        ):
            self.tabs.addTab(tab, title)
        self.import_button = QPushButton(icon("tray-arrow-down"), tr("Import"))
        menu = QMenu(self.import_button)
        for kind in ("pits", "sieves", "roller", "weather"):
            menu.addAction(tr(KINDS[kind].label), partial(self.shared.import_kind, kind))
        self.import_button.setMenu(menu)
        self.import_button.setEnabled(not session.project.read_only)
        self.tabs.setCornerWidget(panel(row(self.import_button)))
        self.setLayout(column(self.tabs, self.shared.job_bar))

    def refresh(self) -> None:
        """Each tab loads its own content when it is shown."""

    def reveal(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.lifts)
        self.lifts.reveal(name)
