"""Does this lift pass, and if not, where do we roll?"""

from functools import partial

from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS
from dam_gui.ui.compaction.lifts_tab import LiftsTab
from dam_gui.ui.compaction.model_tab import ModelTab
from dam_gui.ui.compaction.pits_tab import PitsTab
from dam_gui.ui.compaction.quality_tab import QualityTab
from dam_gui.ui.compaction.trial_tab import TrialTab
from dam_gui.ui.data.wizard import open_wizard
from dam_gui.ui.layouts import column, panel, row, tabbed
from dam_gui.ui.page import Page
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import JobBar, menu_button


class CompactionPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job_bar = JobBar()
        self.lifts = LiftsTab(session, self.job_bar)
        self.pits, self.model = PitsTab(session, self.job_bar), ModelTab(session, self.job_bar)
        for tab in (self.pits, self.model):
            tab.zone_chosen.connect(self.pits.reveal)
            tab.zone_chosen.connect(self.model.reveal)
        self.tabs = tabbed(
            (tr("Lifts"), self.lifts), (tr("Test pits"), self.pits), (tr("Model"), self.model)
        )
        self.trial = TrialTab(session, self.job_bar)
        self.tabs.addTab(self.trial, tr("Rolling trial"))
        self.quality = QualityTab(session, self.job_bar)
        self.tabs.addTab(self.quality, tr("Fill quality"))
        self.tabs.setDocumentMode(True)
        self.import_button = menu_button(tr("Import"), "tray-arrow-down")
        menu = self.import_button.menu()
        for kind in ("pits", "sieves", "roller", "weather"):
            menu.addAction(tr(KINDS[kind].label), partial(open_wizard, self, session, kind))
        self.import_button.setEnabled(session.writable)
        self.tabs.setCornerWidget(panel(row(self.import_button)))
        self.setLayout(column(self.tabs, self.job_bar))

    def reveal(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.lifts)
        self.lifts.reveal(name)
