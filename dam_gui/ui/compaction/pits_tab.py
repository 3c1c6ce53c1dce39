"""A zone's pits: outliers, summary and entropy, the choice of inputs, and sieve curves."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QTabWidget, QWidget

from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.presentation import model_tables as tables
from dam_gui.presentation.labels import input_label
from dam_gui.presentation.plots.pits import draw_gradings, draw_histogram, draw_pits
from dam_gui.support.language import tr
from dam_gui.ui.compaction.forms import SpecificationForm
from dam_gui.ui.compaction.tab import ZoneTab, choice_box, offer, split
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, button, column, label, panel, row
from dam_gui.workflows.compaction_model import choose

_CHECKED = Qt.CheckState.Checked


class PitsTab(ZoneTab):
    def build(self) -> QWidget:
        self.tabs = QTabWidget()
        self.tabs.addTab(self._build_pits(), tr("Pits and outliers"))
        self.tabs.addTab(self._build_summary(), tr("Summary and entropy"))
        self.tabs.addTab(self._build_inputs(), tr("Inputs"))
        self.tabs.addTab(self._build_gradings(), tr("Grading"))
        self.count = label(wrap=False)
        self.specification_button = button(tr("Specification…"), self._specify, "ruler")
        return panel(
            column(row(self.zone_box, self.specification_button, self.count, STRETCH), self.tabs)
        )

    def present(self) -> None:
        review = self.view.review
        self.count.setText(
            tr(
                "Pits: {count}. Flagged: {flagged}. Left out of the model: {left_out}.",
                count=len(review.pits),
                flagged=len({flag.pit for flag in review.flags}),
                left_out=len(set(review.settings.left_out) & set(review.pits.names)),
            )
        )
        offer(self.against_box, {name: input_label(name) for name in review.pits.inputs})
        self._show_pits()
        self.summary.show_table(tables.summary_table(review.summary))
        self._show_histogram(len(review.summary) - 1)
        self._show_inputs()
        offer(
            self.p5_box, self._p5_meanings(), "coarser" if review.convention.p5_coarser else "finer"
        )
        self.sample_box.setCurrentIndex(self.sample_box.findData(review.convention.names))
        self.gradings.show_table(tables.grading_table(review.gradings))
        self._show_grading(0 if review.gradings else None)

    def enable(self) -> None:
        editors = self.leave_button, self.restore_button, self.automatic, self.specification_button
        for editor in (*editors, self.p5_box, self.sample_box, self.sieves_button):
            editor.setEnabled(self.shared.can_change)
        self.inputs.setEnabled(self.shared.can_change and not self.automatic.isChecked())

    def _build_pits(self) -> QWidget:
        self.table, self.scatter = (
            TableView(self.session, tr("Test pits")),
            PlotView(tr("Test pits")),
        )
        self.leave_button = button(tr("Leave out of the model"), partial(self._leave_out, True))
        self.restore_button = button(tr("Put back"), partial(self._leave_out, False))
        self.flagged_only = QCheckBox(tr("Only flagged or left out"))
        self.flagged_only.clicked.connect(lambda: self._show_pits())
        self.against_box = choice_box(tr("Input to plot against"))
        self.against_box.activated.connect(lambda _: self._show_pits())
        actions = row(
            self.leave_button, self.restore_button, self.flagged_only, STRETCH, self.against_box
        )
        whole = column(actions, split(self.table, self.scatter, (3, 2)))
        whole.setStretch(1, 1)
        return panel(whole, 6)

    def _build_summary(self) -> QWidget:
        self.summary, self.histogram = (
            TableView(self.session, tr("Summary")),
            PlotView(tr("Histogram")),
        )
        self.summary.chosen.connect(self._show_histogram)
        return panel(column(split(self.summary, self.histogram, (3, 2))), 6)

    def _build_inputs(self) -> QWidget:
        self.driving, self.equations = TableView(self.session, tr("Driving models")), label()
        self.automatic = QCheckBox(tr("Choose by significance (any p under 0.02)"))
        self.automatic.clicked.connect(lambda: self._choose_inputs())
        self.inputs = QListWidget()
        self.inputs.setAccessibleName(tr("Inputs"))
        self.inputs.itemChanged.connect(lambda _: self._choose_inputs())
        choice = panel(
            column(label(tr("Inputs of the model"), bold=True), self.automatic, self.inputs)
        )
        return panel(column(split(panel(column(self.driving, self.equations)), choice, (5, 2))), 6)

    def _build_gradings(self) -> QWidget:
        self.gradings, self.curves = (
            TableView(self.session, tr("Sieve curves")),
            PlotView(tr("Grading")),
        )
        self.gradings.chosen.connect(self._show_grading)
        self.sieves_button = button(
            tr("Import sieve curves"), partial(self.shared.import_kind, "sieves")
        )
        self.p5_box = choice_box(tr("Meaning of P5"))
        named = {"pit": tr("Samples are named by pit"), "lift": tr("Samples are named by lift")}
        self.sample_box = choice_box(tr("Names of the samples"), named)
        self.p5_box.activated.connect(lambda _: self._choose_convention())
        self.sample_box.activated.connect(
            lambda _: self._choose_convention(self.sample_box.currentData())
        )
        advice = label(
            tr("Curves fill in P5, Cu and Cc where the pits' table has none."), wrap=False
        )
        actions = row(self.sieves_button, self.p5_box, self.sample_box, advice, STRETCH)
        whole = column(actions, split(self.gradings, self.curves, (1, 1)))
        whole.setStretch(1, 1)
        return panel(whole, 6)

    def _p5_meanings(self) -> dict[str, str]:
        return {"coarser": tr("P5 is coarser than 5 mm"), "finer": tr("P5 is finer than 5 mm")}

    def _show_pits(self) -> None:
        review = self.view.review
        self.table.show_table(tables.pit_table(review, self.flagged_only.isChecked()))
        self.scatter.show_figure(
            partial(draw_pits, review, self.against_box.currentData() or "moisture")
        )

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
        for name in (term.name for model in review.driving for term in model.terms):
            item = QListWidgetItem(input_label(name))
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(_CHECKED if name in review.inputs else Qt.CheckState.Unchecked)
            self.inputs.addItem(item)
        self.inputs.setCurrentRow(current)

    def _choose_inputs(self) -> None:
        items = [self.inputs.item(place) for place in range(self.inputs.count())]
        ticked = tuple(
            i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() == _CHECKED
        )
        inputs = None if self.automatic.isChecked() else ticked or None
        self._store(replace(self.view.review.settings, inputs=inputs))

    def _leave_out(self, out: bool) -> None:
        names, settings = self.table.table.columns[0].values, self.view.review.settings
        chosen, before = {names[i] for i in self.table.selected_rows()}, set(settings.left_out)
        self._store(
            replace(settings, left_out=tuple(sorted(before | chosen if out else before - chosen)))
        )

    def _choose_convention(self, names: str | None = None) -> None:
        coarser = self.p5_box.currentData() == "coarser"
        self._store(SieveConvention(coarser, names or self.view.stated_sample_names))

    def _store(self, choice: Settings | SieveConvention) -> None:
        self.session.edit(partial(choose, zone=self.view.zone, choice=choice))

    def _specify(self) -> None:
        self.form = SpecificationForm(self, self.session, self.view.zone, self.view.specification)
        self.form.open()
