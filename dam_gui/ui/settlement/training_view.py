"""The live plots of training."""

import time
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from dam_gui.presentation.plots.modes import draw_training
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import BestModes
from dam_gui.support.language import tr
from dam_gui.ui.layouts import column
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.widgets import label

_SILENCE_SECONDS = 0.6


class TrainingView(QWidget):
    """Follows one training until it falls silent, so that two workers' events do not flicker."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.plot = label(bold=True), PlotView(tr("Training"))
        self.latest: dict[type, Any] = {}
        self._heard = 0.0
        self.setLayout(column(self.heading, self.plot))

    def begin(self) -> None:
        self.latest = {}
        self.heading.setText(tr("Starting"))
        self.plot.show_figure(partial(draw_training, {}, ""), live=True)

    def show_event(self, title: str, unit: str, event: object) -> None:
        if title != self.heading.text():
            # A training opens with its decomposition, so that is the place to join it.
            busy = time.monotonic() - self._heard < _SILENCE_SECONDS
            if busy or not isinstance(event, BestModes):
                return
            self.heading.setText(title)
            self.latest = {}
        self._heard, self.latest[type(event)] = time.monotonic(), event
        self.plot.show_figure(partial(draw_training, dict(self.latest), unit), live=True)
