"""The Reports page: what do I hand in?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPixmap
from PySide6.QtWidgets import QComboBox, QFormLayout, QGroupBox, QLabel, QLineEdit, QWidget

from dam_gui.presentation.plots.render import png_of
from dam_gui.project import Project
from dam_gui.project.site import Site
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress
from dam_gui.ui.monthly import MonthlyDialog
from dam_gui.ui.page import Page
from dam_gui.ui.report_choices import LanguageBox, ask_pdf
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import STRETCH, JobBar, ask_file, button, column, label, panel, row
from dam_gui.workflows.compaction_model import modelled_zones
from dam_gui.workflows.compaction_report import report_compaction
from dam_gui.workflows.forecasting import Listed, list_points
from dam_gui.workflows.lift_register import latest_lifts
from dam_gui.workflows.publishing import set_site, site_of
from dam_gui.workflows.settlement_report import report_settlement

_LOGO_HEIGHT = 240


@dataclass(frozen=True)
class _Available:
    site: Site
    points: list[Listed]
    lifts: list[str]
    has_zones: bool


def _available(project: Project) -> _Available:
    lifts = [lift.name for lift in latest_lifts(project) if lift.summary]
    return _Available(site_of(project), list_points(project), lifts, bool(modelled_zones(project)))


class ReportsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._site, self._written = Site(), Path()
        self.job_bar, self.language = JobBar(), LanguageBox()
        self.point, self.lift = QComboBox(), QComboBox()
        self.point.setAccessibleName(tr("Points"))
        self.lift.setAccessibleName(tr("Lift"))
        for choice in (self.point, self.lift):
            choice.setMinimumWidth(190)
        self.monthly_button = button(tr("Write the PDF…"), self._monthly, "file-pdf-box", True)
        self.settlement_button = button(
            tr("Write the PDF…"), self._settlement, "file-pdf-box", True
        )
        self.lift_button = button(tr("Write the PDF…"), self._lift, "file-pdf-box", True)
        self.model_button = button(tr("Write the PDF…"), self._model, "file-pdf-box", True)
        self.open_button = button(tr("Open the last report"), self._open, "open-in-new")
        self.open_button.hide()
        self._cards = panel(
            column(
                _card(
                    tr("Monthly safety review"),
                    tr("Every point's status, the alarms and their reasons. It needs readings."),
                    self.monthly_button,
                ),
                _card(
                    tr("Settlement report"),
                    tr("Forecasts, their causes and how far to trust them. It needs a model."),
                    self.point,
                    self.settlement_button,
                ),
                _card(
                    tr("Lift report"),
                    tr("The verdict, and where to roll again. It needs an assessed lift."),
                    self.lift,
                    self.lift_button,
                ),
                _card(
                    tr("Compaction model report"),
                    tr("The pits, the models and their scores. It needs a calibrated zone."),
                    self.model_button,
                ),
            )
        )
        layout = column(
            self._build_head(), self._cards, row(self.open_button, STRETCH), STRETCH, self.job_bar
        )
        self.setLayout(layout)

    def refresh(self) -> None:
        self.session.load(_available, self._show)

    def _build_head(self) -> QGroupBox:
        self.site_name, self.logo = QLineEdit(placeholderText=self.session.project.name), QLabel()
        self.site_name.editingFinished.connect(
            lambda: self._store(name=self.site_name.text().strip())
        )
        self.logo_button = button(tr("Choose…"), self._choose_logo)
        self._remove_logo = button(tr("Remove"), lambda: self._store(logo=b""))
        for widget in (self.site_name, self.logo_button, self._remove_logo):
            widget.setEnabled(not self.session.project.read_only)
        head = QGroupBox(tr("On every report"))
        form = QFormLayout(head)
        form.addRow(tr("Name of the site"), self.site_name)
        form.addRow(tr("Logo"), row(self.logo, self.logo_button, self._remove_logo, STRETCH))
        form.addRow(tr("Language of the report"), row(self.language, STRETCH))
        return head

    def _show(self, found: _Available) -> None:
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
        trained = [point.name for point in found.points if point.origin]
        _refill(self.point, [tr("All trained points"), *trained])
        _refill(self.lift, found.lifts)
        self.monthly_button.setEnabled(bool(found.points))
        self.settlement_button.setEnabled(bool(trained))
        self.lift_button.setEnabled(bool(found.lifts))
        self.model_button.setEnabled(found.has_zones)

    def _store(self, name: str | None = None, logo: bytes | None = None) -> None:
        site = Site(
            self._site.name if name is None else name, self._site.logo if logo is None else logo
        )
        if site != self._site:
            self._site = site
            self.session.edit(partial(set_site, site=site))

    def _choose_logo(self) -> None:
        if path := ask_file(self, tr("Logo"), f"{tr('Images')} (*.png *.jpg *.jpeg *.bmp)"):
            self.session.load(lambda _: _as_logo(path), lambda logo: self._store(logo=logo))

    def _monthly(self) -> None:
        self.dialog = MonthlyDialog(self, self.session, self.job_bar)
        self.dialog.open()

    def _settlement(self) -> None:
        names = [self.point.currentText()] if self.point.currentIndex() > 0 else None
        self._write(tr("Settlement report"), partial(report_settlement, names=names))

    def _lift(self) -> None:
        lift = self.lift.currentText()
        self._write(f"{tr('Lift report')} {lift}", partial(report_compaction, lift=lift))

    def _model(self) -> None:
        self._write(tr("Compaction model report"), report_compaction)

    def _write(self, name: str, report: Callable[..., None]) -> None:
        if not (target := ask_pdf(self, name)):
            return
        language = self.language.currentData()

        def work(project: Project, progress: Progress) -> Path:
            report(project, target, language=language, progress=progress)
            return target

        self.job_bar.watch(self.session.run(work, self._saved, changes=False), self._cards)

    def _saved(self, target: Path) -> None:
        self._written = target
        self.open_button.show()
        self.session.say(tr("Saved {file}.", file=target))

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written))


def _card(title: str, meaning: str, *controls: QWidget) -> QGroupBox:
    card, layout = (
        QGroupBox(),
        row(column(label(title, 1.15, bold=True), label(meaning)), *controls),
    )
    layout.setStretch(0, 1)
    card.setLayout(layout)
    return card


def _refill(box: QComboBox, names: list[str]) -> None:
    chosen = box.currentText()
    box.clear()
    box.addItems(names)
    box.setCurrentText(chosen)


def _as_logo(path: Path) -> bytes:
    if (image := QImage(path)).isNull():
        raise InputError(tr("{file} is not a picture that can be read.", file=path.name))
    if image.height() > _LOGO_HEIGHT:
        image = image.scaledToHeight(_LOGO_HEIGHT, Qt.TransformationMode.SmoothTransformation)
    return png_of(image)
