import pytest

from dam_gui.settlement.forecast import backtest
from dam_gui.settlement.forecast.fitting import assemble
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.support.progress import silent

BRIEF = Settings(tune=False, modes=2, epochs=6)


@pytest.fixture(scope="session")
def fitted():
    """Trains and backtests a record in this process, and returns (fit, monitor)."""
    from dam_gui.settlement.models.training import train

    def run(record, until=float("inf"), settings=BRIEF):
        known = record.until(until).staged()
        earlier = [
            train(known.until(day), settings, 0, silent)[1]
            for day in backtest.origins(known.readings)
        ]
        return assemble(known, *train(known, settings, 0, silent), earlier)

    return run
