"""The reports that were issued, and whether their data has changed since."""

from functools import partial

from PySide6.QtWidgets import QLayout

from dam_gui.presentation.report_kinds import subject_label
from dam_gui.presentation.table import Status
from dam_gui.support.language import LANGUAGES, some, tr
from dam_gui.support.severity import Severity
from dam_gui.ui.exporting import export
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.page import Pane
from dam_gui.ui.reporting import ask_report_target
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button
from dam_gui.workflows.issuing import Registered, register_of
from dam_gui.workflows.publishing import reprint


class RegisterTab(Pane[list[Registered]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        advice = tr(
            "Give a report its number and press Issue. It is then kept, and reprints unchanged."
        )
        self.advise(tr("No report has been issued"), advice)

    def refresh(self) -> None:
        self.session.load(lambda project: register_of(project) or None, self.present)

    def build(self) -> QLayout:
        self.table = TableView(self.session, tr("Issued reports"))
        self.reprint_button = button(tr("Reprint…"), self._reprint, "printer", primary=True)
        return column(row(self.reprint_button, STRETCH), self.table, grow=self.table)

    def fill(self) -> None:
        heads = [
            tr("No."),
            tr("Report"),
            tr("Language"),
            tr("Issued by"),
            tr("Date"),
            tr("Version"),
            tr("Its data"),
        ]
        rows = [
            (
                i.paperwork.number,
                subject_label(i.subject),
                LANGUAGES.get(i.language),
                i.by,
                i.time.date(),
                i.version,
                _state(own),
            )
            for own in self.view
            for i in [own.issued]
        ]
        self.table.show_rows(heads, rows)
        self.table.view.selectRow(0)

    def _reprint(self) -> None:
        for chosen in self.table.selected(self.view)[:1]:
            write = partial(reprint, self.session.project, chosen.issued.paperwork.number)
            export(self, ask_report_target(self, chosen.issued.subject), write, self.session)


def _state(entry: Registered) -> Status:
    if entry.changed:
        return Status(tr("Changed since: {names}", names=some(entry.changed)), Severity.WATCH)
    return Status(tr("As it was"), Severity.GOOD)
