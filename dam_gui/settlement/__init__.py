"""Settlement forecasts from a monitoring record."""

from typing import Any


def __getattr__(name: str) -> Any:
    # On demand, so that the package's light modules load without numba and scipy.
    if name == "decompose":
        from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import decompose

        return decompose
    raise AttributeError(name)
