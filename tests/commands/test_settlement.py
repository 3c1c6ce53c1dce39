import io
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from dam_gui.cli import main
from dam_gui.project import Project
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import dates_of
from dam_gui.workflows.forecasting import load_points

POINT = "=1+1 <b>"
UNTIL = "2011-12-31"
ENVIRONMENT = simulate_environment(6, seed=2)
SERIES = simulate_point(ENVIRONMENT, Behaviour(), seed=2, spacing=14)
READINGS = pd.DataFrame({"date": dates_of(SERIES.days), POINT: SERIES.values})
LOADS = pd.DataFrame(
    {
        "date": dates_of(ENVIRONMENT.series["level"].days),
        "level": ENVIRONMENT.series["level"].values,
    }
)


def table(result):
    code, out, err = result
    assert code == 0, err
    return pd.read_csv(io.StringIO(out), parse_dates=["date"] * (",date," in out[:20]))


def make(folder, readings, loads=LOADS):
    project = folder / "site.damproj"
    for kind, frame in (("readings", readings), ("environment", loads)):
        frame.to_csv(folder / f"{kind}.csv", index=False)
        assert main(["import", str(project), kind, str(folder / f"{kind}.csv")]) == 0
    return project


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = make(tmp_path_factory.mktemp("trained"), READINGS[READINGS.date < "2012-09-01"])
    assert main(["fit", str(project), "--until", UNTIL]) == 0
    return project


@pytest.fixture
def site(trained, tmp_path, capsys):
    capsys.readouterr()
    return shutil.copy(trained, tmp_path)


def test_icold_from_files_to_pdf(cli, shared, tmp_path):
    project, folder = tmp_path / "icold.damproj", shared / "settlement" / "icold"
    for kind in ("readings", "environment"):
        assert cli("import", project, kind, folder / f"{kind}.csv")[0] == 0
    scores = table(cli("fit", project, "--point", "CB2_236_196", "--until", "2010-05-29"))
    assert list(scores.columns) == ["point", "model", "rmse", "mae", "r2"]
    assert {"default", "stepwise"} <= set(scores.model) and "lstm" not in set(scores.model)
    told = table(cli("forecast", project, "--model", "all"))
    assert list(told.model.unique()) == ["default", "vmd-lstm-svr", "stepwise", "lstm", "svr"]
    assert told.date.max() == pd.Timestamp("2017-12-31")
    both = told.merge(pd.read_csv(folder / "readings.csv", parse_dates=["date"]))
    errors = ((both.predicted - both.CB2_236_196) ** 2).groupby(both.model).mean() ** 0.5
    assert errors["stepwise"] == pytest.approx(3.15, rel=0.03)
    assert max(errors["default"], errors["vmd-lstm-svr"]) < 0.85 * errors["stepwise"]
    assert cli("report", project, "settlement", tmp_path / "r.pdf", "--with", "method")[0] == 0
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages)
    places = [text.index(w) for w in ("Conclusions", "Approved by", "Outlook", "Data hash", "IMF1")]
    assert places == sorted(places)


def test_the_forecast_runs_daily_and_marks_the_typical_year(cli, site):
    told = table(cli("forecast", site, "--to", "2014-03-01"))
    last = READINGS.date[READINGS.date <= UNTIL].max()
    assert list(told.columns[:6]) == ["point", "date", "model", "predicted", "lower", "upper"]
    assert list(told.date) == list(pd.date_range(last + pd.Timedelta(days=1), "2014-03-01"))
    assert list(told.loads == "typical") == list(told.date > LOADS.date.max())
    assert set(told.point) == {POINT}
    assert told[["water", "season", "creep", "learned"]].sum(axis=1).to_numpy() == pytest.approx(
        told.predicted, abs=1e-5
    )


def test_later_readings_and_the_number_of_workers_change_no_forecast(
    cli, site, tmp_path, monkeypatch
):
    (folder := tmp_path / "other").mkdir()
    spoiled = READINGS.assign(**{POINT: np.where(READINGS.date > UNTIL, -50, READINGS[POINT])})
    other = make(folder, spoiled)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert cli("fit", other, "--until", UNTIL)[0] == 0
    assert cli("forecast", other, "--model", "all")[1] == cli("forecast", site, "--model", "all")[1]


def stored_models(path):
    return set(next(load_points(Project.open(Path(path)), None)).fit.names)


def test_a_model_asked_for_later_is_that_of_the_first_day_and_changes_no_other(cli, site, tmp_path):
    at_once = shutil.copy(site, tmp_path / "other.damproj")
    scores = table(cli("fit", at_once, "--until", UNTIL, "--compare"))
    assert list(scores.model) == ["default", "vmd-lstm-svr", "stepwise", "lstm", "svr"]
    assert np.isfinite(scores.rmse).all() and not {"lstm", "svr"} & stored_models(site)
    before = cli("forecast", site)[1]
    READINGS[READINGS.date >= "2012-09-01"].assign(**{POINT: -50}).to_csv(
        tmp_path / "new.csv", index=False
    )
    assert cli("import", site, "readings", tmp_path / "new.csv")[0] == cli("check", site)[0] == 0
    assert (
        cli("forecast", site, "--model", "all")[1] == cli("forecast", at_once, "--model", "all")[1]
    )
    assert cli("forecast", site)[1] == before and {"lstm", "svr"} < stored_models(site)
    assert cli("fit", site, "--until", UNTIL)[0] == 0 and "svr" not in stored_models(site)


def test_a_read_only_project_gives_a_model_that_it_cannot_keep(cli, site, monkeypatch):
    stored = Path(site).read_bytes()
    with monkeypatch.context() as patched:
        patched.setattr("os.access", lambda file, _: Path(file) != Path(site))
        code, told, _ = cli("forecast", site, "--model", "svr")
    assert code == 0 and Path(site).read_bytes() == stored
    assert told == cli("forecast", site, "--model", "svr")[1]


def test_a_default_fit_loads_no_learning_library():
    script = """
import sys
from dam_gui.settlement.simulate import *
from dam_gui.workflows.fitting import Record, Task, TrainingChoice, _train, silent
loads = simulate_environment(8, 1)
record = Record(simulate_point(loads, Behaviour(), 1), loads)
_train(Task("P", record, (None,), TrainingChoice().settings, 0), silent)
sys.exit("sklearn" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_readings_in_alarm_stay_out_of_a_later_model_though_since_acknowledged(cli, site, tmp_path):
    new = READINGS[READINGS.date >= "2012-09-01"].copy()
    new[POINT] += 30 * new.date.between("2012-11-01", "2013-01-15")
    new.to_csv(tmp_path / "new.csv", index=False)
    assert cli("import", site, "readings", tmp_path / "new.csv")[0] == 0
    assert "alarms are still open" in cli("fit", site)[2]
    at_once = shutil.copy(site, tmp_path / "other.damproj")
    assert cli("alarms", site, "--acknowledge", 1, "--by", "A", "--comment", "knocked")[0] == 0
    assert (
        cli("forecast", site, "--model", "svr")[1] == cli("forecast", at_once, "--model", "svr")[1]
    )


def test_a_month_with_a_step_from_review_to_acknowledgement(cli, site, tmp_path):
    new = READINGS[READINGS.date >= "2012-09-01"].copy()
    new[POINT] += 4 * (new.date > "2012-11-01")
    new.to_csv(tmp_path / "new.csv", index=False)
    code, _, said = cli("review", site, tmp_path / "m.pdf", "--readings", tmp_path / "new.csv")
    assert (code, "Points in alarm: 1" in said) == (0, True)
    cover = PdfReader(tmp_path / "m.pdf").pages[0].extract_text()
    assert "There are alarms" in cover and POINT in cover

    checked = table(cli("check", site))
    assert list(checked.columns[:7]) == [
        "point",
        "date",
        "measured",
        "expected",
        "lower",
        "upper",
        "status",
    ]
    assert list(checked.date) == list(READINGS.date[READINGS.date > UNTIL])
    assert list(checked.status == "alarm") == list(checked.date > "2012-11-01")

    assert "alarms are still open" in cli("fit", site)[2]
    assert table(cli("forecast", site)).date.min() < pd.Timestamp("2012-11-02")
    assert cli("alarms", site, "--acknowledge", 1)[0] == 2
    (alarm,) = table(
        cli("alarms", site, "--acknowledge", 1, "--by", "值班", "--comment", "knocked")
    ).itertuples()
    assert (alarm.by, alarm.comment) == ("值班", "knocked")
    assert cli("fit", site)[0] == 0
    assert table(cli("forecast", site)).date.min() > new.date.max()


def test_a_limit_makes_an_alarm(cli, site):
    assert table(cli("limits", site, "--value", 80)).value[0] == 80
    checked = table(cli("check", site))
    assert list(checked.status == "alarm") == list(checked.measured > 80)
    assert 0 < (checked.status == "alarm").sum() < len(checked)


def test_changed_data_marks_the_model(cli, site, tmp_path):
    assert cli("forecast", site)[2] == ""
    READINGS[:1].assign(**{POINT: 3.0}).to_csv(tmp_path / "fix.csv", index=False)
    cli("import", site, "readings", tmp_path / "fix.csv")
    assert "has changed" in cli("forecast", site)[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "--point", "nowhere"], "no point named nowhere"),
        (["fit", "--until", "2007-01-20"], "at least 6"),
        (["forecast", "--to", "2001-01-01"], "must end after"),
        (["forecast", "--to", "9999-01-01"], "100 years"),
        (["forecast", "--scenario", "flood"], "no scenario"),
        (["limits", "--rate", "-1"], "above zero"),
        (["report", "settlement", "site.damproj"], "must end in .pdf"),
        (["report", "settlement", "no/such/folder.pdf"], "cannot be written"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(cli, site, trained, arguments, cause):
    code, out, err = cli(arguments[0], site, *arguments[1:])
    assert (code, out, cause in err) == (2, "", True)
    assert Path(site).read_bytes() == trained.read_bytes()


@pytest.mark.parametrize(
    ("readings", "loads", "cause"),
    [
        (READINGS.assign(**{POINT: 4.0}), LOADS, "is constant"),
        (READINGS, LOADS.assign(date=LOADS.date + pd.Timedelta(days=4000)), "do not overlap"),
    ],
)
def test_a_record_that_cannot_be_trained_is_named(cli, tmp_path, readings, loads, cause):
    project = make(tmp_path, readings, loads)
    before = project.read_bytes()
    code, _, err = cli("fit", project)
    assert (code, cause in err, project.read_bytes() == before) == (2, True, True)
    assert "Train them first" in cli("forecast", project)[2]


def test_a_learner_that_the_record_is_too_short_for_says_so(cli, tmp_path):
    path = make(tmp_path, READINGS[:8])
    assert "too short, or has too few factors" in cli("fit", path, "--compare")[2]
    assert "fall back on their regressions" in cli("forecast", path, "--model", "svr")[2]
    assert "fall back" not in cli("forecast", path)[2]
