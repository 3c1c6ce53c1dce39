"""A zone's pits: outliers, summary and entropy, the choice of inputs, and sieve curves."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QListWidget, QListWidgetItem

from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.presentation import model_tables as tables
from dam_gui.presentation.labels import input_label
from dam_gui.presentation.plots.pits import draw_gradings, draw_histogram, draw_pits
from dam_gui.support.language import tr
from dam_gui.ui.compaction.forms import SpecificationForm
from dam_gui.ui.compaction.tab import ZoneTab
from dam_gui.ui.data.wizard import open_wizard
from dam_gui.ui.layouts import STRETCH, column, panel, row, split, tabbed
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import ChoiceBox, button, enable, label
from dam_gui.workflows.compaction_model import choose

_CHECKED = Qt.CheckState.Checked


class PitsTab(ZoneTab):
    def build(self) -> QLayout:
        self.tabs = tabbed(
            (tr("Pits and outliers"), panel(self._build_pits(), 6)),
            (tr("Summary and entropy"), panel(self._build_summary(), 6)),
            (tr("Inputs"), panel(self._build_inputs(), 6)),
            (tr("Grading"), panel(self._build_gradings(), 6)),
        )
        self.count = label(wrap=False)
        self.specification_button = button(tr("Specification…"), self._specify, "ruler")
        return column(row(self.zone_box, self.specification_button, self.count, STRETCH), self.tabs)

    def fill(self) -> None:
        review = self.view.review
        self.count.setText(
            tr(
                "Pits: {count}. Flagged: {flagged}. Left out of the model: {left_out}.",
                count=len(review.pits),
                flagged=len({flag.pit for flag in review.flags}),
                left_out=len(set(review.settings.left_out) & set(review.pits.names)),
            )
        )
        self.against_box.offer({name: input_label(name) for name in review.pits.inputs})
        self._show_pits()
        self.summary.show_table(tables.summary_table(review.summary))
        self._show_histogram(len(review.summary) - 1)
        self._show_inputs()
        self.p5_box.choose(review.convention.p5_coarser)
        self.sample_box.choose(review.convention.names)
        self.gradings.show_table(tables.grading_table(review.gradings))
        self._show_grading(0 if review.gradings else None)

    def enable_actions(self) -> None:
        editors = self.leave_button, self.restore_button, self.automatic, self.specification_button
        enable(self.can_change, *editors, self.p5_box, self.sample_box, self.sieves_button)
        self.inputs.setEnabled(self.can_change and not self.automatic.isChecked())

    def _build_pits(self) -> QLayout:
        self.table = TableView(self.session, tr("Test pits"))
        self.scatter = PlotView(tr("Test pits"))
        self.leave_button = button(tr("Leave out of the model"), partial(self._leave_out, True))
        self.restore_button = button(tr("Put back"), partial(self._leave_out, False))
        self.flagged_only = QCheckBox(tr("Only flagged or left out"))
        self.flagged_only.clicked.connect(lambda: self._show_pits())
        self.against_box = ChoiceBox(tr("Input to plot against"))
        self.against_box.activated.connect(lambda _: self._show_pits())
        actions = row(
            self.leave_button, self.restore_button, self.flagged_only, STRETCH, self.against_box
        )
        return column(actions, split(self.table, self.scatter, 3, 2))

    def _build_summary(self) -> QLayout:
        self.summary = TableView(self.session, tr("Summary"))
        self.histogram = PlotView(tr("Histogram"))
        self.summary.chosen.connect(self._show_histogram)
        return column(split(self.summary, self.histogram, 3, 2))

    def _build_inputs(self) -> QLayout:
        self.driving, self.equations = TableView(self.session, tr("Driving models")), label()
        self.automatic = QCheckBox(tr("Choose by significance (any p-value under 0.02)"))
        self.automatic.clicked.connect(lambda: self._choose_inputs())
        self.inputs = QListWidget()
        self.inputs.setAccessibleName(tr("Inputs"))
        self.inputs.itemChanged.connect(lambda _: self._choose_inputs())
        choice = panel(
            column(label(tr("Inputs of the model"), bold=True), self.automatic, self.inputs)
        )
        return column(split(panel(column(self.driving, self.equations)), choice, 5, 2))

    def _build_gradings(self) -> QLayout:
        self.gradings = TableView(self.session, tr("Sieve curves"))
        self.curves = PlotView(tr("Grading"))
        self.gradings.chosen.connect(self._show_grading)
        self.sieves_button = button(
            tr("Import sieve curves"), partial(open_wizard, self, self.session, "sieves")
        )
        meanings = {True: tr("P5 is coarser than 5 mm"), False: tr("P5 is finer than 5 mm")}
        self.p5_box = ChoiceBox(tr("Meaning of P5"), meanings)
        named = {"pit": tr("Samples are named by pit"), "lift": tr("Samples are named by lift")}
        self.sample_box = ChoiceBox(tr("Names of the samples"), named)
        self.p5_box.activated.connect(lambda _: self._choose_convention())
        self.sample_box.activated.connect(lambda _: self._choose_convention(self.sample_box.key))
        advice = label(
            tr("Curves fill in P5, Cu and Cc where the pits' table has none."), wrap=False
        )
        actions = row(self.sieves_button, self.p5_box, self.sample_box, advice, STRETCH)
        return column(actions, split(self.gradings, self.curves, 1, 1))

    def _show_pits(self) -> None:
        review = self.view.review
        self.table.show_table(tables.pit_table(review, self.flagged_only.isChecked()))
        self.scatter.show_figure(partial(draw_pits, review, self.against_box.key or "moisture"))

    def _show_histogram(self, place: int) -> None:
        if self.view.review.summary:
            self.histogram.show_figure(partial(draw_histogram, self.view.review.summary[place]))

    def _show_grading(self, place: int | None) -> None:
        self.curves.show_figure(partial(draw_gradings, self.view.review.gradings, place))

    def _show_inputs(self) -> None:
        review = self.view.review
        self.driving.show_table(tables.driving_table(review.driving, review.inputs))
        self.equations.setText("\n".join(tables.equations(review.driving)))
        self.automatic.setChecked(review.settings.inputs is None)
        current = self.inputs.currentRow()
        self.inputs.clear()
        self._offered = [term.name for model in review.driving for term in model.terms]
        for name in self._offered:
            item = QListWidgetItem(input_label(name))
            item.setCheckState(_CHECKED if name in review.inputs else Qt.CheckState.Unchecked)
            self.inputs.addItem(item)
        self.inputs.setCurrentRow(current)

    def _choose_inputs(self) -> None:
        offered = enumerate(self._offered)
        ticked = tuple(name for n, name in offered if self.inputs.item(n).checkState() == _CHECKED)
        inputs = None if self.automatic.isChecked() else ticked or None
        self._store(replace(self.view.review.settings, inputs=inputs))

    def _leave_out(self, out: bool) -> None:
        settings = self.view.review.settings
        chosen = set(self.table.selected(list(self.table.table.columns[0].values)))
        left_out = set(settings.left_out) | chosen if out else set(settings.left_out) - chosen
        self._store(replace(settings, left_out=tuple(sorted(left_out))))

    def _choose_convention(self, names: str | None = None) -> None:
        self._store(SieveConvention(self.p5_box.key, names or self.view.stated_sample_names))

    def _store(self, choice: Settings | SieveConvention) -> None:
        self.session.edit(partial(choose, zone=self.view.zone, choice=choice))

    def _specify(self) -> None:
        SpecificationForm(self, self.view.zone, self.view.specification).open()
