import pytest
from PySide6.QtCore import QPoint, Qt


class Clerk:
    """Imports through the real wizard, and counts the clicks that it takes."""

    def __init__(self, user, project):
        self.user, self.page, self.clicks = user, user.open(project, "data"), 0

    @property
    def wizard(self):
        return self.user.dialog

    def click(self, button):
        self.clicks += 1
        self.user.click(button)

    def open(self, path):
        self.user.will_choose(path)
        self.clicks += 2
        self.click(self.page.import_button)

    def pick(self, box, data):
        self.clicks += 2
        if box.currentData() != data:
            box.setCurrentIndex(box.findData(data))
            box.activated.emit(box.currentIndex())
            self.user.settle()

    def answer(self, text):
        self.click(next(b for b in self.wizard.question.answers if b.text().startswith(text)))

    def correct(self, column, *entries):
        """Clicks a column's heading, then down its menu."""
        grid = self.wizard.grid
        grid.scrollTo(grid.model().index(0, column))
        heading = grid.horizontalHeader()
        place = QPoint(heading.sectionViewportPosition(column) + 15, 8)
        self.user.qtbot.mouseClick(heading.viewport(), Qt.MouseButton.LeftButton, pos=place)
        menu = grid.menu
        for text in entries:
            action = next(action for action in menu.actions() if action.text() == text)
            menu = action.menu()
        grid.menu.close()
        action.trigger()
        self.clicks += 1 + len(entries)
        self.user.settle()

    def finish(self):
        self.click(self.wizard.import_button)


@pytest.fixture
def clerk(user, project):
    return Clerk(user, project)
