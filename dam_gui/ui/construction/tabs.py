"""The Construction page's tabs."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QSlider

from dam_gui.presentation import construction_tables as tables
from dam_gui.presentation import construction_text as text
from dam_gui.presentation.plots import construction as plots
from dam_gui.settlement.construction.summary import Construction
from dam_gui.support.language import prose, tr
from dam_gui.ui.layouts import STRETCH, column, row, split
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, ChoiceBox, date_box, day_of, label, show_day


class SlabTab(Pane[Construction]):
    def build(self) -> QLayout:
        self.verdict, self.plot = Banner(), PlotView(tr("Measured rates"))
        self.table = TableView(self.session, tr("Each cell against the criteria"))
        return column(self.verdict, split(self.table, self.plot, 1, 1, stacked=True))

    def fill(self) -> None:
        said = f"{text.slab_verdict(self.view)}\n{prose(text.slab_reasons(self.view))}"
        self.verdict.say(said, self.view.slab.severity)
        self.table.show_table(tables.slab_table(self.view))
        self.plot.show_figure(partial(plots.draw_rates, self.view))


class LongTermTab(Pane[Construction]):
    chosen = Signal()
    period: tuple[float, float] | None = None

    def build(self) -> QLayout:
        self.summary, self.table = label(), TableView(self.session, tr("Final settlement"))
        self.own_period = QCheckBox(tr("Choose the hand methods' period"))
        self.first, self.last = date_box(), date_box()
        for box in (self.first, self.last):
            box.setEnabled(False)
            box.setKeyboardTracking(False)
            box.dateChanged.connect(self._choose)
            self.own_period.toggled.connect(box.setEnabled)
        self.own_period.toggled.connect(self._choose)
        period = row(self.own_period, self.first, self.last, STRETCH)
        return column(self.summary, period, self.table, grow=self.table)

    def fill(self) -> None:
        self.summary.setText(prose(text.long_term_sentences(self.view)))
        self.table.show_table(tables.long_term_table(self.view))
        with QSignalBlocker(self.first), QSignalBlocker(self.last):
            first, last = self.view.period or (self.view.day, self.view.day)
            show_day(self.first, first)
            show_day(self.last, last)

    def _choose(self) -> None:
        own = self.own_period.isChecked()
        self.period = (day_of(self.first), day_of(self.last)) if own else None
        self.chosen.emit()


class StagesTab(Pane[Construction]):
    def build(self) -> QLayout:
        self.plot, self.table = PlotView(tr("Stages")), TableView(self.session, tr("Stages"))
        return column(split(self.plot, self.table, 2, 1))

    def fill(self) -> None:
        self.plot.show_figure(partial(plots.draw_stages, self.view))
        self.table.show_table(tables.stages_table(self.view))


class ResponseTab(Pane[Construction]):
    def build(self) -> QLayout:
        self.method, self.plot = label(), PlotView(tr("Settlement against load"))
        self.table = TableView(self.session, tr("Compression modulus"))
        return column(split(self.plot, self.table, 3, 2, stacked=True), self.method)

    def fill(self) -> None:
        self.method.setText(text.modulus_method(self.view))
        self.plot.show_figure(partial(plots.draw_responses, self.view))
        self.table.show_table(tables.modulus_table(self.view))


class ContoursTab(Pane[Construction]):
    def build(self) -> QLayout:
        self.plot, self.section = PlotView(tr("Contours")), ChoiceBox(tr("Section"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(30)
        self.slider.setAccessibleName(tr("Date"))
        self.slider.valueChanged.connect(partial(self._draw, True))
        self.section.currentIndexChanged.connect(partial(self._draw, False))
        choices = row(self.section, label(tr("Date"), wrap=False), self.slider, grow=self.slider)
        return column(self.plot, choices, grow=self.plot)

    def fill(self) -> None:
        sections = self.view.cells_by_section()
        with QSignalBlocker(self.slider), QSignalBlocker(self.section):
            self.section.offer({name: text.section_label(name) for name in sections})
            first = min(cell.sound.days[0] for cell in self.view.cells)
            self.slider.setRange(int(first), int(self.view.day))
            self.slider.setValue(int(self.view.day))
        self.section.setVisible(len(sections) > 1)
        self._draw(False)

    def _draw(self, live: bool, _: int = 0) -> None:
        figure = partial(plots.draw_contours, self.view, self.section.key, self.slider.value())
        self.plot.show_figure(figure, live)
