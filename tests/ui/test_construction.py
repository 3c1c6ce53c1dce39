import ezdxf
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QTableWidgetItem

from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import TrainingChoice
from dam_gui.settlement.monitoring.limits import Grade, Limits
from dam_gui.support.clock import days_of
from dam_gui.workflows.checking import entered_limits
from dam_gui.workflows.example import create_example
from dam_gui.workflows.fitting import choose_training
from tests.settlement.conftest import BRIEF
from tests.ui.test_settlement import cells


@pytest.fixture
def example(tmp_path):
    return create_example(tmp_path / "example.damproj")


def test_a_faced_dam_from_the_wizard_to_its_slab_report(user, shared, tmp_path):
    user.will_choose(tmp_path / "faced.damproj")
    user.click(user.window.start_page.new_button)
    user.will_choose(shared.parent / "cases" / "faced-dam.xlsx")
    user.click(user.window.workspace.pages["data"].import_button)
    user.click(user.dialog.import_button)

    choose_training(user.session.project, TrainingChoice(BRIEF))
    training = user.go_to("settlement")
    training.points.view.selectRow(cells(training.points, 0).index("ES2-3"))
    training.limited.click()
    training.until.setDate(QDate(2025, 5, 31))
    user.click(training.train_button)

    page = user.go_to("construction")
    user.click(page.earlier)
    page.date.setDate(QDate(2025, 5, 31))
    user.settle()
    assert "are not met" in page.slab.verdict.text()
    expected = cells(page.slab.table, 7)[cells(page.slab.table, 0).index("ES2-3")]
    assert days_of(expected) == pytest.approx(days_of("2025-07-29"), abs=45)

    page.date.setDate(QDate(2026, 1, 31))
    user.settle()
    user.will_choose(tmp_path / "slab.pdf")
    user.click(page.report_button)
    text = " ".join(
        " ".join(p.extract_text() for p in PdfReader(tmp_path / "slab.pdf").pages).split()
    )
    assert all(words in text for words in ("casting the slab are met", "0+200", "Asaoka"))


def test_criteria_and_stages_change_the_verdict(user, example):
    page = user.open(example, "construction")
    assert (
        "are not met" in page.slab.verdict.text()
        and "expected to be met on" in page.slab.verdict.text()
    )
    user.click(page.criteria_button)
    user.dialog.boxes["rate"].setValue(40)
    user.dialog.left_out.item(2).setCheckState(Qt.CheckState.Checked)
    user.click(user.dialog.save_button)
    assert (
        "slab are met" in page.slab.verdict.text()
        and "engineer (ES1-3)" in page.slab.verdict.text()
    )
    user.click(page.stages_button)
    user.dialog.rows[-1][1].setDate(QDate(2024, 7, 1))
    user.click(user.dialog.save_button)
    assert "too little rest" in page.slab.verdict.text()


def test_an_outline_from_a_drawing_sets_the_fill_beneath_each_cell(user, example, tmp_path):
    drawing = ezdxf.new()
    drawing.modelspace().add_lwpolyline(
        [(-300, 2500), (-5, 2705.5), (5, 2705.5), (300, 2500)], close=True
    )
    drawing.saveas(tmp_path / "section.dxf")
    page = user.open(example, "construction")
    user.click(page.dam_button)
    user.will_choose(tmp_path / "section.dxf")
    user.click(user.dialog.outline_button)
    user.click(user.dialog.save_button)
    assert [cell.beneath - cell.elevation for cell in page.view.cells] == pytest.approx([-2500] * 8)


def test_the_slider_shows_the_section_on_an_earlier_day(user, example):
    page = user.open(example, "construction")
    page.tabs.setCurrentWidget(page.contours)
    page.contours.slider.setValue(int(days_of("2023-08-01")))
    user.qtbot.waitUntil(
        lambda: any(
            "2023-08-01" in p.heading.text for p in page.contours.plot.canvas.plots.values()
        )
    )


def test_limits_are_entered_for_a_level_and_a_stage(user, example):
    user.click(user.open(example, "overview").limits_button)
    user.dialog.table.setItem(0, 1, QTableWidgetItem("300"))
    user.dialog.level.choose("warning")
    user.dialog.stage.choose("rest")
    user.dialog.table.setItem(0, 1, QTableWidgetItem("8"))
    user.click(user.dialog.save_button)
    found = {grade: limits[""] for grade, limits in entered_limits(example).items()}
    assert found == {Grade(): Limits(rate=300), Grade("warning", stage="rest"): Limits(rate=8)}
