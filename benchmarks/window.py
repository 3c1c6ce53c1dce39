"""Every action of the real window on one site: how long it takes, and how long it stalls."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import numpy as np
import shiboken6
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QTabBar, QWidget

from dam_gui.ui import turns
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import wait_for_closing
from dam_gui.ui.style import prepare
from dam_gui.ui.window import Window
from dam_gui.ui.workspace import PAGES


@dataclass(frozen=True)
class Felt:
    seconds: float
    stall: float
    """The longest time for which the event loop did not turn."""


@cache
def application() -> QApplication:
    made = QApplication([])
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, mkdtemp())
    prepare(made)
    return made


def open_window() -> Window:
    application()
    window = Window()
    window.resize(1366, 700)
    window.show()
    perform(window, lambda: None)
    return window


def perform(window: Window, action: Callable[[], object], rest: float = 0.25) -> Felt:
    """Runs the action from the event loop, until no job has been running for `rest` seconds."""
    loop, ticks, busy = QEventLoop(), [time.perf_counter()], [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        working = window.workers.jobs or (window.workspace and window.workspace.session.jobs)
        if working or turns.waiting or ticks[-1] - ticks[-2] > 0.01:
            busy.append(ticks[-1])
        elif ticks[-1] - busy[-1] > rest:
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, action)
    loop.exec()
    timer.stop()
    return Felt(busy[-1] - ticks[0], float(np.diff(ticks).max()))


def tabs_of(page: QWidget, name: str, seen: set[QTabBar]) -> Iterator[tuple[str, Callable]]:
    """Choosing each tab that can be seen, and those that appear within it."""
    for bar in page.findChildren(QTabBar):
        if bar.isVisible() and bar not in seen:
            seen.add(bar)
            for number in range(bar.count()):
                title = f"{name} > {bar.tabText(number)}"
                if number:
                    yield title, partial(bar.setCurrentIndex, number)
                yield from tabs_of(page, title, seen)


def choosing(path: Path, act: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        answer = {
            name: lambda *_: (str(path), "") for name in ("getOpenFileName", "getSaveFileName")
        }
        with patch.multiple(QFileDialog, **answer):
            act()

    return run


def actions(window: Window, folder: Path) -> Iterator[tuple[str, Callable]]:
    yield "open", partial(window.open_project, folder / "site.damproj")
    go_to, pages = window.workspace.go_to, window.workspace.pages
    for key in PAGES:
        yield key, partial(go_to, key)
        yield from tabs_of(pages[key], key, set())
    pages["reports"].tabs.setCurrentIndex(0)
    # Imported late, so that opening meets the numeric libraries as it does for a user.
    from dam_gui.ui.reports.writing_tab import KINDS

    for row, kind in enumerate(KINDS):
        writing = pages["reports"].writing
        yield f"choose the {kind} report", partial(writing.kinds.setCurrentRow, row)
        yield f"{kind} report", choosing(folder / "r.pdf", writing.write_button.click)
    yield "back to settlement", partial(go_to, "settlement")
    yield "another point", partial(pages["settlement"].points.view.selectRow, 2)
    yield "train a point", pages["settlement"].train_button.click
    yield "back to the model", partial(go_to, "compaction")
    yield "calibrate", pages["compaction"].model.calibrate_button.click
    yield "a lift", partial(go_to, "compaction", "last")
    yield "assess", pages["compaction"].lifts.assess_button.click
    yield "back to data", partial(go_to, "data")
    for name in ("readings", "roller"):
        yield f"wizard, {name}", choosing(folder / f"{name}.csv", pages["data"].import_button.click)
        yield f"import {name}", QApplication.activeModalWidget().import_button.click
    yield "close", window.close_project


def time_window(folder: Path) -> dict[str, Felt]:
    window = open_window()
    felt = {name: perform(window, action) for name, action in actions(window, folder)}
    window.close()
    wait_for_closing()
    return felt


def opening_seconds(path: Path) -> float:
    """From asking for a project until its Overview is filled, just after the start."""
    window = open_window()
    seconds = perform(window, partial(window.open_project, path)).seconds
    window.close()
    wait_for_closing()
    return seconds


def frames_a_second() -> float:
    """Panning a million samples, all of them in view at first."""
    application()
    days = np.datetime64("2000-01-01") + np.arange(1_000_000) * np.timedelta64(10, "m")
    values, view = np.random.default_rng(0).normal(size=len(days)).cumsum(), PlotView()
    view.resize(1200, 600)
    view.show()
    view.show_figure(lambda canvas: canvas.plot(dates=True).dots(days, values, canvas.theme.ink))
    while turns.waiting:
        QApplication.processEvents()
    (plot,) = view.canvas.plots.values()
    start, frames = time.perf_counter(), 60
    for _ in range(frames):
        plot.vb.translateBy(x=86400 * 5)
        view.canvas.viewport().repaint()
    seconds = time.perf_counter() - start
    shiboken6.delete(view)
    return frames / seconds
