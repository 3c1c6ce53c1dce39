"""The training settings that sit behind "Advanced"."""

from dataclasses import replace
from functools import partial

from dam_gui.presentation.labels import PRESET_LABELS, SETTING_LABELS
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, TrainingChoice
from dam_gui.support.language import tr
from dam_gui.ui.form import Change, SettingsForm
from dam_gui.ui.page import Page
from dam_gui.ui.widgets import translated
from dam_gui.workflows.fitting import choose_training


class TrainingForm(SettingsForm):
    def __init__(self, page: Page, choice: TrainingChoice) -> None:
        advice = tr("With tuning on, Harris hawks optimisation searches for the values marked *.")
        super().__init__(page, tr("Advanced training settings"), advice)
        self._choice = choice
        self.preset = self.fields.choice(tr("Preset"), translated(PRESET_LABELS))
        self.preset.setPlaceholderText(tr("Custom settings"))
        self.preset.activated.connect(lambda: self.show_settings(PRESETS[self.preset.key]))
        self.add_setting(choice, "seed", tr("Seed"))
        for name, title in SETTING_LABELS.items():
            if name == "layers":
                self.new_column()
            self.add_setting(choice.settings, name, tr(title))
        self.edited.connect(self._name_preset)
        self._name_preset()

    def change(self) -> Change:
        choice = replace(self._choice, settings=self.read_settings(self._choice.settings))
        return partial(choose_training, choice=self.read_settings(choice))

    def _name_preset(self) -> None:
        presets, settings = list(PRESETS.values()), self.read_settings(self._choice.settings)
        self.preset.setCurrentIndex(presets.index(settings) if settings in presets else -1)
