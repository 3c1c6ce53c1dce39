"""One contract for every forecaster, and one for every load."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dam_gui.presentation.labels import FORECASTER_LABELS
from dam_gui.project import codec
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.registry import FORECASTERS
from dam_gui.settlement.models.training import total, train
from dam_gui.settlement.records.load_registry import LOADS, Load
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.support.clock import dates_of
from dam_gui.support.messages import catalogue
from dam_gui.support.progress import silent
from dam_gui.workflows.points import load_environment
from tests.settlement.conftest import BRIEF
from tools.simulated_construction import simulate_dam

ENVIRONMENT = simulate_environment(6, seed=3)
READINGS = simulate_point(ENVIRONMENT, Behaviour(), seed=3, spacing=14)
ORIGIN = READINGS.days[-27]
AHEAD = READINGS.after(ORIGIN)
TAILWATER = Load("m", ("tailwater",), persistence=20, letter="W", windows=(7,), memories=(1, 10))


DAM = simulate_dam(0)
BUILT = Record(DAM.cells["ES2-2"].readings, Environment({"fill": DAM.fill, "level": DAM.level}))
# By whether the forecaster is for a young dam: the record, and the origin.
CASES = {False: (Record(READINGS, ENVIRONMENT), ORIGIN), True: (BUILT, DAM.topped_out - 50)}


@pytest.fixture(scope="module")
def models():
    known = {young: record.until(origin).staged() for young, (record, origin) in CASES.items()}
    asked = {young: [n for n, f in FORECASTERS.items() if f.young == young] for young in known}
    trained = {
        y: train(record, BRIEF, 0, silent, asked[y])[1].by_name for y, record in known.items()
    }
    return trained[True] | trained[False]


def ahead(name):
    record, origin = CASES[FORECASTERS[name].young]
    return record.environment, record.readings.after(origin)[:26], np.ptp(record.readings.values)


def told(model, environment=ENVIRONMENT, days=AHEAD.days):
    return model.parts(environment.loads(READINGS.days[0], days[-1]), days)


@pytest.mark.parametrize("name", FORECASTERS)
def test_a_forecaster_follows_the_creep_by_parts_and_survives_storing(models, name):
    environment, readings, size = ahead(name)
    parts = told(models[name], environment, readings.days)
    assert set(parts) == set(Part) and name in FORECASTER_LABELS
    assert np.abs(total(parts) - readings.values).max() < 0.1 * size
    stored = codec.decode(FORECASTERS[name].model, codec.encode(models[name]))
    assert np.array_equal(total(told(stored, environment, readings.days)), total(parts))


@pytest.mark.parametrize("name", FORECASTERS)
def test_a_day_s_forecast_depends_on_no_later_load_and_no_other_day(models, name):
    environment, readings, _ = ahead(name)
    day = readings.days[5:6]
    alone = total(told(models[name], environment.until(day[0]), day))
    assert alone == pytest.approx(total(told(models[name], environment, readings.days))[5])


@pytest.mark.parametrize("name", LOADS)
def test_a_load_is_imported_and_has_its_words(project, cli, tmp_path, name):
    dates = ["2024-01-01 06:00", "2024-01-01 18:00", "2024-01-02 06:00"]
    pd.DataFrame({"date": dates, name: [3, 5, 7]}).to_csv(tmp_path / "a.csv", index=False)
    assert cli("import", project.path, "environment", tmp_path / "a.csv")[0] == 0
    with project.read() as db:
        daily = load_environment(db).series[name]
    assert list(daily.values) == [8 if LOADS[name].summed else 4, 7]
    assert str(dates_of(daily.days)[0]) == "2024-01-01T00:00:00"
    assert all(name in catalogue()[kind] for kind in ("load", "load_title", "load_missing"))


@pytest.mark.parametrize("name", [*(name for name in LOADS if name != "fill"), "tailwater"])
def test_the_response_to_a_load_is_learned_and_a_new_one_is_one_entry(name, monkeypatch):
    monkeypatch.setitem(LOADS, "tailwater", TAILWATER)
    alone = {"state-space": FORECASTERS["state-space"]}
    monkeypatch.setattr("dam_gui.settlement.models.training.FORECASTERS", alone)
    days = ENVIRONMENT.series["level"].days
    load = np.sin(days / 23) + np.sin(days / 37)
    environment = Environment({name: Series(days, load)})
    moved = replace(READINGS, values=0.01 * READINGS.days + 5 * load[::14])
    model = train(Record(moved, environment).until(ORIGIN), BRIEF, 0, silent)[1].by_name[
        "state-space"
    ]
    assert np.abs(total(told(model, environment)) - moved.after(ORIGIN).values).max() < 0.5
