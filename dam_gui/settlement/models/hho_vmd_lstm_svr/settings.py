"""The settings of HHO-VMD-LSTM-SVR, and its presets."""

from dataclasses import dataclass

from dam_gui.support.language import mark


@dataclass(frozen=True)
class Settings:
    """With `tune`, Harris hawks search for the values marked (*), and these only start them off."""

    tune: bool = True
    hawks: int = 6
    iterations: int = 3
    modes: int = 9
    """(*) K."""
    alpha: float = 664
    """(*)"""
    layers: int = 1
    units: int = 8
    """(*)"""
    epochs: int = 60
    batch: int = 64
    """Windows in one epoch's gradient step, drawn at random; 0 for all of them."""
    rate: float = 0.03
    """(*)"""
    drop: float = 0.15
    """Multiplies the learning rate for the last third of the epochs."""
    stop_early: bool = True
    c: float = 0.2
    """(*)"""
    gamma: float = 0.8
    """(*)"""
    penalty: float = 0.05
    """λ of eq. 19, as a share of the mode's held-out sum of squares."""


PRESETS = {
    "standard": Settings(),
    "thorough": Settings(hawks=10, iterations=10, layers=2, epochs=200),
    "paper": Settings(tune=False, layers=2, epochs=1000, batch=0, rate=0.05, stop_early=False),
}
PRESET_LABELS = {
    "standard": mark("Standard"),
    "thorough": mark("Thorough search (slow)"),
    "paper": mark("The paper's values (slow)"),
}
SETTING_LABELS = {
    "tune": mark("Tune with Harris hawks"),
    "hawks": mark("Number of hawks"),
    "iterations": mark("Iterations (three times as many for VMD)"),
    "modes": mark("VMD modes K *"),
    "alpha": mark("VMD penalty α *"),
    "layers": mark("LSTM layers"),
    "units": mark("LSTM units a layer *"),
    "epochs": mark("LSTM epochs"),
    "batch": mark("Windows an epoch (0 for all)"),
    "rate": mark("Learning rate *"),
    "drop": mark("Learning rate drop factor"),
    "stop_early": mark("Stop the LSTM early"),
    "c": mark("SVR penalty C *"),
    "gamma": mark("SVR kernel γ *"),
    "penalty": mark("Blend penalty λ"),
}
