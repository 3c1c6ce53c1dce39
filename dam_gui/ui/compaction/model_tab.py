"""A zone's density model: the search as it runs, the comparison, and predictions."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout

from dam_gui.compaction.density.tuning import Tuning
from dam_gui.presentation.labels import MODEL_LABELS, input_label
from dam_gui.presentation.model_tables import model_lines, score_table
from dam_gui.presentation.plots import density_model as figures
from dam_gui.presentation.table import Column, Table
from dam_gui.project.reports import Subject
from dam_gui.support.language import prose, tr
from dam_gui.support.progress import Step
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction.forms import CalibrationForm
from dam_gui.ui.compaction.tab import ZoneTab
from dam_gui.ui.layouts import STRETCH, column, panel, row, split, tabbed
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, ChoiceBox, ask_file, button, enable, translated
from dam_gui.workflows.compaction_model import Predicted, calibrate_zones, predict_file

_FRAME_MILLISECONDS = 300


class SearchView(PlotView):
    """Follows a search as it runs, and replays a finished one at a pace to watch."""

    def __init__(self) -> None:
        super().__init__(tr("Tuning"))
        self.iteration = 0
        self._tuning: Tuning | None = None
        self._player = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._player.timeout.connect(self._advance)

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def show_search(self, tuning: Tuning | None, live: bool = False) -> None:
        self._player.stop()
        if tuning is None:
            self.show_figure(lambda canvas: None, live=live)
        else:
            self.iteration = len(tuning.history) - 1
            self.show_figure(partial(figures.draw_search, tuning, None), live=live)

    def replay(self, tuning: Tuning) -> None:
        self._tuning, self.iteration = tuning, 0
        self._player.start()

    def _advance(self) -> None:
        assert self._tuning is not None
        last = len(self._tuning.history) - 1
        self.show_figure(partial(figures.draw_search, self._tuning, self.iteration))
        if self.iteration == last:
            self._player.stop()
        # Faster as it goes, because the swarm moves most at the start.
        self.iteration = min(self.iteration + 1 + self.iteration // 8, last)


class ModelTab(ZoneTab):
    def build(self) -> QLayout:
        self.calibrate_button = button(tr("Calibrate"), self._calibrate, "play", primary=True)
        self.advanced_button = button(tr("Advanced…"), self._advanced, "tune")
        self.predict_button = button(tr("Predict from a file…"), self._predict, "table-search")
        self.pdf_button = button(tr("Model report…"), self._save_pdf, "file-pdf-box")
        self.model_box = ChoiceBox(tr("Model"), translated(MODEL_LABELS))
        self.input_box = ChoiceBox(tr("Input"))
        for box in (self.model_box, self.input_box):
            box.activated.connect(lambda _: self._draw())
        self.banner, self.search = Banner(), SearchView()
        self.replay_button = button(tr("Replay the search"), self._replay, "replay")
        self.scores = TableView(self.session, tr("Comparison"))
        self.predictions = TableView(self.session)
        self.agreement, self.by_pit = PlotView(tr("Comparison")), PlotView(tr("Pit by pit"))
        self.robustness, self.importance = PlotView(tr("Robustness")), PlotView(tr("Importance"))
        self.dependence = PlotView(tr("Partial dependence"))
        dependence = panel(column(row(STRETCH, self.input_box), self.dependence))
        self.tabs = tabbed(
            (tr("Tuning"), panel(column(self.search, row(self.replay_button, STRETCH)))),
            (tr("Comparison"), split(self.scores, self.agreement, 2, 1)),
            (tr("Pit by pit"), self.by_pit),
            (tr("Robustness"), self.robustness),
            (tr("Importance and dependence"), split(self.importance, dependence, 1, 1)),
            (tr("Predictions"), self.predictions),
        )
        buttons = self.calibrate_button, self.advanced_button, self.predict_button, self.pdf_button
        actions = row(self.zone_box, *buttons, STRETCH, self.model_box)
        return column(actions, self.banner, self.tabs, grow=self.tabs)

    def fill(self) -> None:
        model = self.view.model
        if model is None:
            self.banner.say(
                tr("No model yet. Press Calibrate to tune and test one on these pits."),
                Severity.NEUTRAL,
            )
        elif self.view.out_of_date:
            self.banner.say(
                tr("The model is out of date: its pits or settings have changed."), Severity.WATCH
            )
        else:
            severity = Severity.WATCH if model.calibration.remarks else Severity.GOOD
            self.banner.say(prose(model_lines(model.calibration)), severity)
        self.search.show_search(model.calibration.tuning if model else None)
        self.scores.show_table(score_table(model.calibration) if model else Table([]))
        self.predictions.title.setText(tr("Predict from a file to fill this table."))
        self.predictions.show_table(Table([]))
        inputs = model.calibration.inputs if model else ()
        self.input_box.offer({name: input_label(name) for name in inputs})
        self._draw()

    def enable_actions(self) -> None:
        enable(self.can_change, self.calibrate_button, self.advanced_button)
        ready = self.idle and self.view.model is not None
        enable(ready, self.predict_button, self.pdf_button, self.replay_button)
        self.zone_box.setEnabled(self.idle)

    def _draw(self) -> None:
        if self.view.model is None:
            for plot in self.findChildren(PlotView):
                if plot is not self.search:
                    plot.clear()
            return
        calibration, name = self.view.model.calibration, self.model_box.key
        curve = calibration.dependence[self.input_box.currentIndex()]
        self.agreement.show_figure(partial(figures.draw_agreement, calibration, (name,)))
        self.by_pit.show_figure(partial(figures.draw_pit_by_pit, calibration, name))
        self.robustness.show_figure(partial(figures.draw_robustness, calibration))
        self.importance.show_figure(partial(figures.draw_importance, calibration))
        self.dependence.show_figure(partial(figures.draw_dependence, (curve,)))

    def _calibrate(self) -> None:
        zone = self.view.zone
        self.tabs.setCurrentIndex(0)
        self.search.show_search(None, live=True)
        job = self.session.run(
            lambda project, progress: calibrate_zones(project, zone, progress=progress)
        )
        self.job_bar.watch(job).stepped.connect(self._stepped)

    def _stepped(self, step: Step) -> None:
        if isinstance(step.detail, Tuning):
            self.search.show_search(step.detail, live=True)

    def _replay(self) -> None:
        if self.view.model:
            self.search.replay(self.view.model.calibration.tuning)

    def _advanced(self) -> None:
        CalibrationForm(self, self.view.zone, self.view.review.settings).open()

    def _predict(self) -> None:
        zone, model = self.view.zone, self.model_box.key
        filters = tr("Tables (*.csv *.txt *.xlsx *.xls *.ods);;All files (*)")
        if path := ask_file(self, tr("A table of inputs"), filters):
            job = self.session.run(
                lambda project, _: predict_file(project, path, [model], zone, for_people=True),
                partial(self._predicted, f"{path.stem} {tr(MODEL_LABELS[model])}"),
                changes=False,
            )
            self.job_bar.watch(job)

    def _predicted(self, title: str, predicted: Predicted) -> None:
        frame = predicted.table
        heads = {
            "predicted": input_label("dry_density"),
            "lower": tr("Lower 95 %"),
            "upper": tr("Upper 95 %"),
        }
        band = [Column(head, frame[name].to_numpy(), 3) for name, head in heads.items()]
        rows = Column(tr("Row"), frame["row"].to_numpy())
        notes = Column(tr("Note"), frame["note"].to_numpy())
        self.predictions.title.setText(title)
        self.predictions.show_table(Table([rows, *band, notes]))
        self.tabs.setCurrentIndex(self.tabs.count() - 1)

    def _save_pdf(self) -> None:
        self.print_report(Subject("model"))
