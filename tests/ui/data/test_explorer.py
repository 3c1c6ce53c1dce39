import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from dam_gui.project import Project
from dam_gui.project.register import Instrument
from dam_gui.project.views import View
from dam_gui.settlement.records.series import Series
from dam_gui.workflows import data_review, exploring
from tools.simulated_sites import add_series

DAYS = 18262 + 10.0 * np.arange(40)
CHAINAGES = {"ES3": 300, "沉降1": 100, "ES4": 300, "沉降2": 100}


@pytest.fixture
def site(tmp_path):
    project = Project.create(tmp_path / "site.damproj")
    add_series(project, "readings", dict.fromkeys(CHAINAGES, Series(DAYS, DAYS - DAYS[0])))
    add_series(project, "environment", {"level": Series(DAYS, 400 + DAYS % 9)})
    entries = [Instrument(name, "", at, 9 * n) for n, (name, at) in enumerate(CHAINAGES.items())]
    data_review.save_instruments(project, entries)
    return project


def test_a_view_is_made_by_keyboard_copied_saved_and_opened_again(user, site, tmp_path):
    page, keys = user.open(site, "data"), user.qtbot
    page.tabs.setCurrentWidget(tab := page.explorer)
    user.settle()
    assert tab.asked == View("time", ("沉降1",), ("level",))
    keys.keyClick(tab.points.view, Qt.Key.Key_Delete)
    tab.points.search.setText("０+３００")
    keys.keyClick(tab.points.view, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    tab.points.search.setText("沉降2")
    keys.keyClick(tab.points.search, Qt.Key.Key_Return)
    keys.keyClick(tab.points.view, Qt.Key.Key_Space)
    assert tab.asked.points == ("ES3", "ES4", "沉降2")

    tab.kind.choose("profile")
    keys.keyClicks(tab.dates, "June")
    keys.keyClick(tab.dates, Qt.Key.Key_Return)
    assert not tab.plot.canvas.plots and not tab.save_button.isEnabled()
    tab.dates.setText("2020-01-11，2020-02-10")
    keys.keyClick(tab.dates, Qt.Key.Key_Return)
    user.click(tab.plot.copy_button)
    assert QApplication.clipboard().image().width() >= 2 * tab.plot.canvas.width()
    QApplication.clipboard().clear()
    (plot,) = tab.plot.canvas.plots.values()
    assert plot.readout(18, 40) == "ES4  2020-02-10  18:  40"
    user.will_choose(tmp_path / "profile.svg")
    user.click(tab.plot.export_button)
    assert "2020-02-10" in (tmp_path / "profile.svg").read_text("utf-8")

    user.click(tab.save_button)
    user.dialog.name.setText("剖面")
    user.click(user.dialog.save_button)
    saved = View("profile", ("ES3", "ES4", "沉降2"), dates=(DAYS[1], DAYS[4]))
    assert exploring.saved_views(site) == {"剖面": saved} and tab.saved.key == "剖面"
    tab.show_view(against := View("against", ("ES4", "沉降1"), until=DAYS[9]))
    assert tab.asked == against
    tab.saved.activated.emit(1)
    assert tab.asked == saved


def test_a_command_reaches_only_the_points_that_the_search_shows(user, site):
    points = (page := user.open(site, "settlement")).points
    assert [point.name for point in page.view] == ["沉降1", "沉降2", "ES3", "ES4"]
    heading = QPoint(20, points.view.rowViewportPosition(2) + 3)
    user.qtbot.mouseClick(points.view.viewport(), Qt.MouseButton.LeftButton, pos=heading)
    assert (points.selected_rows(), page.current) == ([2, 3], "ES3")
    points.view.selectAll()
    points.search.setText("es4")
    assert points.selected_rows() == [3]
    page.reveal("沉降2")
    assert (points.search.text(), page.current) == ("", "沉降2")
    user.settle()
