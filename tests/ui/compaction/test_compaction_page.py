"""The compaction job, with real widgets."""

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QInputDialog

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.density.settings import Settings
from dam_gui.presentation.plots.lift_map import LAYERS
from dam_gui.workflows.compaction_model import choose, modelled_zones
from dam_gui.workflows.importing import import_frame
from tools.simulated_sites import pit_frame, site, track_frame


@pytest.fixture
def simulated(tmp_path):
    project = site(tmp_path / "simulated.damproj", pit_frame(60), A=track_frame([14, 0, 14]))
    choose(project, "", Settings(most_trees=100))
    return project


def import_file(user, page, kind, path):
    user.will_choose(path)
    page.import_button.menu().actions()[
        ["pits", "sieves", "roller", "weather"].index(kind)
    ].trigger()
    user.settle()
    user.click(user.dialog.import_button)


def fill_in(user, form, **texts):
    for key, text in texts.items():
        (form.numbers.get(key) or getattr(form, key)).setText(text)
    user.click(form.save_button)


def visit_all(user, tabs):
    for place in range(tabs.count()):
        tabs.setCurrentIndex(place)
        user.qtbot.wait(5)


def cells(table, column):
    return [table.table.columns[column].text(row) for row in range(len(table.table))]


def test_from_real_files_to_both_reports(user, project, shared, tmp_path):
    page = user.open(project, "compaction")
    lifts, model = page.lifts, page.model
    assert lifts.empty.isVisible()
    import_file(user, page, "pits", shared / "pits" / "leipzig.csv")
    import_file(user, page, "sieves", shared / "pits" / "bgs-sieves.csv")
    for name in ("track-a.csv", "track-b.csv", "veta-cells.csv"):
        import_file(user, page, "roller", shared / "roller" / name)
    page.tabs.setCurrentWidget(page.pits)
    user.settle()
    visit_all(user, page.pits.tabs)
    assert len(page.pits.table.table) == 201 and len(page.pits.gradings.table) == 137

    page.tabs.setCurrentWidget(model)
    user.settle()
    user.click(model.calibrate_button, wait=False)
    user.qtbot.waitUntil(lambda: model.search.iteration > 1, timeout=60_000)
    user.settle()
    visit_all(user, model.tabs)
    assert "201 pits" in model.banner.text() and float(cells(model.scores, 1)[0]) < 0.055
    user.will_choose(shared / "pits" / "leipzig.csv")
    user.click(model.predict_button)
    assert len(model.predictions.table) == 201
    user.will_choose(tmp_path / "model.pdf")
    user.click(model.pdf_button)
    assert "201 pits" in PdfReader(tmp_path / "model.pdf").pages[0].extract_text()

    page.tabs.setCurrentWidget(lifts)
    user.settle()
    user.click(lifts.assess_button)
    fill_in(user, user.dialog, target="1.6", min_vibrating="2")
    for place in (1, 2):
        lifts.list.view.selectRow(place)
        user.settle()
        user.click(lifts.assess_button)
    assert cells(lifts.list, 1) == ["■ Fail"] * 3
    assert lifts.view.assessment.cells.values["passes"].sum() == 7428
    for place in range(len(LAYERS)):
        lifts.detail.layer_box.setCurrentIndex(place)
    visit_all(user, lifts.detail.tabs)
    user.will_choose(tmp_path / "lift.pdf")
    lifts.pdf_action.trigger()
    user.settle()
    assert "Verdict: Fail" in PdfReader(tmp_path / "lift.pdf").pages[0].extract_text()


def test_a_shift_from_specification_to_release(user, simulated):
    lifts = user.open(simulated, "compaction").lifts
    user.click(lifts.specification_button)
    for text, cause in (("2,1x", "needs a number"), ("2150", "not 2150")):
        fill_in(user, user.dialog, target=text)
        assert cause in user.dialog.banner.text()
    fill_in(user, user.dialog, target="2.15", least_pits="1")
    user.click(lifts.assess_button)
    assert cells(lifts.detail.patches, 3) == ["Never rolled"]
    (plot,) = lifts.detail.map.canvas.plots.values()
    assert "Pass" in plot.readout(9, 1) and "14 passes" in plot.readout(9, 1)
    assert plot.vb.viewPixelSize()[0] == pytest.approx(plot.vb.viewPixelSize()[1], rel=0.01)

    lifts.draw_action.trigger()
    user.settle()
    canvas = user.dialog.map.canvas
    for corner in ((2, 0), (28, 0), (28, 2), (2, 2)):
        (plot,) = canvas.plots.values()
        place = canvas.mapFromScene(plot.vb.mapViewToScene(QPointF(*corner)))
        user.qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.click(user.dialog.save_button)
    assert "Verdict out of date" in lifts.banner.text()
    user.click(lifts.assess_button)
    assert lifts.view.assessment.cells.area == 52 and lifts.view.assessment.map_passes

    lifts.detail.tabs.setCurrentIndex(lifts.detail.tabs.count() - 1)
    user.click(lifts.detail.sign_buttons["released"])
    fill_in(user, user.dialog, person="Engineer")
    assert "Too few pits" in user.dialog.banner.text()
    user.dialog.reject()
    import_frame(
        simulated, "pits", pit_frame(1).assign(pit="own", lift="A", dry_density=2.22), "own"
    )
    user.click(lifts.assess_button)
    user.click(lifts.detail.sign_buttons["released"])
    fill_in(user, user.dialog, person="Engineer")
    assert (
        cells(lifts.list, 2)[0] == "Released" and cells(lifts.detail.register, 2)[0] == "Engineer"
    )


def test_the_engineer_overrides_inputs_and_leaves_pits_out(user, simulated):
    page = user.open(simulated, "compaction")
    page.tabs.setCurrentWidget(pits := page.pits)
    user.settle()
    pits.table.view.selectRow(3)
    user.click(pits.leave_button)
    pits.tabs.setCurrentIndex(2)
    user.click(pits.automatic)
    pits.inputs.item(0).setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    page.tabs.setCurrentWidget(model := page.model)
    user.settle()
    user.click(model.advanced_button)
    user.dialog.boxes["swarm"].setValue(9)
    user.click(user.dialog.save_button)
    user.click(model.calibrate_button, wait=False)
    user.click(page.job_bar.cancel_button)
    assert not modelled_zones(simulated)
    user.click(model.calibrate_button)
    calibration = model.view.model.calibration
    assert calibration.inputs == ("p5", "passes") and "P3" not in calibration.pits.names
    assert calibration.tuning.swarms.shape[1] == 9


def test_the_chosen_zone_holds_for_both_tabs_at_the_smallest_settings(user, tmp_path):
    pits = pit_frame(60).assign(zone=["core", "shell"] * 30)
    page = user.open(site(tmp_path / "zones.damproj", pits), "compaction")
    page.tabs.setCurrentWidget(page.pits)
    user.settle()
    page.pits.zone_box.choose("shell")
    page.pits.zone_box.activated.emit(1)
    page.tabs.setCurrentWidget(model := page.model)
    user.settle()
    user.click(model.advanced_button)
    for box in user.dialog.boxes.values():
        box.setValue(0)
    user.click(user.dialog.save_button)
    user.click(model.calibrate_button)
    user.qtbot.waitUntil(lambda: not model.search.playing)
    assert model.view.zone == "shell" and model.view.model.calibration.tuning.ntree == 50


def test_the_map_grows_with_a_followed_log(user, simulated, tmp_path, monkeypatch):
    choose(simulated, "", Specification(target=2.15))
    monkeypatch.setattr("dam_gui.ui.compaction.follower.PAUSE_MILLISECONDS", 20)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("live", True))
    lifts, path = user.open(simulated, "compaction").lifts, tmp_path / "live.csv"
    text = track_frame([14, 14], hours=5).to_csv(index=False)
    path.write_text(text[: len(text) // 3])
    user.will_choose(path)
    lifts.follow_action.trigger()

    def shows(area):
        return lambda: bool(lifts.view.assessment and lifts.view.assessment.cells.area == area)

    user.qtbot.waitUntil(shows(60), timeout=30_000)
    with path.open("a") as log:
        log.write(text[len(text) // 3 :])
    user.qtbot.waitUntil(shows(120), timeout=30_000)
    lifts.stop_action.trigger()
    assert lifts.follower.following is None and lifts.view.status.name == "live"


def test_pits_with_nothing_but_a_density(user, tmp_path):
    pits = pit_frame(3)[["dry_density"]].assign(moisture=np.nan)
    project = site(tmp_path / "bare.damproj", pits, A=track_frame([2]))
    page = user.open(project, "compaction")
    for tab in (page.pits, page.model):
        page.tabs.setCurrentWidget(tab)
        user.settle()
        visit_all(user, tab.tabs)
    said = []
    user.session.said.connect(lambda text, _: said.append(text))
    user.click(page.model.calibrate_button)
    assert "Too few pits" in said[0] and not page.model.pdf_button.isEnabled()


def test_fill_quality_follows_its_bounds(user, project, tmp_path):
    pits = {"pit": list("abcd"), "lift": list("AABB"), "dry_density": [2.1, 2.2, 2.2, 2.3]}
    dates = np.array(["2024-04-30", "2024-05-01", "2024-05-31", "2024-06-01"], "datetime64[s]")
    import_frame(project, "pits", pd.DataFrame(pits | {"date": dates, "z": [1, 1, 2, 2]}), "pits")
    page = user.open(project, "compaction")
    page.tabs.setCurrentWidget(tab := page.quality)
    user.settle()
    assert cells(tab.pits, 2) == ["c", "d"] and tab.until.text() == "2024-05-31"
    user.click(tab.dated)
    assert cells(tab.densities, 6) == ["2.200"]
    visit_all(user, tab.tabs)
    user.will_choose(tmp_path / "fill.pdf")
    for text, said in (("x", "needs a number"), ("0", "No lift or test pit"), ("1.5", "0 of 1")):
        tab.highest.setText(text)
        tab.highest.editingFinished.emit()
        user.settle()
        assert said in tab.banner.text() and tab.print_button.isEnabled() == (text == "1.5")
    user.click(tab.print_button)
    assert cells(tab.pits, 2) == ["a", "b"]
    text = "".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "fill.pdf").pages)
    assert "2.100" in text and "2.300" not in text
