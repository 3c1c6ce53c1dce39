from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QDate, QSettings, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTableWidgetItem

from dam_gui.project import Project
from dam_gui.settlement.models.hho_vmd_lstm_svr.progress_events import (
    BestModes,
    BuildUp,
    Convergence,
    Losses,
)
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS, Settings, TrainingChoice
from dam_gui.support.clock import days_of
from dam_gui.ui.signer import signer
from dam_gui.ui.workspace import PAGES
from dam_gui.workflows.example import add_settlement_example
from dam_gui.workflows.fitting import choose_training, fit_points, training_choice
from dam_gui.workflows.forecasting import list_points
from dam_gui.workflows.importing import import_frame
from tools.simulated_sites import track_frame


def show_tab(user, page, title):
    titles = [page.tab_bar.tabText(i) for i in range(page.tab_bar.count())]
    page.tab_bar.setCurrentIndex(titles.index(title))
    user.settle()
    return page.tab


def cells(view, column):
    return [view.table.columns[column].text(row) for row in range(len(view.table))]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("example") / "example.damproj")
    add_settlement_example(project)
    brief = Settings(tune=False, modes=2, epochs=6)
    fit_points(project, ["CS-4", "CS-5"], pd.Timestamp("2022-12-31"), brief)
    return project


@pytest.fixture
def example(trained, tmp_path):
    trained.save_copy(tmp_path / "copy.damproj")
    return Project.open(tmp_path / "copy.damproj")


def test_icold_through_the_wizard_training_and_the_pdf(user, shared, tmp_path):
    user.will_choose(tmp_path / "icold.damproj")
    user.click(user.window.start_page.new_button)
    data = user.window.workspace.pages["data"]
    for name in ("readings", "environment"):
        user.will_choose(shared / "settlement" / "icold" / f"{name}.csv")
        user.click(data.import_button)
        user.click(user.dialog.import_button)

    page, seen = user.go_to("settlement"), set()
    page.limited.click()
    page.until.setDate(QDate(2010, 5, 29))
    user.click(page.train_button)
    assert page.tab.isVisible() and page.shown.point.name == page.current
    modes, _ = show_tab(user, page, "Modes").plot.canvas.plots.values()
    assert "Modes of the record" in modes.heading.text
    choose_training(user.session.project, TrainingChoice(Settings(hawks=3, iterations=1)))
    user.click(page.train_button, wait=False)
    page.job_bar.job.stepped.connect(lambda _: seen.update(page.training.latest))
    user.settle(300)
    assert seen == {Convergence, BestModes, Losses, BuildUp}
    assert [state[2:] for state in cells(page.points, 1)][1:] == ["Not trained"] * 2
    for number in range(page.tab_bar.count()):
        assert show_tab(user, page, page.tab_bar.tabText(number)).plot.canvas.plots
    compared = cells(show_tab(user, page, "Models").table, 2)
    forecast, project = page.shown.ahead.predicted, user.session.project

    reports = user.go_to("reports")
    user.will_choose(tmp_path / "report.pdf")
    user.click(user.choose_report(reports, "settlement").write_button)
    text = "".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "report.pdf").pages)
    assert all(words in text for words in ("CB2_236_196", "Naive (last reading)", *compared))

    user.window.close_project()
    page = user.open(project, "settlement")
    assert np.array_equal(page.shown.ahead.predicted, forecast)
    assert cells(show_tab(user, page, "Models").table, 2) == compared


@pytest.mark.parametrize("read_only", [False, True])
def test_a_baseline_is_trained_when_it_is_chosen(user, example, read_only):
    page = user.open(example, "settlement")
    if read_only:
        user.session.project = replace(user.session.project, read_only=True)
    page.points.view.selectRow(cells(page.points, 0).index("CS-4"))
    user.settle()
    recommended = page.shown.ahead.predicted
    page.model.choose("svr")
    user.settle(120)
    assert (page.shown.model, page.model.key) == ("svr", "svr")
    tab = show_tab(user, page, "Models")
    assert "HHO-LSTM" not in cells(tab.table, 0) and "ensemble of regressions" in tab.reasons.text()
    user.click(tab.ask_button)
    assert {"HHO-LSTM", "HHO-SVR"} < set(cells(tab.table, 0)) and tab.ask_button.isHidden()
    page.model.choose("default")
    user.settle()
    assert np.array_equal(page.shown.ahead.predicted, recommended)
    (point,) = (point for point in list_points(example) if point.name == "CS-4")
    assert ("svr" in point.origin.algorithms) != read_only


@pytest.mark.parametrize("key", PAGES)
def test_every_page_opens_on_an_empty_project(user, project, key):
    assert user.open(project, key).isVisible()
    assert user.window.banner.isHidden()


def test_cancelling_stores_nothing_and_frees_the_controls(user, example):
    page = user.open(example, "settlement")
    user.click(page.advanced_button)
    user.dialog.preset.choose("paper")
    user.dialog.preset.activated.emit(2)
    user.click(user.dialog.save_button)
    assert training_choice(example).settings == PRESETS["paper"]
    user.click(page.train_button, wait=False)
    user.qtbot.waitUntil(lambda: bool(page.training.latest), timeout=120_000)
    user.click(page.job_bar.cancel_button)
    assert list_points(example)[0].origin is None
    assert page.train_button.isEnabled()


def test_advanced_settings_are_there_after_reopening(user, example):
    user.click(user.open(example, "settlement").advanced_button)
    boxes = user.dialog.boxes
    assert user.dialog.preset.key == "standard"
    for name, value in (("seed", 7), ("modes", 99), ("rate", 0.0125)):
        boxes[name].setValue(value)
    boxes["tune"].click()
    user.click(user.dialog.save_button)
    user.window.close_project()
    user.click(user.open(example, "settlement").advanced_button)
    chosen = replace(PRESETS["standard"], tune=False, modes=12, rate=0.0125)
    assert user.dialog.read_settings(Settings()) == chosen and user.dialog.preset.key is None
    assert user.dialog.boxes["seed"].value() == 7
    assert training_choice(example) == TrainingChoice(chosen, 7)


def test_alarms_and_lifts_remember_one_signer(user, example):
    import_frame(example, "roller", track_frame([2]).assign(lift="A"), "log")
    QSettings().setValue("person", "Earlier")
    user.click(user.open(example, "overview").acknowledge_button)
    assert user.dialog.person.text() == "Earlier"
    assert user.dialog.focusWidget() is user.dialog.person
    user.dialog.person.setText(" Wang ")
    user.qtbot.keyClick(user.dialog.person, Qt.Key.Key_Return)
    user.settle()
    detail = user.go_to("compaction").lifts.detail
    detail.tabs.setCurrentIndex(detail.tabs.count() - 1)
    user.click(detail.sign_buttons["re-rolled"])
    assert user.dialog.person.text() == "Wang"
    for name, remembered in (("", "Wang"), ("Li", "Li")):
        user.dialog.person.setText(name)
        user.click(user.dialog.save_button)
        assert signer() == remembered


def test_a_constant_point_is_refused_in_words(user, project):
    frame = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=30), "<b>P": 2.0})
    import_frame(project, "readings", frame, "test")
    user.click(user.open(project, "settlement").train_all_button)
    assert "<b>P is constant" in user.window.banner.text()


def test_scenarios_stand_side_by_side_and_are_kept(user, example, tmp_path):
    page = user.open(example, "settlement")
    page.points.view.selectRow(cells(page.points, 0).index("CS-4"))
    user.settle()
    tab = show_tab(user, page, "Scenarios")
    (tmp_path / "plan.csv").write_text("日期;库水位\n2024/6/1;458\n2024/9/1;480\n", "utf-8")

    def drawdown(dialog):
        dialog.curves["level"].kind.choose("move")
        dialog.curves["level"].target.setValue(456)

    def drawn(dialog):
        dialog.name.setText("drawn")
        dialog.curves["level"].plot.clicked.emit(None, float(days_of("2024-07-01")) * 86400, 470.0)

    def imported(dialog):
        user.will_choose(tmp_path / "plan.csv")
        user.click(dialog.file_button)

    for make in (drawdown, drawn, imported):
        user.click(tab.add_button)
        make(user.dialog)
        user.click(user.dialog.save_button)
    assert [case.loads["level"].values[-1] for case in tab.compared[1:]] == [456, 470, 480]
    low, high, flood = (case.forecast for case in tab.compared[1:])
    water = 9 * (64 / 75) ** 1.5 * (1 - (56 / 70) ** 2) / 0.5
    assert high.predicted[-1] - low.predicted[-1] == pytest.approx(water, rel=0.15)
    assert (high.outside.any(), flood.outside.any()) == (False, True)
    tab.table.view.selectRow(2)
    user.click(tab.remove_button)
    assert cells(tab.table, 0) == ["Typical year", "To 456 m at 0.3 m a day", "Custom curve"]


def test_a_forecast_that_the_readings_have_left_says_so_and_exports(user, example, tmp_path):
    page = user.open(example, "settlement")
    page.points.view.selectRow(cells(page.points, 0).index("CS-5"))
    user.settle()
    assert "outside the model's band" in page.notes.text()
    page.tab.limit.setValue(5000)
    user.click(page.tab.limit_button)
    assert "not reached within 30 years" in page.tab.answer.text()
    for name in ("plot.png", "plot.svg"):
        user.will_choose(tmp_path / name)
        user.click(page.tab.plot.export_button)
    assert QImage(tmp_path / "plot.png").width() > 1000
    assert "CS-5: Recommended forecast" in (tmp_path / "plot.svg").read_text("utf-8")
    user.will_choose(tmp_path / "table.xlsx")
    user.click(show_tab(user, page, "Models").table.export_button)
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx").active
    assert sheet["C2"].value == pytest.approx(page.shown.point.fit.held_out["default"].rmse)


def test_the_overview_puts_an_alarm_first_until_it_is_acknowledged(user, example):
    page = user.open(example, "overview")
    assert (cells(page.attention, 0)[0], cells(page.attention, 1)[0]) == ("CS-5", "■ Alarm")
    assert "A sudden change" in page.why.text()
    user.click(page.acknowledge_button)
    user.dialog.person.clear()
    user.click(user.dialog.save_button)
    assert "needs the name" in user.dialog.banner.text()
    user.dialog.person.setText("inspector")
    user.dialog.comment.setText("marker knocked")
    user.click(user.dialog.save_button)
    assert "Acknowledged by inspector" in cells(page.alarms, 6)[0]
    page.attention.opened.emit(0)
    user.settle()
    settlement = user.window.workspace.pages["settlement"]
    assert (settlement.current, cells(settlement.tab.table, 5)[0]) == ("CS-5", "■ Alarm")


def test_a_limit_and_the_monthly_review(user, example, tmp_path):
    page = user.open(example, "overview")
    user.click(page.limits_button)
    for text, cause in (("3oo", "needs a number"), ("-3", "above zero")):
        user.dialog.table.setItem(0, 0, QTableWidgetItem(text))
        user.click(user.dialog.save_button)
        assert cause in user.dialog.banner.text()
    user.dialog.table.setItem(0, 0, QTableWidgetItem(""))
    user.dialog.table.setItem(1, 0, QTableWidgetItem("100"))
    user.click(user.dialog.save_button)
    (tmp_path / "january.csv").write_text("date,CS-1\n2024-01-08,101\n", "utf-8")
    user.click(page.monthly_button)
    user.dialog.files["readings"].setText(str(tmp_path / "january.csv"))
    user.will_choose(tmp_path / "january.pdf")
    user.click(user.dialog.save_button)
    cover = " ".join(PdfReader(tmp_path / "january.pdf").pages[0].extract_text().split())
    assert "CS-1: The reading, 101, is past the limit of 100." in cover
    assert "Points in alarm: 2" in page.summary.text()


def test_the_sites_name_and_logo_head_the_report(user, example, tmp_path):
    page = user.open(example, "reports")
    logo = QImage(60, 30, QImage.Format.Format_RGB32)
    logo.fill(0x336699)
    logo.save(str(tmp_path / "logo.jpg"))
    page.letterhead.site_name.setText("某水库 #1")
    page.letterhead.site_name.editingFinished.emit()
    user.will_choose(tmp_path / "logo.jpg")
    user.click(page.letterhead.logo_button)
    writing = user.choose_report(page, "settlement", "CS-4")
    user.will_choose(tmp_path / "report.pdf")
    user.click(writing.write_button)
    cover = PdfReader(tmp_path / "report.pdf").pages[0]
    assert ("某水库" in cover.extract_text(), len(cover.images)) == (True, 1)


def test_a_month_is_written_on_issued_and_reprinted(user, example, tmp_path):
    page = user.open(example, "reports")
    writing = user.choose_report(page, "monthly", "2023-06")
    writing.paperwork.conclusions.setPlainText("All is well")
    user.choose_report(page, "monthly", "2023-07")
    assert writing.paperwork.conclusions.toPlainText() == ""
    user.choose_report(page, "monthly", "2023-06")
    user.click(writing.issue_button)
    user.click(user.dialog.save_button)
    assert "needs its number" in user.dialog.banner.text()
    user.dialog.number.setText("JC-6")
    user.will_choose(tmp_path / "june.docx")
    user.click(user.dialog.save_button)
    page.tabs.setCurrentWidget(page.register)
    user.settle()
    assert [cells(page.register.table, k) for k in (0, 6)] == [["JC-6"], ["● As it was"]]
    user.will_choose(tmp_path / "june.pdf")
    user.click(page.register.reprint_button)
    cover = PdfReader(tmp_path / "june.pdf").pages[0].extract_text()
    assert all(words in cover for words in ("2023-06", "JC-6", "All is well"))
