"""The cheap test of whether the LSTM and the SVR would find anything to learn."""

import numpy as np

from dam_gui.settlement.models.hho_vmd_lstm_svr.grid import make_grid, resample
from dam_gui.settlement.models.hho_vmd_lstm_svr.svr_training import SvrProblem
from dam_gui.settlement.models.hho_vmd_lstm_svr.tuning import HELD_OUT
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.training import Model, total
from dam_gui.settlement.records.series import Series

_LEAST_SHARE, _LEAST_SIGMAS = 0.05, 2


def something_left(training: PreparedRecord, regression: Model) -> bool:
    """Whether one untuned SVR foretells, beyond chance, a fair share of the late residuals."""
    if (grid := make_grid(training)) is None:
        return False
    days = training.readings.days
    left = training.readings.values - total(regression.parts(training.loads, days))
    target = resample(Series(days, left), grid.days).values[grid.near_reading]
    split = round(len(target) * (1 - HELD_OUT))
    target = (target - target[:split].mean()) / (target[:split].std() or 1)
    svr, _ = SvrProblem(grid.windows[:, -1], target, split).fit(1.0, 1 / len(grid.inputs.names))
    told, truth = svr.predict(grid.windows[split:]), target[split:]
    with np.errstate(all="ignore"):
        agreement = np.corrcoef(told, truth)[0, 1]
        # Neighbouring values are alike, and so count as fewer (Bartlett).
        alike = np.prod([np.corrcoef(v[1:], v[:-1])[0, 1] for v in (told, truth)]).clip(0)
        sigmas = agreement * np.sqrt(len(truth) * (1 - alike) / (1 + alike))
    return bool(agreement**2 > _LEAST_SHARE and sigmas > _LEAST_SIGMAS)
