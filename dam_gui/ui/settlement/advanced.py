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

from dam_gui.presentation.labels import PRESET_LABELS, SETTING_LABELS
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, Settings
from dam_gui.support.bounds import bounds_of
from dam_gui.support.language import tr
from dam_gui.ui.widgets import column, dialog_buttons, label, row

_DECIMALS = {"rate": 4, "drop": 2, "c": 2, "gamma": 3, "penalty": 3}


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
        if name not in (bounds := bounds_of(Settings)):
            tick = QCheckBox()
            tick.toggled.connect(self._name_preset)
            return tick
        (least, most), decimals = bounds[name], _DECIMALS.get(name, 0)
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
