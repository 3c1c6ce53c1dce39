"""The Reports page: what do I hand in?"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPixmap
from PySide6.QtWidgets import QGroupBox, QLabel, QLineEdit, QPushButton, QWidget

from dam_gui.presentation.plots.render import png_of
from dam_gui.project import Project
from dam_gui.project.site import Site
from dam_gui.settlement.construction.question import Question
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.ui.exporting import language_box, start_report
from dam_gui.ui.form import Fields
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.monthly import MonthlyForm
from dam_gui.ui.page import Page
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import ChoiceBox, JobBar, ask_file, button, enable, label
from dam_gui.workflows.compaction_model import modelled_zones
from dam_gui.workflows.forecasting import Listed, list_points
from dam_gui.workflows.lift_register import latest_lifts
from dam_gui.workflows.publishing import (
    report_compaction,
    report_construction,
    report_settlement,
    set_site,
    site_of,
)

_LOGO_HEIGHT = 240


@dataclass(frozen=True)
class _Reportable:
    site: Site
    points: list[Listed]
    lifts: list[str]
    has_zones: bool


def _reportable(project: Project) -> _Reportable:
    lifts = [lift.name for lift in latest_lifts(project) if lift.summary]
    return _Reportable(site_of(project), list_points(project), lifts, bool(modelled_zones(project)))


class ReportsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._site, self._written = Site(), Path()
        self.job_bar, head = JobBar(), self._build_head()
        self.point, self.lift = ChoiceBox(tr("Points")), ChoiceBox(tr("Lift"))
        for choice in (self.point, self.lift):
            choice.setMinimumWidth(190)
        self._listing = column()
        self._cards = panel(self._listing)
        self.monthly_button = self._add_card(
            tr("Monthly safety review"),
            tr("Every point's status, the alarms and their reasons. It needs readings."),
            lambda: MonthlyForm(self, self.job_bar).open(),
        )
        self.settlement_button = self._add_card(
            tr("Settlement report"),
            tr("Forecasts, their causes and how far to trust them. It needs a model."),
            self._settlement,
            self.point,
        )
        self.slab_button = self._add_card(
            tr("Slab casting and construction settlement"),
            tr("For one section, date or plan, write it from the Construction page."),
            lambda: self._write(tr("Slab casting"), partial(report_construction, asked=Question())),
        )
        self.lift_button = self._add_card(
            tr("Lift report"),
            tr("The verdict, and where to roll again. It needs an assessed lift."),
            self._lift,
            self.lift,
        )
        self.model_button = self._add_card(
            tr("Compaction model report"),
            tr("The pits, the models and their scores. It needs a calibrated zone."),
            lambda: self._write(tr("Compaction model report"), report_compaction),
        )
        self.open_button = button(tr("Open the last report"), self._open, "open-in-new")
        self.open_button.hide()
        last = row(self.open_button, STRETCH)
        self.setLayout(column(head, self._cards, last, STRETCH, self.job_bar))

    def refresh(self) -> None:
        self.session.load(_reportable, self._show)

    def _build_head(self) -> QGroupBox:
        self.site_name, self.logo = QLineEdit(placeholderText=self.session.project.name), QLabel()
        self.site_name.editingFinished.connect(
            lambda: self._store(name=self.site_name.text().strip())
        )
        self.logo_button = button(tr("Choose…"), self._choose_logo)
        self._remove_logo = button(tr("Remove"), lambda: self._store(logo=b""))
        enable(self.session.writable, self.site_name, self.logo_button, self._remove_logo)
        head = QGroupBox(tr("On every report"))
        fields = Fields(head)
        fields.add(tr("Name of the site"), self.site_name)
        fields.add(tr("Logo"), self.logo, self.logo_button, self._remove_logo, STRETCH)
        self.language = fields.add(tr("Language of the report"), language_box(), STRETCH)
        return head

    def _add_card(
        self, title: str, meaning: str, write: Callable[[], None], *choices: QWidget
    ) -> QPushButton:
        start = button(tr("Write the PDF…"), write, "file-pdf-box", primary=True)
        card, words = QGroupBox(), column(label(title, 1.15, bold=True), label(meaning))
        card.setLayout(row(words, *choices, start, grow=words))
        self._listing.addWidget(card)
        return start

    def _show(self, found: _Reportable) -> None:
        self._site = found.site
        if not self.site_name.hasFocus():
            self.site_name.setText(found.site.name)
        image = QImage.fromData(found.site.logo)
        if not image.isNull():
            self.logo.setPixmap(
                QPixmap(image.scaledToHeight(32, Qt.TransformationMode.SmoothTransformation))
            )
        for widget in (self.logo, self._remove_logo):
            widget.setVisible(not image.isNull())
        trained = {point.name: point.name for point in found.points if point.origin}
        self.point.offer({None: tr("All trained points"), **trained})
        self.lift.offer({name: name for name in found.lifts})
        self.monthly_button.setEnabled(bool(found.points))
        self.slab_button.setEnabled(any(p.quantity == "settlement" for p in found.points))
        self.settlement_button.setEnabled(bool(trained))
        self.lift_button.setEnabled(bool(found.lifts))
        self.model_button.setEnabled(found.has_zones)

    def _store(self, **changes: Any) -> None:
        if (site := replace(self._site, **changes)) != self._site:
            self._site = site
            self.session.edit(partial(set_site, site=site))

    def _choose_logo(self) -> None:
        if path := ask_file(self, tr("Logo"), f"{tr('Images')} (*.png *.jpg *.jpeg *.bmp)"):
            self.session.load(lambda _: _as_logo(path), lambda logo: self._store(logo=logo))

    def _settlement(self) -> None:
        names = [self.point.key] if self.point.key else None
        self._write(tr("Settlement report"), partial(report_settlement, names=names))

    def _lift(self) -> None:
        lift = self.lift.key
        self._write(f"{tr('Lift report')} {lift}", partial(report_compaction, lift=lift))

    def _write(self, name: str, report: Callable[..., None]) -> None:
        if job := start_report(self, name, report, self.language.key):
            job.succeeded.connect(self._saved)
            self.job_bar.watch(job, self._cards)

    def _saved(self, written: tuple[Path, object]) -> None:
        self._written = written[0]
        self.open_button.show()

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written))


def _as_logo(path: Path) -> bytes:
    if (image := QImage(path)).isNull():
        raise InputError(tr("{file} is not a picture that can be read.", file=path.name))
    if image.height() > _LOGO_HEIGHT:
        image = image.scaledToHeight(_LOGO_HEIGHT, Qt.TransformationMode.SmoothTransformation)
    return png_of(image)
