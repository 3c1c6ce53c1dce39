"""What an import would do, shown before anything is written."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget

from dam_gui.presentation.plots.data import Panel, draw_sketch
from dam_gui.support.language import tr
from dam_gui.ui.data.reading_options import OptionsPanel
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.workflows.import_trials import Trial
from dam_gui.workflows.importing import Imported

_PLACE = ("chainage", "offset", "elevation", "fill_height")


class ImportSummary(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.plot = PlotView(tr("import"))
        self.left_out, self.changes, self.register = (TableView(session) for _ in range(3))
        self.options = OptionsPanel()
        self.addTab(self.plot, tr("Result"))
        for view in (self.left_out, self.changes, self.register):
            self.addTab(view, "")
        self.notes = QPlainTextEdit(readOnly=True)
        self.addTab(self.notes, tr("Notes"))
        self.addTab(self.options, tr("Options"))
        self._fill(Imported(), {})

    def show_trial(self, trial: Trial, panels: list[Panel]) -> None:
        self.plot.show_figure(partial(draw_sketch, panels))
        self._fill(trial.outcome or Imported(), trial.plan.entries if trial.plan else {})
        if trial.draft:
            self.options.show_options(trial.draft.layout.options)

    def _fill(self, outcome: Imported, entries: dict[str, dict[str, object]]) -> None:
        self.notes.setPlainText("\n\n".join(outcome.remarks))
        omitted = [
            (len(item.rows), item.why, item.where, item.sheet.name) for item in outcome.left_out
        ]
        heads = [tr("Count"), tr("Why"), tr("Where"), tr("Sheet")]
        self.left_out.show_rows(heads[: 4 if any(o[3] for o in omitted) else 3], omitted)
        changes = [(c.row, c.column, c.old, c.new) for c in outcome.changes]
        heads = [tr("Row"), tr("Column"), tr("Stored"), tr("In the file")]
        self.changes.show_rows(heads, changes)
        placed = [
            (name, *(entry.get(field) for field in _PLACE), entry.get("unit", "mm"))
            for name, entry in entries.items()
            if entry
        ]
        lengths = [tr("Chainage (m)"), tr("Offset (m)"), tr("Elevation (m)"), tr("Fill height (m)")]
        columns: list[str | tuple[str, int]] = [tr("Point"), *((t, 2) for t in lengths), tr("Unit")]
        self.register.show_rows(columns, placed)
        self.setTabText(1, tr("Left out ({count:,})", count=sum(row[0] for row in omitted)))
        self.setTabText(2, tr("Changed ({count:,})", count=outcome.changed))
        self.setTabText(3, tr("Register ({count:,})", count=len(placed)))
