"""A lift's sheet keeps to two pages, and cuts nothing that stands against the lift."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.spatial import KDTree

from dam_gui.compaction.roller.rollers import thinned
from dam_gui.presentation.lift_tables import passes_table
from dam_gui.project import Project, history
from dam_gui.project.reports import Paperwork
from dam_gui.project.site import Site
from dam_gui.report.layout import Frame
from dam_gui.report.lift_report import lift_document
from dam_gui.report.pdf import to_pdf
from dam_gui.support.geometry import Dam
from dam_gui.support.language import speaking
from dam_gui.support.messages import message
from dam_gui.support.progress import silent
from dam_gui.workflows.dam import set_dam
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import assessed_lift, record
from dam_gui.workflows.lifts import assess_lift
from dam_gui.workflows.specifying import specify
from dam_gui.workflows.undoing import undo
from tools.simulated_rolling import AXIS, boundary, driven, on_site
from tools.simulated_sites import START


def dig(project, lift, densities):
    k = np.arange(len(densities))
    names, place = [f"{lift}{n:02}x" for n in k], on_site(1 + 4 * (k % 8), k // 8 * 1.5)
    frame = pd.DataFrame({"pit": names, "dry_density": densities, **place})
    dug = START + pd.Timedelta(days=1 + 30 * (lift != "A"))
    import_frame(project, "pits", frame.assign(lift=lift, zone=lift, date=dug), "pits")
    specify(project, lift, {"target": 2.18})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Lift A has six rollers and an under-rolled lane; the others have no log."""
    project = Project.create(tmp_path_factory.mktemp("sheet") / "site.damproj")
    set_dam(project, Dam(AXIS))
    log = driven([6, 6, 2, 6], step=0.5)
    third = 3 * log.groupby("machine").cumcount() // log.groupby("machine")["x"].transform("size")
    import_frame(project, "roller", log.assign(machine=log["machine"] + third.astype(str)), "", "A")
    import_frame(project, "boundary", boundary(30, 4), "", "A")
    dig(project, "A", [2.1, 2.17, 2.2] * 3)
    dig(project, "B", [2.2, 2.21, 2.22])
    dig(project, "C", [2.1] * 70 + [2.2] * 90)
    specify(project, "A", {"min_vibrating": 6, "max_speed": 3})
    for lift in "ABC":
        assess_lift(project, lift)
    return project


def printed(project, lift, language="en", change=lambda result: result, **options):
    with speaking(language):
        view, result, summary = assessed_lift(project, lift)
        result = change(result)
        blockers = [] if view.status.released else [*map(str, result.acceptance.blockers)]
        sheet = lift_document(result, summary, view.status.entries, blockers, False, **options)
        # A paragraph of about 25 mm on page one stands for what the engineer adds.
        sheet = replace(sheet, cover=[*sheet.cover, "Inspected and found so. " * 24])
        pages = PdfReader(
            io.BytesIO(to_pdf(sheet, Frame.of(sheet, Site("Dam"), Paperwork()), silent))
        ).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def crowded(result):
    found, times = result.acceptance, 4
    names = tuple(f"{name}{k}" for k in range(times) for name in found.pits.names)
    pits = replace(found.pits.take(np.tile(np.arange(9), times)), names=names)
    failed = [message("lift.pit_failed", pit=name) for name in names[::3]]
    many = replace(found, pits=pits, limits=np.tile(found.limits, 4), states=found.states * times)
    return replace(
        result,
        acceptance=replace(many, blockers=tuple(failed)),
        patches=result.patches[:1] * 100,
        remarks=(message("lift.maybe_layers", area=9.0),) * 20,
    )


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_crowded_lift_takes_two_pages_and_names_every_failure(qapp, site, language):
    one, two = printed(site, "A", language, crowded)
    assert all(f"A{n:02}x{k}" in one for n in (0, 3, 6) for k in range(4))
    assert all(f"A{n:02}x{k}" in two for n in (0, 1, 3, 4, 6, 7) for k in range(4))
    words = {
        "en": (["Verdict: Fail", "Not checked", "Blocked", "Supervisor"], "99 more weak patches"),
        "zh": (["不合格", "未检查", "初检", "终检", "监理", "压实厚度"], "另有 99 处"),
    }[language]
    assert all(word in one for word in words[0]) and words[1] in two


def test_the_sheet_says_where_when_and_by_what(qapp, site):
    text = " ".join(printed(site, "A"))
    facts = "Elevation (m) 100.00", "Chainage (m) 0.0 to 30.0", "R12", "2024-06-02", "Roller tracks"
    assert [fact for fact in (*facts, "Minimum vibrating passes 6") if fact not in text] == []
    assert "register" not in text and "register" in printed(site, "A", details=True)[2]


def test_lifts_with_no_log(qapp, site):
    record(site, "B", "released", "Li")
    (page,) = printed(site, "B")
    assert "Released by Li" in page and "Volume (m³) Not known" in page
    _, two = printed(site, "C")
    assert all(f"C{n:02}x" in two for n in range(70))
    listed = sum(f"C{n:02}x" in two for n in range(70, 160))
    assert f"And {90 - listed} more pits, none under its limit" in two


def test_the_shares_by_passes_are_those_of_the_lanes(site):
    columns = passes_table(assessed_lift(site, "A")[1]).columns
    shares = {column.title: column.values[0] for column in columns[1:]}
    assert sum(shares.values()) == pytest.approx(100)
    assert shares["1–2"] == pytest.approx(100 * (2 * 1.9 - 2.13) / 7.5, abs=3)


def test_a_thinned_track_keeps_to_the_log(site):
    fill = Fill(site)
    (track, *_) = fill.rolling("A", fill.setup("A")).recorded
    x = track.log.x
    track = replace(track, log=replace(track.log, y=track.log.y + np.sin(x / 3)))
    path = thinned(track)
    line = np.linspace(path[:-1], path[1:], 400).reshape(-1, 2)
    rows = np.concatenate([track.vertices[a : b + 1] for a, b in track.runs])
    away = KDTree(line[np.isfinite(line[:, 0])]).query(np.c_[x[rows], track.log.y[rows]])[0]
    assert away.max() < 0.17 and len(path) < len(rows) / 2


def test_a_released_lift_reprints_as_signed_without_its_log(qapp, project):
    import_frame(project, "roller", driven([4, 4], step=0.5), "log", "A")
    with project.read() as db:
        logged = max(action.id for action in history.actions(db))
    dig(project, "A", [2.2, 2.21, 2.22])
    assess_lift(project, "A")
    record(project, "A", "released", "Li", "Proof-rolled and inspected. " * 200, second="Wang")
    signed = printed(project, "A")
    undo(project, logged)
    assert not Fill(project).lifts and printed(project, "A") == signed
    assert len(signed) == 2 and "Roller tracks" in signed[1] and "more characters" in signed[0]
