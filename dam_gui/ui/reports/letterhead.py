"""The site's name and logo, and the reports' language."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QLineEdit

from dam_gui.presentation.plots.render import png_of
from dam_gui.project.site import Site
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.ui.layouts import row
from dam_gui.ui.page import Page
from dam_gui.ui.reporting import language_box
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import ask_file, button, enable, label
from dam_gui.workflows.publishing import set_site, site_of

_LOGO_HEIGHT = 240


class Letterhead(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._site = Site()
        self.site_name, self.logo = QLineEdit(placeholderText=session.project.name), QLabel()
        self.site_name.setAccessibleName(tr("Name of the site"))
        self.site_name.editingFinished.connect(
            lambda: self._store(name=self.site_name.text().strip())
        )
        self.logo_button = button(tr("Logo…"), self._choose_logo)
        self._remove_logo = button(tr("Remove"), lambda: self._store(logo=b""))
        enable(session.writable, self.site_name, self.logo_button, self._remove_logo)
        self.language = language_box()
        layout = row(
            label(tr("Name of the site"), wrap=False),
            self.site_name,
            self.logo,
            self.logo_button,
            self._remove_logo,
            label(tr("Language of the report"), wrap=False),
            self.language,
            grow=self.site_name,
        )
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.session.load(site_of, self._show)

    def _show(self, site: Site) -> None:
        self._site = site
        if not self.site_name.hasFocus():
            self.site_name.setText(site.name)
        image = QImage.fromData(site.logo)
        if not image.isNull():
            self.logo.setPixmap(
                QPixmap(image.scaledToHeight(32, Qt.TransformationMode.SmoothTransformation))
            )
        for widget in (self.logo, self._remove_logo):
            widget.setVisible(not image.isNull())

    def _store(self, **changes: Any) -> None:
        if (site := replace(self._site, **changes)) != self._site:
            self._site = site
            self.session.edit(partial(set_site, site=site))

    def _choose_logo(self) -> None:
        if path := ask_file(self, tr("Logo"), f"{tr('Images')} (*.png *.jpg *.jpeg *.bmp)"):
            self.session.load(lambda _: _as_logo(path), lambda logo: self._store(logo=logo))


def _as_logo(path: Path) -> bytes:
    if (image := QImage(path)).isNull():
        raise InputError(tr("{file} is not a picture that can be read.", file=path.name))
    if image.height() > _LOGO_HEIGHT:
        image = image.scaledToHeight(_LOGO_HEIGHT, Qt.TransformationMode.SmoothTransformation)
    return png_of(image)
