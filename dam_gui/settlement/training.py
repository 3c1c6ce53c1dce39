"""Trains every model at one origin. The final fit and each backtest fold go through here alike."""

import numpy as np

from dam_gui.progress import Progress, span
from dam_gui.settlement.hybrid_training import make_grid, train_baselines, train_hybrid
from dam_gui.settlement.late_creep import Hyperbolas
from dam_gui.settlement.models import Models
from dam_gui.settlement.names import REGRESSIONS
from dam_gui.settlement.preparation import Training, prepare
from dam_gui.settlement.record import Record
from dam_gui.settlement.settings import Settings
from dam_gui.settlement.statespace import StateSpace
from dam_gui.settlement.stepwise import Regression


def train(
    record: Record, settings: Settings, seed: int, progress: Progress
) -> tuple[Training, Models]:
    """`record` must already end at the origin: see `Record.until`."""
    data = prepare(record)
    grid = make_grid(data)
    regressions = {
        name: StateSpace.fit(name, data.basis, data.loads, data.readings, data.trust)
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
