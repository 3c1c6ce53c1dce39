"""The form kit: labelled fields, and the dialog that stores them or says why it cannot."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from dam_gui.project import Project
from dam_gui.support.bounds import bounds_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.page import Page
from dam_gui.ui.widgets import Banner, ChoiceBox, button, label

type Change = Callable[[Project], object]


class Fields(QFormLayout):
    """Labelled fields, in a `Form` or on a page."""

    def add[W: QWidget](self, title: str, field: W, *beside: QWidget | None) -> W:
        field.setAccessibleName(title)
        self.addRow(label(title, wrap=False), row(field, *beside) if beside else field)
        return field

    def text(self, title: str, text: str = "", blank: str = "") -> QLineEdit:
        """`blank` is shown while the field is empty."""
        return self.add(title, QLineEdit(text, placeholderText=blank))

    def choice(self, title: str, choices: Mapping[Any, str], chosen: object = None) -> ChoiceBox:
        return self.add(title, ChoiceBox(title, choices, chosen))

    def tick(self, title: str, ticked: bool = False) -> QCheckBox:
        self.addRow(box := QCheckBox(title))
        box.setChecked(ticked)
        return box


class Form(QDialog):
    """Stays open and says why if its content is refused."""

    def __init__(self, page: Page, title: str, advice: str, verb: str = "") -> None:
        super().__init__(page)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.session = page.session
        self.numbers: dict[str, QLineEdit] = {}
        self.banner, self.body = Banner(), row()
        self.save_button = button(verb or tr("Save"), self.save, primary=True)
        self.save_button.setDefault(True)
        self.buttons = row(STRETCH, button(tr("Cancel"), self.reject), self.save_button)
        self._layout = column(label(advice), self.body, self.banner, grow=self.body)
        self.setLayout(self._layout)
        self.new_column()

    def open(self) -> None:
        # Added last, so that the focus starts in the fields and Tab ends on the buttons.
        self._layout.addLayout(self.buttons)
        super().open()

    def change(self) -> Change:
        """Reads the fields, and returns the work that stores them."""
        raise NotImplementedError

    def new_column(self) -> None:
        self.fields = Fields()
        self.body.addLayout(self.fields)

    def add_number(self, key: str, title: str, value: float | None, blank: str = "") -> None:
        """`blank` says what an empty field means; without it the number is required."""
        self.numbers[key] = self.fields.text(title, number_text(value), blank)

    def read_numbers(self) -> dict[str, Any]:
        """None for a field that may be empty, and is."""
        return {
            key: parse_number(field.text(), field.accessibleName())
            if field.text().strip() or not field.placeholderText()
            else None
            for key, field in self.numbers.items()
        }

    def save(self) -> None:
        try:
            job = self.session.edit(self.change())
        except InputError as error:
            self.banner.say(str(error))
            return
        # Bound to this dialog, so that Qt drops them if it is closed first.
        job.refused.disconnect()
        job.refused.connect(self._refused)
        job.succeeded.connect(self.accept)
        self.save_button.setEnabled(False)

    def _refused(self, reason: str) -> None:
        self.banner.say(reason)
        self.save_button.setEnabled(True)


class SettingsForm(Form):
    """For the fields of settings dataclasses, each held within the bounds that it states."""

    edited = Signal()

    def __init__(self, page: Page, title: str, advice: str) -> None:
        super().__init__(page, title, advice)
        self.boxes: dict[str, QCheckBox | QDoubleSpinBox] = {}

    def add_setting(self, settings: object, name: str, title: str) -> None:
        """A number is given as many decimals as its lower bound has."""
        value = getattr(settings, name)
        if isinstance(value, bool):
            tick = self.boxes[name] = self.fields.tick(title, value)
            tick.toggled.connect(self.edited)
            return
        minimum, maximum = bounds_of(type(settings))[name]
        decimals = len(f"{minimum:f}".rstrip("0").partition(".")[2])
        box = QDoubleSpinBox(decimals=decimals, minimum=minimum, maximum=maximum, value=value)
        box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        box.valueChanged.connect(self.edited)
        self.boxes[name] = self.fields.add(title, box)

    def show_settings(self, settings: Any) -> None:
        for name, value in asdict(settings).items():
            box = self.boxes[name]
            box.setChecked(value) if isinstance(box, QCheckBox) else box.setValue(value)

    def read_settings(self, settings: Any) -> Any:
        """These settings, with the form's values for those of their fields that it has."""
        values = {name: _value(box) for name, box in self.boxes.items() if name in asdict(settings)}
        return replace(settings, **values)


class NumberTable(QTableWidget):
    """Numbers to type in; an empty cell is None."""

    def __init__(self, heads: list[str], rows: Iterable[Iterable[float | None]], count: int):
        super().__init__(count, len(heads))
        self.heads = heads
        self.setHorizontalHeaderLabels(heads)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setTabKeyNavigation(False)
        self.show_numbers(rows)

    def show_numbers(self, rows: Iterable[Iterable[float | None]]) -> None:
        for line, values in enumerate(rows):
            for place, value in enumerate(values):
                self.setItem(line, place, QTableWidgetItem(number_text(value)))

    def read(self) -> list[list[float | None]]:
        self.setCurrentCell(-1, -1)  # commits a cell that is still being edited
        places = range(self.columnCount())
        return [[self._number(line, place) for place in places] for line in range(self.rowCount())]

    def _number(self, line: int, place: int) -> float | None:
        item = self.item(line, place)
        return (
            parse_number(item.text(), self.heads[place]) if item and item.text().strip() else None
        )


def _value(box: QCheckBox | QDoubleSpinBox) -> float:
    if isinstance(box, QCheckBox):
        return box.isChecked()
    return round(box.value(), box.decimals() or None)


def number_text(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def parse_number(text: str, name: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(
            tr("{name} needs a number, such as 2.5, not “{text}”.", name=name, text=text)
        )
    return value
