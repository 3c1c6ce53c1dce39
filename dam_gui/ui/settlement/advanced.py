"""The training settings that sit behind "Advanced"."""

from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import (
    PRESET_LABELS,
    PRESETS,
    SETTING_LABELS,
    Settings,
)
from dam_gui.support.language import tr
from dam_gui.ui.widgets import column, dialog_buttons, label, row

# Least, most and decimals.
_RANGES = {
    "hawks": (3, 50, 0),
    "iterations": (1, 100, 0),
    "modes": (2, 12, 0),
    "alpha": (10, 10000, 0),
    "layers": (1, 4, 0),
    "units": (2, 64, 0),
    "epochs": (6, 5000, 0),
    "batch": (0, 1000, 0),
    "rate": (0.0001, 0.5, 4),
    "drop": (0.01, 1, 2),
    "c": (0.01, 100, 2),
    "gamma": (0.001, 10, 3),
    "penalty": (0.001, 10, 3),
}


class AdvancedDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings, seed: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Advanced training settings"))
        self.preset = QComboBox()
        for name, text in PRESET_LABELS.items():
            self.preset.addItem(tr(text), name)
        self.preset.setPlaceholderText(tr("Own settings"))
        self.preset.activated.connect(lambda _: self._show(PRESETS[self.preset.currentData()]))
        self.seed = QSpinBox(maximum=2**31 - 1, value=seed)
        self._fields: dict[str, QCheckBox | QDoubleSpinBox] = {}
        forms = QFormLayout(), QFormLayout()
        forms[0].addRow(tr("Preset"), self.preset)
        forms[0].addRow(tr("Seed"), self.seed)
        for number, (name, text) in enumerate(SETTING_LABELS.items()):
            self._fields[name] = self._field(name)
            forms[number >= 6].addRow(tr(text), self._fields[name])
        note = label(tr("With tuning on, the hawks search for the values marked *."))
        self.setLayout(column(row(*forms), note, dialog_buttons(self)))
        self._show(settings)

    def settings(self) -> Settings:
        values: dict[str, Any] = {
            name: box.isChecked()
            if isinstance(box, QCheckBox)
            else round(box.value(), box.decimals() or None)
            for name, box in self._fields.items()
        }
        return Settings(**values)

    def _field(self, name: str) -> QCheckBox | QDoubleSpinBox:
        if name not in _RANGES:
            tick = QCheckBox()
            tick.toggled.connect(self._name_preset)
            return tick
        least, most, decimals = _RANGES[name]
        box = QDoubleSpinBox(decimals=decimals, minimum=least, maximum=most)
        box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        box.valueChanged.connect(self._name_preset)
        return box

    def _show(self, settings: Settings) -> None:
        for name, box in self._fields.items():
            value = getattr(settings, name)
            box.setChecked(value) if isinstance(box, QCheckBox) else box.setValue(value)

    def _name_preset(self) -> None:
        presets, settings = list(PRESETS.values()), self.settings()
        self.preset.setCurrentIndex(presets.index(settings) if settings in presets else -1)
