"""Each record's plot, with what is proposed for it, to accept or reject."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QInputDialog, QSplitter, QTabWidget

from dam_gui.presentation.labels import EVENT_LABELS, FAULT_LABELS
from dam_gui.presentation.plots.data import draw_record
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.project.reviewed import EXCLUSION, Channel, Proposal, Record
from dam_gui.settlement.records.screening import FLAT, GAP, OFFSET, SPIKE
from dam_gui.support.language import mark, tr
from dam_gui.support.severity import Severity
from dam_gui.tables.parsing.dates import DAY
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, button, column, panel, row, stacked
from dam_gui.workflows import data_review

_STATES = {
    None: (mark("Proposed"), Severity.WATCH),
    True: (mark("Accepted"), Severity.GOOD),
    False: (mark("Rejected"), Severity.NEUTRAL),
}
_EFFECTS = {
    SPIKE: mark("Leaves it out"),
    OFFSET: mark("Takes the jump off all later readings"),
    FLAT: mark("Leaves out the repeats"),
    GAP: mark("Notes it; nothing is filled in"),
    EXCLUSION: mark("Leaves it out"),
}
_NEAR_EVENT = 31 * DAY


class ReviewTab(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self._session = session
        self._listings: list[data_review.Listing] = []
        self._wanted: Channel | None = None
        self.record: Record | None = None
        self._marked: tuple[int, int] | None = None
        self.records, self.plot = TableView(session, tr("Records")), PlotView(tr("review"))
        self.findings, self.values = TableView(session), TableView(session)
        self.raw, self.corrected = QCheckBox(tr("Raw")), QCheckBox(tr("Corrected"))
        self.accept_button = button(tr("Accept"), partial(self._decide, True), "check")
        self.reject_button = button(tr("Reject"), partial(self._decide, False), "close")
        self.exclude_button = button(tr("Leave out"), self._exclude)
        self.offset_button = button(tr("Offset here…"), self._offset)
        self.below = QTabWidget()
        self.below.addTab(self.findings, tr("Findings"))
        self.below.addTab(self.values, tr("Values"))
        self._arrange()
        for box in (self.raw, self.corrected):
            box.setChecked(True)
            box.toggled.connect(lambda _: self._draw())
        self.records.chosen.connect(lambda index: self._open(self._listings[index].channel))
        self.findings.chosen.connect(self._mark_finding)
        self.findings.view.selectionModel().selectionChanged.connect(lambda *_: self._enable())
        self.values.chosen.connect(self._mark_value)
        self.plot.clicked.connect(self._pick)
        self._enable()

    def _arrange(self) -> None:
        self.exclude_button.setToolTip(tr("Leave out the reading picked on the plot or in Values"))
        self.offset_button.setToolTip(tr("Take a jump off the picked reading and all later ones"))
        decisions = (
            self.accept_button,
            self.reject_button,
            self.exclude_button,
            self.offset_button,
        )
        actions = row(*decisions, STRETCH, self.raw, self.corrected)
        right = stacked(self.plot, panel(column(actions, self.below)), 3, 2)
        self.addWidget(self.records)
        self.addWidget(right)
        self.setSizes([3300, 6700])

    def show_holdings(self, holdings: data_review.Holdings) -> None:
        self._listings = holdings.listings
        rows = [
            (item.channel.title, _queries(item.queries), item.readings, _day(item.last))
            for item in self._listings
        ]
        heads = [tr("Record"), tr("Queries"), tr("Count"), tr("Last")]
        self.records.show_table(Table.of_rows(heads, rows))
        header = self.records.view.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        channels = [item.channel for item in self._listings]
        if channels:
            self.records.view.selectRow(
                channels.index(self._wanted) if self._wanted in channels else 0
            )
        else:
            self._show(None)

    def reveal(self, name: str) -> None:
        self._wanted = Channel("readings", name)
        for index, item in enumerate(self._listings):
            if item.channel == self._wanted:
                self.records.view.selectRow(index)

    def _open(self, channel: Channel) -> None:
        self._wanted = channel
        self._session.load(
            lambda project: _loaded(data_review.load_record(project, channel)), self._fill
        )

    def _fill(self, loaded: tuple[Record, Table, Table]) -> None:
        self._show(*loaded)

    def _show(self, record: Record | None, *tables: Table) -> None:
        same = record and self.record and record.channel == self.record.channel
        after = self._marked[0] if same and self._marked else None
        self.record, self._marked = record, None
        for view, table in zip(
            (self.findings, self.values), tables or [Table([])] * 2, strict=True
        ):
            view.show_table(table)
        # After a decision, on to the next question.
        waiting = [
            n for n, p in enumerate(record.proposals if record else []) if p.accepted is None
        ]
        if record and waiting:
            later = [n for n in waiting if after is not None and record.proposals[n].first > after]
            self.findings.view.selectRow((later or waiting)[0])
        else:
            self._draw(keep_view=bool(same))
        self._enable()

    def _draw(self, keep_view: bool = True) -> None:
        if self.record is None:
            self.plot.show_figure(lambda canvas: None)
            return
        shown = next(iter(self.plot.canvas.plots.values()), None)
        zoomed = shown is not None and not all(shown.vb.autoRangeEnabled())
        view = shown.vb.viewRange() if shown is not None and zoomed and keep_view else None
        layers = self.raw.isChecked(), self.corrected.isChecked()
        self.plot.show_figure(partial(draw_record, self.record, *layers, self._marked))
        if shown is not None and view and self._in_view(view[0]):
            shown.vb.setRange(xRange=view[0], yRange=view[1], padding=0)
        self.plot.name = self.record.channel.name

    def _in_view(self, span: list[float]) -> bool:
        same = self.record is not None and self.plot.name == self.record.channel.name
        return same and (self._marked is None or span[0] <= self._marked[0] / 1e6 <= span[1])

    def _mark(self, first: int, last: int) -> None:
        self._marked = (first, last)
        self._draw()
        self._enable()

    def _mark_finding(self, index: int) -> None:
        if self.record:
            self._mark(self.record.proposals[index].first, self.record.proposals[index].last)

    def _mark_value(self, index: int) -> None:
        if self.record:
            self._mark(int(self.record.raw_stamps[index]), int(self.record.raw_stamps[index]))

    def _pick(self, plot: Plot, x: float, y: float) -> None:
        """A click picks the nearest reading, and the finding that it belongs to."""
        record = self.record
        if record is None or not len(record.stamps):
            return
        per_x, per_y = plot.vb.viewPixelSize()
        distance = ((record.stamps / 1e6 - x) / per_x) ** 2 + ((record.values - y) / per_y) ** 2
        stamp = int(record.stamps[distance.argmin()])
        self.values.view.selectRow(int(np.searchsorted(record.raw_stamps, stamp)))
        self.findings.view.selectionModel().clear()
        for index, proposal in enumerate(record.proposals):
            if proposal.first <= stamp <= proposal.last:
                self.findings.view.selectRow(index)
        self._mark(stamp, stamp)

    def _enable(self) -> None:
        writable = not self._session.project.read_only
        for decision in (self.accept_button, self.reject_button):
            decision.setEnabled(writable and bool(self.findings.selected_rows()))
        for by_hand in (self.exclude_button, self.offset_button):
            by_hand.setEnabled(writable and self._marked is not None)

    def _decide(self, accepted: bool) -> None:
        if self.record:
            self._store([self.record.proposals[n] for n in self.findings.selected_rows()], accepted)

    def _exclude(self) -> None:
        if not self.record or not self._marked:
            return
        rows = np.array(self.values.selected_rows() if self.below.currentIndex() else [], int)
        runs = np.split(self.record.raw_stamps[rows], np.flatnonzero(np.diff(rows) > 1) + 1)
        spans = [(int(run[0]), int(run[-1])) for run in runs if len(run)] or [self._marked]
        self._store([Proposal(EXCLUSION, *span, 0.0) for span in spans], accepted=True)

    def _offset(self) -> None:
        if not self.record or not self._marked:
            return
        stamp, values = self._marked[0], self.record.values
        index = int(np.searchsorted(self.record.stamps, stamp))
        jump = values[index] - values[index - 1] if 0 < index < len(values) else 0.0
        question = tr("Take off this reading and all later ones ({unit}):", unit=self.record.unit)
        size, agreed = QInputDialog.getDouble(self, tr("Offset"), question, float(jump), decimals=3)
        if agreed:
            self._store([Proposal(OFFSET, stamp, stamp, size)], accepted=True)

    def _store(self, proposals: list[Proposal], accepted: bool) -> None:
        if self.record and proposals:
            channel = self.record.channel
            self._session.edit(
                lambda project: data_review.decide(project, channel, proposals, accepted)
            )


def _queries(count: int) -> Status:
    return Status(str(count), Severity.WATCH) if count else Status(tr("none"), Severity.GOOD)


def _day(stamp: np.datetime64 | None) -> np.datetime64 | None:
    return None if stamp is None else stamp.astype("datetime64[D]")


def _loaded(record: Record) -> tuple[Record, Table, Table]:
    """With its two tables, made off the window's thread."""
    heads = [tr("Finding"), tr("State"), tr("From"), tr("To"), tr("Size"), tr("If accepted")]
    findings = Table.of_rows(heads, [_finding(record, p) for p in record.proposals])
    corrected = np.full(len(record.raw), np.nan)
    corrected[np.searchsorted(record.raw_stamps, record.stamps)] = np.round(record.values, 9)
    columns = [
        Column(tr("Date"), record.raw_stamps.view("datetime64[us]")),
        Column(tr("Raw ({unit})", unit=record.unit), record.raw),
        Column(tr("Corrected ({unit})", unit=record.unit), corrected),
    ]
    return record, findings, Table(columns)


def _finding(record: Record, proposal: Proposal) -> tuple[object, ...]:
    state, severity = _STATES[proposal.accepted]
    size = tr("{days:.3g} days", days=proposal.size) if proposal.size else ""
    effect = tr(_EFFECTS.get(proposal.fault, ""))
    for event in record.events:
        apart = abs(int(np.datetime64(event.date, "us").astype(np.int64)) - proposal.first)
        if proposal.signed and apart < _NEAR_EVENT:
            name = tr(EVENT_LABELS[event.kind])
            effect = tr("{effect}. Near an event: {event}", effect=effect, event=name)
    return (
        tr(FAULT_LABELS.get(proposal.fault, "")),
        Status(tr(state), severity),
        np.datetime64(proposal.first, "us"),
        np.datetime64(proposal.last, "us") if proposal.last > proposal.first else None,
        f"{proposal.size:+.4g} {record.unit}" if proposal.signed else size,
        effect,
    )
