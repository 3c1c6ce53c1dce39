"""Takes the manual's pictures from the real window: `xvfb-run -a python -m tools.pictures`."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.window import choosing, open_window, perform
from dam_gui.project.views import View
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import BuildUp
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, TrainingChoice
from dam_gui.ui.session import wait_for_closing
from dam_gui.ui.window import Window
from dam_gui.workflows.example import create_example
from dam_gui.workflows.fitting import choose_training
from dam_gui.workflows.forecasting import list_points

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save(widget: QWidget, name: str) -> None:
    widget.grab().save(str(IMAGES / f"{name}.png"), quality=0)  # for PNG, the most compressed


def settlement(window: Window) -> None:
    do = partial(perform, window)
    do(partial(window.workspace.go_to, "settlement"))
    page = window.workspace.pages["settlement"]
    in_file = list_points(page.session.project)
    for name, point, tab in (("forecast", 4, 0), ("models", 4, 4), ("check", 2, 3)):
        do(partial(page.points.select, [p.name for p in page.view], in_file[point].name))
        do(partial(page.tab_bar.setCurrentIndex, tab))
        save(window, name)


def training(window: Window) -> None:
    perform(window, partial(window.workspace.go_to, "settlement"))
    page = window.workspace.pages["settlement"]
    choose_training(page.session.project, TrainingChoice(PRESETS["paper"]))
    page.train_button.click()
    while len(page.training.latest) < 4 or page.training.latest[BuildUp].done < 5:
        QApplication.processEvents()
        time.sleep(0.01)
    page.training.plot.show_figure(page.training.plot.figure)
    for _ in range(2):
        window.grab()
        QApplication.processEvents()
    save(window, "training")
    perform(window, page.job_bar.cancel)


def data(window: Window, folder: Path) -> None:
    do = partial(perform, window)
    do(partial(window.workspace.go_to, "data", "ES1-3"))
    save(window, "review")
    page = window.workspace.pages["data"]
    points = list_points(window.workspace.session.project)[:3]
    do(partial(page.tabs.setCurrentWidget, page.explorer))
    do(partial(page.explorer.show_view, View("time", tuple(p.name for p in points), ("fill",))))
    save(window, "explorer")
    days = pd.to_datetime(points[0].readings.days[-40:] + 400, unit="D").strftime("%Y年%m月%d日")
    table = pd.DataFrame({f"{p.name} (mm)": p.readings.values[-40:] for p in points}, days)
    rows = table.astype(object).rename_axis("观测日期")
    rows.iloc[6, 1] = "/"
    (folder / "crest.csv").write_text(f"沉降观测成果表 (synthetic)\n\n{rows.to_csv()}", "gbk")
    do(choosing(folder / "crest.csv", page.import_button.click))
    save(wizard := QApplication.activeModalWidget(), "wizard")
    do(wizard.reject)


def compaction(window: Window) -> None:
    perform(window, partial(window.workspace.go_to, "compaction"))
    for number, name in enumerate(("lift", "pits", "tuning")):
        perform(window, partial(window.workspace.pages["compaction"].tabs.setCurrentIndex, number))
        save(window, name)


def main() -> None:
    with TemporaryDirectory() as name:
        folder, window = Path(name), open_window()
        example = create_example(folder / "Example (synthetic).damproj")
        perform(window, partial(window.open_project, example.path))
        settlement(window)
        data(window, folder)
        compaction(window)
        for page in ("overview", "construction", "reports"):
            perform(window, partial(window.workspace.go_to, page))
            save(window, page)
        operating = create_example(folder / "Operating (synthetic).damproj", operating=True)
        perform(window, partial(window.open_project, operating.path))
        training(window)
        window.close()
        wait_for_closing()


if __name__ == "__main__":
    main()
