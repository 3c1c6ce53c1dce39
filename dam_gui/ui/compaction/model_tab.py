"""A zone's density model: the search as it runs, the comparison, and predictions."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget, QWidget

from dam_gui.compaction.density.tuning import Tuning
from dam_gui.presentation.labels import MODEL_LABELS, input_label
from dam_gui.presentation.model_tables import model_lines, score_table
from dam_gui.presentation.plots import density_model as figures
from dam_gui.presentation.table import Column, Table
from dam_gui.support.language import prose, tr
from dam_gui.support.progress import Step
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction.forms import SettingsForm
from dam_gui.ui.compaction.tab import ZoneTab, choice_box, offer, split
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, Banner, ask_file, button, column, panel, row
from dam_gui.workflows.compaction_model import Predicted, calibrate_zones, predict_file

_FRAME_MILLISECONDS = 120


class SearchView(PlotView):
    """The search itself takes milliseconds, so its iterations are played at a pace to watch."""

    def __init__(self) -> None:
        super().__init__(tr("Tuning"))
        self.iteration = 0
        self._tuning: Tuning | None = None
        self._player = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._player.timeout.connect(self._advance)

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def show_search(self, tuning: Tuning | None, play: bool = False) -> None:
        self._tuning, self.iteration = tuning, 0
        self._player.stop()
        if tuning is None:
            self.show_figure(lambda canvas: None)
        elif play and len(tuning.history):
            self._player.start()
        else:
            self.show_figure(partial(figures.draw_search, tuning, None), live=play)

    def _advance(self) -> None:
        assert self._tuning is not None
        last = len(self._tuning.history) - 1
        self.show_figure(partial(figures.draw_search, self._tuning, self.iteration))
        if self.iteration == last:
            self._player.stop()
        # Faster as it goes, because the swarm moves most at the start.
        self.iteration = min(self.iteration + 1 + self.iteration // 8, last)


class ModelTab(ZoneTab):
    def build(self) -> QWidget:
        self.calibrate_button = button(tr("Calibrate"), self._calibrate, "play", primary=True)
        self.advanced_button = button(tr("Advanced…"), self._advanced, "tune")
        self.predict_button = button(tr("Predict from a file…"), self._predict, "table-search")
        self.pdf_button = button(tr("Model PDF…"), self._save_pdf, "file-pdf-box")
        self.model_box = choice_box(
            tr("Model"), {key: tr(title) for key, title in MODEL_LABELS.items()}
        )
        self.input_box = choice_box(tr("Input"))
        for box in (self.model_box, self.input_box):
            box.activated.connect(lambda _: self._draw())
        self.banner, self.search = Banner(), SearchView()
        self.replay_button = button(tr("Replay the search"), self._replay, "replay")
        self.scores, self.predictions = (
            TableView(self.session, tr("Comparison")),
            TableView(self.session),
        )
        self.agreement, self.by_pit = PlotView(tr("Comparison")), PlotView(tr("Pit by pit"))
        self.robustness, self.importance = PlotView(tr("Robustness")), PlotView(tr("Importance"))
        self.dependence = PlotView(tr("Partial dependence"))
        dependence = panel(column(row(STRETCH, self.input_box), self.dependence))
        self.tabs = QTabWidget()
        for title, content in (
            (tr("Tuning"), column(self.search, row(self.replay_button, STRETCH))),
            (tr("Comparison"), column(split(self.scores, self.agreement, (2, 1)))),
            (tr("Pit by pit"), column(self.by_pit)),
            (tr("Robustness"), column(self.robustness)),
            (tr("Importance and dependence"), column(split(self.importance, dependence, (1, 1)))),
            (tr("Predictions"), column(self.predictions)),
        ):
            self.tabs.addTab(panel(content, 6), title)
        buttons = self.calibrate_button, self.advanced_button, self.predict_button, self.pdf_button
        whole = column(
            row(self.zone_box, *buttons, STRETCH, self.model_box), self.banner, self.tabs
        )
        whole.setStretch(2, 1)
        return panel(whole)

    def present(self) -> None:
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
        if not self.search.playing:
            self.search.show_search(model.calibration.tuning if model else None)
        self.scores.show_table(score_table(model.calibration) if model else Table([]))
        self.predictions.title.setText(tr("Predict from a file to fill this table."))
        self.predictions.show_table(Table([]))
        offer(
            self.input_box,
            {name: input_label(name) for name in (model.calibration.inputs if model else ())},
        )
        self._draw()

    def enable(self) -> None:
        for action in (self.calibrate_button, self.advanced_button):
            action.setEnabled(self.shared.can_change)
        for action in (self.predict_button, self.pdf_button, self.replay_button):
            action.setEnabled(self.shared.idle and self.view.model is not None)
        self.zone_box.setEnabled(self.shared.idle)

    def _draw(self) -> None:
        if self.view.model is None:
            for plot in (
                self.agreement,
                self.by_pit,
                self.robustness,
                self.importance,
                self.dependence,
            ):
                plot.show_figure(lambda canvas: None)
            return
        calibration, name = self.view.model.calibration, self.model_box.currentData()
        curve = calibration.dependence[self.input_box.currentIndex()]
        self.agreement.show_figure(partial(figures.draw_agreement, calibration, (name,)))
        self.by_pit.show_figure(partial(figures.draw_pit_by_pit, calibration, name))
        self.robustness.show_figure(partial(figures.draw_robustness, calibration))
        self.importance.show_figure(partial(figures.draw_importance, calibration))
        self.dependence.show_figure(partial(figures.draw_dependence, (curve,)))

    def _calibrate(self) -> None:
        zone = self.view.zone
        self.tabs.setCurrentIndex(0)
        self.search.show_search(None)
        job = self.shared.run(
            lambda project, progress: calibrate_zones(project, zone, progress=progress)
        )
        job.stepped.connect(self._stepped)

    def _stepped(self, step: Step) -> None:
        if isinstance(step.detail, Tuning):
            self.search.show_search(step.detail, play=True)

    def _replay(self) -> None:
        if self.view.model:
            self.search.show_search(self.view.model.calibration.tuning, play=True)

    def _advanced(self) -> None:
        self.form = SettingsForm(self, self.session, self.view.zone, self.view.review.settings)
        self.form.open()

    def _predict(self) -> None:
        zone, model = self.view.zone, self.model_box.currentData()
        if path := ask_file(
            self,
            tr("A table of inputs"),
            tr("Tables (*.csv *.txt *.xlsx *.xls *.ods);;All files (*)"),
        ):
            self.shared.run(
                lambda project, _: predict_file(project, path, [model], zone, for_people=True),
                partial(self._predicted, f"{path.stem} {tr(MODEL_LABELS[model])}"),
                changes=False,
            )

    def _predicted(self, title: str, predicted: Predicted) -> None:
        frame = predicted.table
        heads = {
            "predicted": input_label("dry_density"),
            "lower": tr("Lower 95 %"),
            "upper": tr("Upper 95 %"),
        }
        band = [Column(head, frame[name].to_numpy(), 3) for name, head in heads.items()]
        rows, notes = (
            Column(tr("Row"), frame["row"].to_numpy()),
            Column(tr("Note"), frame["note"].to_numpy()),
        )
        self.predictions.title.setText(title)
        self.predictions.show_table(Table([rows, *band, notes]))
        self.tabs.setCurrentIndex(self.tabs.count() - 1)

    def _save_pdf(self) -> None:
        self.shared.save_pdf(tr("Compaction model"), None)
