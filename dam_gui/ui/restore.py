"""Choosing a backup to restore."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from dam_gui.project.backups import Backup
from dam_gui.project.file import SUFFIX
from dam_gui.support.language import tr
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.widgets import Banner, ask_target, button, enable, label
from dam_gui.workflows.restoring import Described


def project_filter() -> str:
    return f"{tr('Dam Workbench projects')} (*{SUFFIX})"


class RestoreDialog(QDialog):
    """`trouble` says why the project would not open."""

    def __init__(
        self,
        parent: QWidget,
        project: Path,
        found: list[Described],
        trouble: str,
        restore: Callable[[Backup, Path], object],
    ) -> None:
        super().__init__(parent)
        self._project, self._found, self._restore = project, found, restore
        self.setWindowTitle(tr("Restore a backup"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner = Banner()
        self.banner.say(trouble)
        self.list = _listing(found)
        self.restore_button = button(tr("Restore"), lambda: self._choose(project), primary=True)
        self.elsewhere_button = button(tr("Restore under another name…"), self._elsewhere)
        enable(self.list.currentItem() is not None, self.restore_button, self.elsewhere_button)
        advice = tr(
            "“{project}” goes back to the backup that you choose. The present file is kept "
            "beside it under another name, so nothing is lost.",
            project=project.stem,
        )
        place = label(tr("The backups are in {folder}", folder=found[0].backup.path.parent), 0.9)
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        cancel = button(tr("Cancel"), self.reject)
        actions = row(self.elsewhere_button, STRETCH, self.restore_button, cancel)
        self.setLayout(column(self.banner, label(advice), self.list, place, actions))
        self.resize(720, 420)

    def _elsewhere(self) -> None:
        name = tr("{project} restored", project=self._project.stem) + SUFFIX
        if target := ask_target(self, self.windowTitle(), name, project_filter()):
            self._choose(target)

    def _choose(self, target: Path) -> None:
        backup = self._found[self.list.currentIndex().row()].backup
        self.hide()
        self._restore(backup, target)
        self.accept()


def _listing(found: list[Described]) -> QTreeWidget:
    listing = QTreeWidget()
    listing.setRootIsDecorated(False)
    listing.setHeaderLabels([tr("When"), tr("File size"), tr("Latest change to the data")])
    for each in found:
        size = f"{each.backup.size / 1e6:.1f} MB"
        item = QTreeWidgetItem(
            listing, [f"{each.backup.time:%Y-%m-%d %H:%M:%S}", size, each.latest_change]
        )
        item.setDisabled(not each.usable)
        if each.usable and listing.currentItem() is None:
            listing.setCurrentItem(item)
    listing.setColumnWidth(0, listing.sizeHintForColumn(0) + 24)
    return listing
