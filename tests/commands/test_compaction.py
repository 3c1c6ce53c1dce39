import io

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from dam_gui.workflows.compaction_model import calibrate_zones
from tools.simulated_sites import pit_frame, site, track_frame

MODELS = ["default", "ifa-rf", "rf", "bpnn", "mlr"]
MARKUP = "<b>#set page()=1+1"


@pytest.fixture
def table(cli):
    def run(*arguments):
        code, out, err = cli(*arguments)
        assert code == 0, err
        return pd.read_csv(io.StringIO(out)) if out else None

    return run


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    lifts = {"A": track_frame([12, 0, 12]), MARKUP: track_frame([12], hours=5)}
    pits = pit_frame(40).rename(columns={"p5": MARKUP})
    project = site(tmp_path_factory.mktemp("site") / "site.damproj", pits, **lifts)
    calibrate_zones(project)
    return project.path


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_real_pits_and_logs_go_through_every_command(table, shared, tmp_path):
    project, pits, logs = (
        tmp_path / "real.damproj",
        shared / "pits" / "leipzig.csv",
        shared / "roller",
    )
    table("import", project, "pits", pits)
    for name in ("track-a.csv", "track-b.csv"):
        table("import", project, "roller", logs / name, "--lift", "T")
    table("import", project, "roller", logs / "veta-cells.csv")

    scores = table("calibrate", project, "--seed", 1).set_index("model")
    assert list(scores.index) == MODELS and list(scores.columns[:3]) == ["rmse", "mae", "r"]
    assert scores["rmse"]["default"] <= scores["rmse"]["rf"] < 0.052

    predicted = table("predict", project, pits, "--model", "all")
    assert list(predicted.columns[:5]) == ["row", "model", "predicted", "lower", "upper"]
    assert list(predicted["row"]) == list(np.repeat(np.arange(1, 202), 5))
    frame = pd.read_csv(pits)
    design = frame.drop(columns=["pit", "dry_density"]).assign(constant=1).to_numpy()
    line = design @ np.linalg.lstsq(design, frame["dry_density"])[0]
    np.testing.assert_allclose(predicted.query("model == 'mlr'")["predicted"], line, atol=1e-5)

    cells = table(
        "assess", project, "T", "--min-density", 1.6, "--min-passes", 2, "--drum-width", 2.13
    )
    assert list(cells.columns[:7]) == [
        "x",
        "y",
        "passes",
        "static_passes",
        "density",
        "probability",
        "verdict",
    ]
    assert (cells["verdict"] == np.where(cells["passes"] < 2, "fail", "pass")).all()

    cells = table("assess", project, "15", "--min-density", 1.6)
    expected = pd.read_csv(logs / "veta-cells.csv").groupby(["CellE_m", "CellN_m"]).size()
    assert cells.query("passes > 0").set_index(["x", "y"])["passes"].to_dict() == expected.to_dict()
    assert set(cells["verdict"]) == {"fail", "unknown"} and not cells["static_passes"].any()

    table("report", project, "compaction", tmp_path / "lift.pdf", "--lift", "T")
    first = pages(tmp_path / "lift.pdf")[0]
    assert "Verdict: Fail" in first and "Too few pits" in first and "Supervisor" in first
    table("report", project, "compaction", tmp_path / "model.pdf")
    text = " ".join(pages(tmp_path / "model.pdf"))
    assert all(f"{rmse:.4f}" in text for rmse in scores["rmse"])


def test_grouped_real_pits_favour_the_default(table, shared, tmp_path):
    table("import", tmp_path / "p.damproj", "pits", shared / "pits" / "bgs.csv")
    scores = table("calibrate", tmp_path / "p.damproj").set_index("model")
    assert scores["rmse"]["default"] <= 0.92 * scores["rmse"]["rf"] and scores["r"]["rf"] < 0.65
    assert 0.9 <= scores["coverage"]["default"] <= 0.98


def test_names_stay_text_in_both_reports(table, calibrated, tmp_path):
    table("assess", calibrated, MARKUP, "--min-density", 2.1, "--by", MARKUP)
    table("sign", calibrated, MARKUP, "re-rolled", "--by", "Foreman")
    assert table("lifts", calibrated).loc[0, ["lift", "state"]].tolist() == [MARKUP, "re-rolled"]
    for options in (["--lift", MARKUP], []):
        table("report", calibrated, "compaction", tmp_path / "r.pdf", *options)
        assert MARKUP in pages(tmp_path / "r.pdf")[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["assess", "B", "--min-density", 2.1], "no roller log for lift B"),
        (["assess", "A"], "no density limit"),
        (["assess", "A", "--min-density", 2100], "not 2100"),
        (["assess", "A", "--min-density", 2.1, "--cell", 0], "Cell size"),
        (["assess", "A", "--min-density", 2.1, "--drum-width", 2130], "Drum width"),
        (["calibrate", "--input", "colour"], "colour cannot be an input"),
        (["calibrate", "--zone", "core"], "No pit is in zone core"),
        (["predict", "{folder}/inputs.csv"], "inputs.csv has no column for passes"),
        (["report", "compaction", "{folder}/a.pdf", "--lift", "A"], "not been assessed"),
        (["sign", "A", "released", "--by", "Engineer"], "cannot be released"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(cli, calibrated, tmp_path, arguments, cause):
    (tmp_path / "inputs.csv").write_text("moisture,p5\n8.5,42\n")
    before = calibrated.read_bytes()
    command, *rest = (str(argument).format(folder=tmp_path) for argument in arguments)
    code, out, err = cli(command, calibrated, *rest)
    assert (code, out) == (2, "") and cause in err and calibrated.read_bytes() == before
