"""The Reports page: what do I hand in?"""

from dam_gui.support.language import tr
from dam_gui.ui.layouts import column, tabbed
from dam_gui.ui.page import Page
from dam_gui.ui.reports.letterhead import Letterhead
from dam_gui.ui.reports.register_tab import RegisterTab
from dam_gui.ui.reports.writing_tab import WritingTab
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import JobBar


class ReportsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.job_bar, self.letterhead = JobBar(), Letterhead(session)
        self.writing, self.register = WritingTab(session, self.job_bar), RegisterTab(session)
        self.tabs = tabbed((tr("Write"), self.writing), (tr("Issued reports"), self.register))
        self.setLayout(column(self.letterhead, self.tabs, self.job_bar, grow=self.tabs))
