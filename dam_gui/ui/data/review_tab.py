"""Each record's plot, with what is proposed for it, to accept or reject."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QInputDialog, QLayout

from dam_gui.presentation.labels import EVENT_LABELS, FAULT_LABELS
from dam_gui.presentation.plots.data import draw_record
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.project.history import Signed
from dam_gui.project.reviewed import EXCLUSION, Channel, Record
from dam_gui.project.series import Proposal
from dam_gui.settlement.records.screening import FLAT, GAP, OFFSET, SPIKE
from dam_gui.support.language import mark, tr
from dam_gui.support.severity import Severity
from dam_gui.tables.parsing.dates import DAY
from dam_gui.ui.data.edit_forms import CorrectionForm
from dam_gui.ui.layouts import STRETCH, column, panel, row, split, tabbed
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.point_list import PointList, in_groups
from dam_gui.ui.signer import signer
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button, enable
from dam_gui.workflows import data_review
from dam_gui.workflows.holdings import Holdings, Listing

_STATES = {
    None: (mark("Proposed"), Severity.WATCH),
    True: (mark("Accepted"), Severity.GOOD),
    False: (mark("Rejected"), Severity.NEUTRAL),
}
_EFFECTS = {
    SPIKE: mark("Leaves it out"),
    OFFSET: mark("Subtracts the offset from all later readings"),
    FLAT: mark("Leaves out the repeats"),
    GAP: mark("Notes it; nothing is filled in"),
    EXCLUSION: mark("Leaves it out"),
}
_NEAR_EVENT = 31 * DAY


class ReviewTab(Pane[Holdings]):
    _wanted: Channel | None = None

    def build(self) -> QLayout:
        self.record: Record | None = None
        self._marked: tuple[int, int] | None = None
        self.records, self.plot = PointList(self.session, tr("Records")), PlotView(tr("review"))
        self.findings, self.values = TableView(self.session), TableView(self.session)
        self.raw, self.corrected = QCheckBox(tr("Raw")), QCheckBox(tr("Corrected"))
        self.accept_button = button(tr("Accept"), partial(self._decide, True), "check")
        self.reject_button = button(tr("Reject"), partial(self._decide, False), "close")
        self.exclude_button = button(tr("Leave out"), self._exclude)
        self.offset_button = button(tr("Offset here…"), self._offset)
        self.correct_button = button(tr("Correct…"), self._correct)
        self.below = tabbed((tr("Findings"), self.findings), (tr("Values"), self.values))
        for box in (self.raw, self.corrected):
            box.setChecked(True)
            box.toggled.connect(lambda _: self._draw())
        self.records.chosen.connect(lambda index: self._open(self._listed[index].channel))
        self.findings.chosen.connect(self._mark_finding)
        self.findings.selection_changed.connect(self._enable)
        self.values.chosen.connect(self._mark_value)
        self.plot.clicked.connect(self._pick)
        self._enable()
        return self._arrange()

    def _arrange(self) -> QLayout:
        self.exclude_button.setToolTip(tr("Leave out the reading picked on the plot or in Values"))
        self.offset_button.setToolTip(
            tr("Subtract an offset from the picked reading and all later ones")
        )
        decisions = row(self.accept_button, self.reject_button)
        by_hand = row(self.correct_button, self.exclude_button, self.offset_button)
        actions = row(decisions, by_hand, STRETCH, self.raw, self.corrected)
        right = split(self.plot, panel(column(actions, self.below)), 3, 2, stacked=True)
        return column(split(self.records, right, 2, 3))

    def fill(self) -> None:
        self._listed, headings = in_groups(
            self.view.groups, self.view.listings, _point_of, tr("Loads and weather")
        )
        rows = [
            (item.channel.title, _queries(item.queries), item.readings, _day(item.last))
            for item in self._listed
        ]
        heads = [tr("Record"), tr("Queries"), tr("Count"), tr("Last")]
        self.records.show_points(Table.of_rows(heads, rows), headings)
        self.records.stretch_names()
        self._select_wanted()
        if not self.view.listings:
            self._show(None)

    def reveal(self, name: str) -> None:
        self._wanted = Channel("readings", name)
        if self._content:
            self._select_wanted()

    def _select_wanted(self) -> None:
        self.records.select([item.channel for item in self._listed], self._wanted)

    def _open(self, channel: Channel) -> None:
        self._wanted = channel
        self.session.load(
            lambda project: _loaded(data_review.load_record(project, channel)), self._show
        )

    def _show(self, loaded: tuple[Record, Table, Table] | None) -> None:
        record, findings, values = loaded or (None, Table([]), Table([]))
        same = record and self.record and record.channel == self.record.channel
        after = self._marked[0] if same and self._marked else None
        self.record, self._marked = record, None
        self.findings.show_table(findings)
        self.values.show_table(values)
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
            self.plot.clear()
            return
        layers = self.raw.isChecked(), self.corrected.isChecked()
        same = keep_view and self.plot.name == self.record.channel.name
        figure = partial(draw_record, self.record, *layers, self._marked)
        self.plot.redraw(figure, same and self.plot.zoomed and self._mark_in_view())
        self.plot.name = self.record.channel.name

    def _mark_in_view(self) -> bool:
        first, last = next(iter(self.plot.canvas.plots.values())).vb.viewRange()[0]
        return self._marked is None or bool(first <= self._marked[0] / 1e6 <= last)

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
        chosen, marked = bool(self.findings.selected_rows()), self._marked is not None
        enable(self.session.writable and chosen, self.accept_button, self.reject_button)
        enable(
            self.session.writable and marked,
            self.correct_button,
            self.exclude_button,
            self.offset_button,
        )

    def _decide(self, accepted: bool) -> None:
        if self.record:
            self._store(self.findings.selected(self.record.proposals), accepted)

    def _exclude(self) -> None:
        if not self.record or not self._marked:
            return
        rows = np.array(self.values.selected_rows() if self.below.currentIndex() else [], int)
        runs = np.split(self.record.raw_stamps[rows], np.flatnonzero(np.diff(rows) > 1) + 1)
        spans = [(int(run[0]), int(run[-1])) for run in runs if len(run)] or [self._marked]
        self._store([Proposal(EXCLUSION, *span, 0.0) for span in spans], accepted=True)

    def _correct(self) -> None:
        if self.record and self._marked and self._marked[0] in self.record.raw_stamps:
            CorrectionForm(self, self.record, self._marked[0]).open()

    def _offset(self) -> None:
        if not self.record or not self._marked:
            return
        stamp, values = self._marked[0], self.record.values
        index = int(np.searchsorted(self.record.stamps, stamp))
        jump = values[index] - values[index - 1] if 0 < index < len(values) else 0.0
        question = tr(
            "Subtract from this reading and all later ones ({unit}):", unit=self.record.unit
        )
        size, agreed = QInputDialog.getDouble(self, tr("Offset"), question, float(jump), decimals=3)
        if agreed:
            self._store([Proposal(OFFSET, stamp, stamp, size)], accepted=True)

    def _store(self, proposals: list[Proposal], accepted: bool) -> None:
        if self.record and proposals:
            channel, signed = self.record.channel, Signed(signer(), "")
            self.session.edit(
                lambda project: data_review.decide(project, channel, proposals, accepted, signed)
            )


def _point_of(item: Listing) -> str:
    return item.channel.name if item.channel.kind == "readings" else ""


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
