"""The names of the settlement models."""

from dam_gui.support.language import mark

LABELS = {
    "default": mark("Recommended mix"),
    "vmd-lstm-svr": mark("HHO-VMD-LSTM-SVR"),
    "stepwise": mark("Stepwise regression"),
    "lstm": mark("HHO-LSTM"),
    "svr": mark("HHO-SVR"),
    "state-space": mark("State-space regression"),
    "log-creep": mark("Logarithmic creep"),
    "straight-creep": mark("Constant-rate creep"),
    "late-creep": mark("Hyperbola on recent creep"),
    "last-reading": mark("Repeating the last reading"),
}
SHORT_LABELS = {
    "default": mark("Mix"),
    "vmd-lstm-svr": mark("Hybrid"),
    "stepwise": mark("Stepwise"),
    "lstm": "LSTM",
    "svr": "SVR",
    "last-reading": mark("Repeat"),
}
COMPARED = ("default", "vmd-lstm-svr", "stepwise", "lstm", "svr")
"""The recommendation and the paper's four."""
REGRESSIONS = ("state-space", "log-creep", "straight-creep")
FORECASTERS = (*COMPARED, *REGRESSIONS, "late-creep")
