"""The stored data of each kind, as a table and a plot."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from dam_gui.presentation.plots.data import Panel, draw_sketch, sketch
from dam_gui.presentation.table import Column, Table
from dam_gui.project import Project, records
from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.parsing import units
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, column, row
from dam_gui.workflows import data_review


class TablesTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.kind, self.lift = QComboBox(), QComboBox()
        for box, name in ((self.kind, tr("Kind of data")), (self.lift, tr("Lift"))):
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(lambda _: self._load())
        self.table, self.plot = TableView(session), PlotView(tr("data"))
        both = QSplitter(childrenCollapsible=False)
        both.addWidget(self.table)
        both.addWidget(self.plot)
        both.setSizes([5000, 5000])
        layout = column(row(self.kind, self.lift, STRETCH), both)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_holdings(self, holdings: data_review.Holdings) -> None:
        kinds = {kind: tr(KINDS[kind].label) for kind, count in holdings.counts.items() if count}
        for box, items in ((self.kind, kinds), (self.lift, {n: n for n in holdings.lifts})):
            chosen = box.currentData()
            box.clear()
            for key, text in items.items():
                box.addItem(text, key)
            box.setCurrentIndex(max(0, box.findData(chosen)))
        self._load()

    def _load(self) -> None:
        kind = self.kind.currentData() or "readings"
        self.lift.setVisible(kind == "roller")
        lift = self.lift.currentData() if kind == "roller" else None
        self.table.title.setText(tr(KINDS[kind].label))
        self._session.load(partial(_loaded, kind, lift), self._show)

    def _show(self, loaded: tuple[Table, list[Panel]]) -> None:
        self.table.show_table(loaded[0])
        self.plot.show_figure(partial(draw_sketch, loaded[1]))


def _loaded(kind: str, lift: str | None, project: Project) -> tuple[Table, list[Panel]]:
    with project.read() as db:
        frame = records.load(db, kind, lift)
        point_units = {entry.name: entry.unit for entry in records.instruments(db)}
    table = Table([Column(_title(kind, name), frame[name].to_numpy()) for name in frame.columns])
    if KINDS[kind].dated and kind != "readings":
        frame = frame.melt(KINDS[kind].clock, var_name="point").dropna()
        frame = frame.rename(columns={KINDS[kind].clock: "date"})
    return table, sketch(kind, frame, point_units) if len(frame) else []


def _title(kind: str, name: str) -> str:
    if (role := KINDS[kind].roles.get(name)) is None:
        return name
    if units.known(role.measure) and kind != "readings":
        return tr("{quantity} ({unit})", quantity=tr(role.label), unit=role.measure)
    return tr(role.label)
