"""A dialog of labelled fields, which stays open and says why if its content is refused."""

import math
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import STRETCH, Banner, button, column, label, row

W = TypeVar("W", bound=QWidget)


class Form(QDialog):
    def __init__(self, parent: QWidget, session: Session, title: str, advice: str = "") -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.session = session
        self.fields: dict[str, QLineEdit] = {}
        self.banner, self.body = Banner(), row()
        self.save_button = button(tr("Save"), self._save, primary=True)
        self.save_button.setDefault(True)
        self.buttons = row(STRETCH, button(tr("Cancel"), self.reject), self.save_button)
        self.setLayout(column(label(advice), self.body, self.banner, self.buttons))
        self.new_column()

    def change(self) -> Callable[[Project], object]:
        """Reads the fields, and returns the work that stores them."""
        raise NotImplementedError

    def new_column(self) -> None:
        self.rows = QFormLayout()
        self.body.addLayout(self.rows)

    def add(self, title: str, field: W) -> W:
        field.setAccessibleName(title)
        self.rows.addRow(label(title, wrap=False), field)
        return field

    def add_text(self, key: str, title: str, text: str = "", blank: str = "") -> None:
        self.fields[key] = self.add(title, QLineEdit(text, placeholderText=blank))

    def add_number(self, key: str, title: str, value: float | None, blank: str = "") -> None:
        """`blank` says what an empty field means; without it the number is required."""
        self.add_text(key, title, number_text(value), blank)

    def optional(self, key: str) -> float | None:
        field = self.fields[key]
        if not field.text().strip() and field.placeholderText():
            return None
        return self.number(key)

    def number(self, key: str) -> float:
        return parse_number(self.fields[key].text(), self.fields[key].accessibleName())

    def _save(self) -> None:
        try:
            work = self.change()
        except InputError as error:
            self.banner.say(str(error))
            return
        job = self.session.edit(work)
        # Bound to this dialog, so that Qt drops them if it is closed first.
        job.refused.disconnect()
        job.refused.connect(self._refused)
        job.succeeded.connect(self.accept)
        self.save_button.setEnabled(False)

    def _refused(self, reason: str) -> None:
        self.banner.say(reason)
        self.save_button.setEnabled(True)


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
