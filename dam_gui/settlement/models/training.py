"""Trains every model at one origin. The final fit and each backtest fold go through here alike."""

import numpy as np

from dam_gui.settlement.models.hho_vmd_lstm_svr.pipeline import (
    make_grid,
    train_baselines,
    train_hybrid,
)
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.late_creep import Hyperbolas
from dam_gui.settlement.models.names import REGRESSIONS
from dam_gui.settlement.models.preparation import PreparedRecord, prepare
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.models.trained import Models
from dam_gui.settlement.records.record import Record
from dam_gui.support.progress import Progress, span


def train(
    record: Record, settings: Settings, seed: int, progress: Progress
) -> tuple[PreparedRecord, Models]:
    """`record` must already end at the origin: see `Record.until`."""
    data = prepare(record)
    grid = make_grid(data)
    regressions = {
        name: StateSpace.fit(name, data.basis, data.loads, data.readings, data.reliability)
        for name in REGRESSIONS
    }
    return data, Models(
        train_hybrid(data, grid, settings, seed, span(progress, 0, 0.75)),
        Regression.fit(data.basis, data.loads, data.readings),
        *train_baselines(data, grid, settings, seed, span(progress, 0.75, 1)),
        regressions,
        Hyperbolas.fit(regressions["state-space"], data.loads, data.readings),
        float(np.floor(record.readings.days[-1])),
    )
