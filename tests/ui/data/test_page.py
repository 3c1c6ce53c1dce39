from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QDate, QPointF, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QLabel

from dam_gui.project import records, register
from dam_gui.project.register import Event, Instrument
from dam_gui.report.spreadsheet import export_table
from dam_gui.ui.data.events_tab import EventsTab
from dam_gui.ui.data.history_tab import HistoryTab
from dam_gui.ui.data.register_tab import RegisterTab
from dam_gui.ui.data.review_tab import ReviewTab
from dam_gui.ui.data.tables_tab import TablesTab
from dam_gui.workflows.importing import import_file, import_frame

TRUE = 0.05 * np.arange(120) + np.random.default_rng(0).normal(0, 0.1, 120)
FAULTY = TRUE + 8 * (np.arange(120) == 30) + 5 * (np.arange(120) >= 80)


def values(project, name="P1"):
    with project.read() as db:
        return list(records.load_point(db, name)["value"])


def show_tab(user, page, kind):
    page.tabs.setCurrentWidget(tab := page.findChild(kind))
    user.settle()
    return tab


@pytest.fixture
def page(user, project):
    dates = pd.date_range("2020-01-01", periods=120, freq="7D")
    import_frame(
        project, "readings", pd.DataFrame({"date": dates, "P1": FAULTY, "P2": TRUE}), "made"
    )
    return user.open(project, "data")


def test_a_paste_is_asked_about_previewed_and_only_then_written(clerk, project):
    for text, expected in (
        ("03/04/2021\t1,5", [1.5]),
        ("03/04/2021\t2,5\n04/04/2021\t3", [2.5, 3]),
    ):
        QApplication.clipboard().setText(f"date\tP1\n{text}")
        before = values(project)
        clerk.click(clerk.page.paste_button)
        if before:
            assert clerk.wizard.summary.text() == "1 new, 0 identical, 1 changed."
            changes = clerk.wizard.outcome.changes.table
            assert [c.text(0) for c in changes.columns] == ["2021-04-03", "P1", "1.5", "2.5"]
        else:
            clerk.answer("Day, month")
        assert values(project) == before
        clerk.finish()
        assert values(project) == expected
    clerk.click(clerk.page.undo_button)
    assert values(project) == [1.5]


def test_the_sheet_is_coloured_and_what_is_left_out_is_listed(clerk, tmp_path):
    (tmp_path / "a.csv").write_text("date,P1\n2021-03-14,1\n2021-03-21,oops\nTotal,1\n")
    clerk.open(tmp_path / "a.csv")
    assert clerk.wizard.grid.currentIndex().data() == "oops"
    clerk.answer("Leave such cells out")
    model = clerk.wizard.grid.model()
    tints = [model.index(row, 1).data(Qt.ItemDataRole.BackgroundRole).name() for row in range(4)]
    assert len(set(tints[:3])) == 3 and tints[2] == tints[3]
    reasons = clerk.wizard.outcome.left_out.table.columns[1].values
    assert reasons == ["summary row (“Total”)", "text among numbers (“oops”)"]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 no workbook", b"date,P1\n", b"\n\nwords\n"])
def test_a_useless_file_is_explained_in_the_wizard(clerk, tmp_path, content):
    (tmp_path / "a.xlsx").write_bytes(content)
    clerk.open(tmp_path / "a.xlsx")
    assert "a.xlsx" in clerk.wizard.question.banner.text()
    assert not clerk.wizard.import_button.isEnabled()


def test_findings_are_accepted_rejected_and_undone(user, page, project):
    tab = show_tab(user, page, ReviewTab)
    user.click(tab.accept_button)
    assert values(project) == list(np.delete(FAULTY, 30))
    user.click(tab.reject_button)
    assert [proposal.accepted for proposal in tab.record.proposals] == [True, False]
    history = show_tab(user, page, HistoryTab)
    history.table.view.selectRow(1)
    user.click(history.undo_button)
    assert values(project) == list(FAULTY)
    user.click(history.restore_button)
    assert len(values(project)) == 119


def test_a_reading_picked_on_the_plot_is_left_out_or_offset(user, page, project, monkeypatch):
    page.reveal("P2")
    user.settle()
    tab = show_tab(user, page, ReviewTab)

    def pick(index):
        (plot,) = tab.plot.canvas.plots.values()
        at = QPointF(tab.record.stamps[index] / 1e6, tab.record.values[index])
        place = tab.plot.canvas.mapFromScene(plot.vb.mapViewToScene(at))
        user.qtbot.mouseClick(tab.plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)

    pick(100)
    user.click(tab.exclude_button)
    assert values(project, "P2") == list(np.delete(TRUE, 100))
    monkeypatch.setattr(QInputDialog, "getDouble", lambda *_, **__: (2.0, True))
    pick(10)
    user.click(tab.offset_button)
    assert values(project, "P2")[9:11] == pytest.approx([TRUE[9], TRUE[10] - 2])


def test_the_review_plot_keeps_its_zoom_until_another_record_is_chosen(user, page):
    page.reveal("P2")
    user.settle()
    (plot,) = page.review.plot.canvas.plots.values()
    plot.vb.scaleBy((0.5, 0.5))
    zoomed = plot.vb.viewRange()
    user.click(page.review.raw)
    np.testing.assert_allclose(plot.vb.viewRange(), zoomed)
    page.reveal("P1")
    user.settle()
    assert not page.review.plot.zoomed


def test_the_register_and_events_are_edited(user, page, project):
    tab = show_tab(user, page, RegisterTab)
    tab.table.view.selectAll()
    tab.fields["fill_height"].setText("high")
    user.click(tab.save_button)
    assert "not a number" in tab.banner.text()
    tab.fields["fill_height"].setText("85,5")
    tab.fields["chainage"].setText("1+020")
    user.click(tab.save_button)
    events = show_tab(user, page, EventsTab)
    events.date.setDate(QDate(2021, 7, 14))
    events.point.setCurrentText("P1")
    user.click(events.add_button)
    with project.read() as db:
        expected = [Instrument(name, chainage=1020, fill_height=85.5) for name in ("P1", "P2")]
        assert records.instruments(db) == expected
        assert register.events(db) == [Event(datetime(2021, 7, 14), "replacement", "P1")]
    events.table.view.selectRow(0)
    user.click(events.remove_button)
    assert len(events.table.table) == 0


def test_odd_names_stay_text_on_screen_and_in_exports(clerk, project, tmp_path):
    names = ["=1+1", "#set page()", "<b>"]
    (tmp_path / "a.csv").write_text(f"date,{','.join(names)}\n2021-03-14,1,2,3\n")
    clerk.open(tmp_path / "a.csv")
    clerk.finish()
    clerk.page.reveal("<b>")
    clerk.user.settle()
    (plot,) = show_tab(clerk.user, clerk.page, ReviewTab).plot.canvas.plots.values()
    assert plot.heading.text == "<b>"
    show_tab(clerk.user, clerk.page, RegisterTab).table.view.selectRow(2)
    shown = [label for label in clerk.page.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in shown} == {Qt.TextFormat.PlainText}
    tab = show_tab(clerk.user, clerk.page, TablesTab)
    clerk.user.settle()
    for ending in ("csv", "xlsx"):
        export_table(tab.table.table, tmp_path / f"out.{ending}")
        assert import_file(project, "readings", tmp_path / f"out.{ending}").identical == 3
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]


def test_every_tab_stands_an_emptied_project(user, page):
    user.click(page.undo_button)
    for kind in (TablesTab, RegisterTab, EventsTab):
        tab = show_tab(user, page, kind)
        user.settle()
        assert len(tab.table.table) == 0
    assert show_tab(user, page, ReviewTab).record is None


def test_readings_and_pits_are_typed_and_put_right(user, page, project):
    def save():
        user.dialog.reason.setText("field book")
        user.click(user.dialog.save_button)

    page.type_button.menu().actions()[0].trigger()
    user.settle()
    user.dialog.date.setDate(QDate(2022, 4, 20))
    user.dialog.grid.item(3, 3).setText("60")
    assert "surprising" in user.dialog.grid.item(3, 4).text()
    save()
    assert "P2 60" in user.dialog.banner.text()
    save()
    page.reveal("P2")
    user.settle()
    page.review.values.view.selectRow(120)
    user.click(page.review.correct_button)
    user.dialog.numbers["value"].setText("6")
    save()
    assert values(project, "P2")[-1] == 6

    page.type_button.menu().actions()[1].trigger()
    for name, text in {
        "pit": "K1",
        "dry_density": "2.1",
        "chainage": "0+110",
        "offset": "5",
    }.items():
        user.dialog.texts[name].setText(text)
    save()
    tables = show_tab(user, page, TablesTab)
    tables.kind.choose("pits")
    tables.kind.activated.emit(0)
    user.click(tables.correct_button)
    user.dialog.texts["dry_density"].setText("2.2")
    save()
    show_tab(user, page, RegisterTab).moves["rename"].trigger()
    user.dialog.name.setText("A")
    save()
    with project.read() as db:
        assert records.load(db, "pits").to_numpy().tolist() == [["K1", 110, 5, 2.2]]
        assert records.points(db) == ["A", "P2"]
