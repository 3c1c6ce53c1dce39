"""Fits with only the forecasters that judge readings or forecast a young dam. The others play no
part in either."""

from unittest.mock import patch

from threadpoolctl import threadpool_limits

from dam_gui.settlement.forecast import backtest
from dam_gui.settlement.forecast.fitting import Fit, assemble
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.registry import FORECASTERS, NAIVE
from dam_gui.settlement.models.training import train
from dam_gui.settlement.monitoring.monitor import Monitor
from dam_gui.settlement.records.record import Record
from dam_gui.support.progress import silent

_NEEDED = {n: f for n, f in FORECASTERS.items() if f.young or n in ("state-space", NAIVE)}


def quick_fit(record: Record) -> tuple[Fit, Monitor]:
    with patch.dict(FORECASTERS, _NEEDED, clear=True), threadpool_limits(1):
        folds = map(record.until, backtest.origins(record.readings))
        earlier = [train(known, Settings(), 0, silent)[1] for known in folds]
        return assemble(record, *train(record, Settings(), 0, silent), earlier)
