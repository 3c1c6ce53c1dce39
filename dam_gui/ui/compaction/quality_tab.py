"""The quality of the fill by zone, for any dates or elevations."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit

from dam_gui.compaction.quality.span import Span
from dam_gui.compaction.quality.zones import FillQuality
from dam_gui.presentation import quality_tables as tables
from dam_gui.presentation.labels import zone_label
from dam_gui.presentation.plots.quality import draw_control, draw_stack
from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.support.clock import Period
from dam_gui.support.errors import InputError
from dam_gui.support.language import prose, tr
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction.tab import CompactionTab
from dam_gui.ui.form import parse_number
from dam_gui.ui.layouts import STRETCH, column, panel, row, split, tabbed
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, ChoiceBox, JobBar, button, date_box, day_of, label, show_day
from dam_gui.workflows.fill_quality import fill_quality, latest_day

_View = tuple[Span, FillQuality | str]
"""With why there is nothing, where there is nothing."""


class QualityTab(CompactionTab[_View]):
    def __init__(self, session: Session, job_bar: JobBar) -> None:
        super().__init__(session, job_bar)
        advice = tr("Import test pits or a roller log, and each zone is summed up here.")
        self.advise_import(tr("No lifts yet"), advice, tr("Import test pits"), "pits")
        self._span: Span | None = None

    def refresh(self) -> None:
        self.session.load(partial(_look, span=self._span), self.present)

    def build(self) -> QLayout:
        self.dated, self.since, self.until = QCheckBox(tr("Lifts begun")), date_box(), date_box()
        self.lowest, self.highest = QLineEdit(), QLineEdit()
        names = tr("First day"), tr("Last day"), tr("Lowest elevation"), tr("Highest elevation")
        for box, name in zip(
            (self.since, self.until, self.lowest, self.highest), names, strict=True
        ):
            box.setAccessibleName(name)
        for edit in (self.lowest, self.highest):
            edit.setPlaceholderText(tr("No bound"))
            edit.setMaximumWidth(100)
            edit.editingFinished.connect(self._choose)
        for day in (self.since, self.until):
            day.setKeyboardTracking(False)
            day.dateChanged.connect(lambda _: self._choose())
        self.dated.clicked.connect(lambda _: self._choose())
        self.print_button = button(
            tr("Print…"), lambda: self.print_report(Subject.of_fill(self.view[0])), "file-pdf-box"
        )
        self.banner, self.zone_box = Banner(), ChoiceBox(tr("Zone"))
        self.zone_box.activated.connect(lambda _: self._draw_charts())
        self.volumes = TableView(self.session, tr("Lifts and volumes"))
        self.densities = TableView(self.session, tr("Dry density (g/cm³)"))
        self.lifts, self.pits = TableView(self.session), TableView(self.session)
        self.charts, self.stack = PlotView(tr("Control charts")), PlotView(tr("Lifts in section"))
        self.control, counting = label(), label(tables.counting_text())
        charts = column(row(self.zone_box, self.control, grow=self.control), self.charts)
        zones = split(self.volumes, self.densities, 1, 1, stacked=True)
        self.tabs = tabbed(
            (tr("By zone"), panel(column(zones, counting, grow=zones), 4)),
            (tr("Control charts"), panel(charts, 4)),
            (tr("Lifts in section"), self.stack),
            (tr("Lifts"), self.lifts),
            (tr("Test pits"), self.pits),
        )
        dash = partial(label, "–", wrap=False)
        levels = label(tr("Elevation (m)"), wrap=False), self.lowest, dash(), self.highest
        bounds = row(
            self.dated, self.since, dash(), self.until, *levels, STRETCH, self.print_button
        )
        results = panel(column(self.tabs))
        return column(bounds, self.banner, results, grow=results)

    def fill(self) -> None:
        span, quality = self.view
        if self._span is None:
            self.dated.setChecked(span.since is not None)
            for box, day in ((self.since, span.since), (self.until, span.until)):
                box.blockSignals(True)
                if day is not None:
                    show_day(box, day)
                box.blockSignals(False)
        self.tabs.setVisible(not isinstance(quality, str))
        self.enable_actions()
        if isinstance(quality, str):
            self.banner.say(quality, Severity.NEUTRAL)
            return
        verdict = tables.headline(quality)
        self.banner.say(prose([verdict.text, *tables.reservations(quality)]), verdict.severity)
        self.volumes.show_table(tables.volume_table(quality))
        self.densities.show_table(tables.density_table(quality))
        self.lifts.show_table(tables.lifts_table(quality))
        self.pits.show_table(tables.pits_table(quality))
        self.stack.show_figure(partial(draw_stack, quality))
        self.zone_box.offer({zone.zone: zone_label(zone.zone) for zone in quality.zones})
        self._draw_charts()

    def enable_actions(self) -> None:
        self.print_button.setEnabled(self.idle and not isinstance(self.view[1], str))
        for box in (self.since, self.until):
            box.setEnabled(self.dated.isChecked())

    def _draw_charts(self) -> None:
        if not isinstance(quality := self.view[1], str):
            zone = quality.zones[self.zone_box.currentIndex()]
            self.control.setText(tables.control_text(zone))
            self.charts.show_figure(partial(draw_control, zone))

    def _choose(self) -> None:
        since, until = (
            day_of(b) if self.dated.isChecked() else None for b in (self.since, self.until)
        )
        try:
            lowest, highest = (
                parse_number(edit.text(), edit.accessibleName()) if edit.text().strip() else None
                for edit in (self.lowest, self.highest)
            )
        except InputError as error:
            self._span = Span(since, until)
            self.present((self._span, str(error)))
            return
        self._span = Span(since, until, lowest, highest)
        self._outdate()


def _look(project: Project, span: Span | None) -> _View | None:
    """Until the user chooses, the month of the latest lift."""
    chosen = span or Span()
    if span is None and (day := latest_day(project)) is not None:
        month = Period.around(day, "M")
        chosen = Span(month.first, month.last)
    try:
        return chosen, fill_quality(project, chosen)
    except InputError as error:
        return None if span is None and type(error) is InputError else (chosen, str(error))
