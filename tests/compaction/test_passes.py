"""Pass counts against tracks and exports whose answer can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dam_gui.compaction.roller.grid import Edge, Grid
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.rolling import Rolling, Weather
from dam_gui.compaction.roller.thickness import thickness
from dam_gui.compaction.synthetic import rolled_lanes
from dam_gui.support.errors import InputError

OPTIONAL = ("z", "vibration", "speed", "force", "count", "cmv", "frequency", "amplitude")


def log(**columns):
    count = len(columns["x"])
    given = (
        {"time": 0.2 * np.arange(count), "machine": 0} | dict.fromkeys(OPTIONAL, np.nan) | columns
    )
    made = Log(**{name: np.zeros(count) + np.asarray(values) for name, values in given.items()})
    return made.take(np.argsort(made.time, kind="stable"))


def cells_of(track, boundary=None, drum=2.0, size=None):
    return Rolling.of(log(**track), drum).cells(Edge(() if boundary is None else (boundary,)), size)


def at(cells, x, y, name="passes"):
    (place,) = cells.find(np.array([[x, y]]))
    return cells.values[name][place] if place >= 0 else None


@given(st.floats(0, 360), st.sampled_from([0, 0.01, 0.02]), st.sampled_from([1.5, 3, 6]))
def test_overlapping_lanes_at_any_heading_match_rectangles(degrees, jitter, speed):
    lanes = [(0, 4), (1.7, 3), (3.4, 6), (7.4, 2)]
    track = rolled_lanes(lanes, 50, speed)
    turn, corner = np.exp(1j * np.radians(degrees)), 3_459_271 + 5_457_843j
    noise = np.random.default_rng(0).normal(0, jitter, (2, len(track["x"])))
    placed = (track["x"] + 1j * track["y"]) * turn + corner
    cells = cells_of(track | {"x": placed.real + noise[0], "y": placed.imag + noise[1]}, drum=2.13)
    local = (cells.centres() @ [1, 1j] - corner) / turn
    along = (local.real > 0) & (local.real < 50)
    expected = sum(count * (along & (np.abs(local.imag - y) < 1.065)) for y, count in lanes)
    # With jitter, a centre that is within the jitter of a drum's edge has no right answer.
    clear = np.min([np.abs(np.abs(local.imag - y) - 1.065) for y, _ in lanes], axis=0) >= 2 * jitter
    assert (cells.values["passes"] == expected)[clear].mean() >= 0.99
    assert expected.sum() * 0.25 == pytest.approx(15 * 50 * 2.13, rel=0.07)


def test_lanes_whose_edges_run_through_centres_count_each_once():
    cells = cells_of(rolled_lanes([(1.25, 2), (3.25, 2), (5.25, 2)], 20))
    assert set(cells.values["passes"]) == {2} and cells.area == 120


def test_static_vibrating_and_unrecorded_passes_and_speed():
    track = rolled_lanes([(1, 6)], 20, speed=3, static=2)
    track["vibration"][-len(track["x"]) // 6 :] = np.nan
    cells = cells_of(track)
    assert [at(cells, 10, 1, name) for name in ("passes", "static_passes", "vibrating")] == [
        6,
        2,
        3,
    ]
    assert at(cells, 10, 1, "speed") == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize("jitter", [0.02, 0.05, 0.15])
def test_a_standing_roller_adds_no_pass(jitter):
    shake = np.random.default_rng(0).normal(0, jitter, (2, 3000))
    x = np.r_[np.arange(0, 10, 0.14), 10 + shake[0], np.arange(10, 20, 0.14)]
    y = np.r_[np.ones(72), 1 + shake[1], np.ones(72)]
    passes = cells_of({"x": x, "y": y}).values["passes"]
    assert (passes == 1).mean() > 0.98 and passes.max() == 1
    with pytest.raises(InputError, match="never moves"):
        cells_of({"x": shake[0], "y": shake[1]})


@pytest.mark.parametrize(("pause", "jump", "bridged"), [(4, 6, 1), (6, 6, 0), (4, 11, 0)])
def test_gaps_over_5_s_or_10_m_are_not_bridged(pause, jump, bridged):
    x = np.linspace(0, 10, 51)
    track = {"x": np.r_[x, x + 10 + jump], "y": 1, "time": np.r_[x, x + 10 + pause]}
    cells = cells_of(track, np.array([(0, 0), (31, 0), (31, 2), (0, 2.0)]))
    assert (at(cells, 5, 1), at(cells, 13, 1), at(cells, 25, 1)) == (1, bridged, 1)


def test_a_hop_to_the_next_lane_sweeps_nothing():
    track = rolled_lanes([(1, 2), (3, 2), (7, 2)], 20)
    del track["time"]
    cells = cells_of(track)
    y = cells.centres()[:, 1]
    assert (cells.values["passes"] == np.where((y > 4) & (y < 6), 0, 2)).all()


def test_circling_counts_each_lap():
    angle = np.linspace(0, 3 * 2 * np.pi, 1500)
    cells = cells_of({"x": 12 * np.cos(angle), "y": 12 * np.sin(angle)})
    radius = np.hypot(*cells.centres().T)
    assert (cells.values["passes"][np.abs(radius - 12) < 0.95] == 3).mean() > 0.99
    assert at(cells, 0, 0) == 0


@pytest.mark.parametrize("named", [True, False])
def test_two_rollers_at_once_add_up(named):
    a, b = rolled_lanes([(1, 3)], 20), rolled_lanes([(2.5, 2)], 20, speed=3)
    both = {name: np.r_[a[name], b[name]] for name in a}
    machine = np.r_[np.zeros(len(a["x"])), np.ones(len(b["x"]))]
    cells = cells_of(both | {"machine": machine * named})
    y = cells.centres()[:, 1]
    assert (cells.values["passes"] == 3 * (y < 2) + 2 * (y > 1.5)).all()


def test_speed_ignores_stops_and_survives_times_cut_to_seconds():
    track = rolled_lanes([(1, 4)], 20, speed=3)
    np.testing.assert_allclose(
        cells_of(track | {"time": track["time"] // 1}).values["speed"], 3, rtol=0.05
    )
    x = np.r_[np.arange(0, 10, 0.2), np.full(300, 10), np.arange(10, 20, 0.2)]
    np.testing.assert_allclose(cells_of({"x": x, "y": 1}).values["speed"], 3.6, rtol=0.05)


@pytest.mark.parametrize("name", ["track-a.csv", "track-b.csv"])
def test_real_tracks_match_the_drums_logged_ends(shared, name):
    frame = pd.read_csv(shared / "roller" / name, parse_dates=["gps_time"])
    time = (frame["gps_time"] - frame["gps_time"][0]).dt.total_seconds().to_numpy()
    cells = cells_of({"time": time, "x": frame["easting_m"], "y": frame["northing_m"]}, drum=2.13)
    left, right = (frame[[f"{s}_e_m", f"{s}_n_m"]].to_numpy() for s in ("left", "right"))
    expected = np.zeros(len(cells.grid))
    for _, run in frame.groupby((frame["direction"] != frame["direction"].shift()).cumsum()):
        expected += cells.grid.within(np.r_[left[run.index], right[run.index][::-1]])
    # Where the roller reverses the logged ends jump about, and their outline crosses itself.
    middle = np.abs(cells.centres()[:, 1] - frame["northing_m"].mean()) < 12
    found, expected = cells.values["passes"][middle], expected[cells.numbers][middle]
    assert (found == expected).mean() > 0.93 and found.sum() == pytest.approx(
        expected.sum(), rel=0.03
    )
    assert cells.values["passes"].max() == 4


def export(counts, last_only):
    rows = [
        (0.17 + 0.34 * i, 0.17 + 0.34 * j, number)
        for (i, j), count in np.ndenumerate(counts)
        for number in ([count] if last_only and count else range(1, count + 1))
    ]
    x, y, count = np.random.default_rng(0).permutation(rows).T
    return {"x": x, "y": y, "count": count, "vibration": 1}


@pytest.mark.parametrize("last_only", [False, True])
def test_an_export_keeps_its_own_cells_and_counts(last_only):
    counts = np.random.default_rng(1).integers(1, 9, (20, 15))
    counts[7:9, 4:8] = 0
    cells = cells_of(export(counts, last_only))
    assert cells.grid.size == 0.34 and (cells.values["passes"] == counts.T.ravel()).all()
    known = counts.clip(max=1) if last_only else counts
    assert (cells.values["vibrating"] == known.T.ravel()).all()


def test_an_export_on_other_cells_takes_the_count_under_each_centre():
    counts = np.random.default_rng(1).integers(1, 9, (30, 30))
    cells = cells_of(export(counts, False), size=1.0)
    i, j = (cells.centres() // 0.34).astype(int).T
    off_edges = (cells.centres() != 8.5).all(axis=1)
    assert (cells.values["passes"] == counts[i, j])[off_edges].all()


def test_a_track_that_numbers_its_passes_is_still_a_track():
    assert set(cells_of(rolled_lanes([(1, 2), (3, 2)], 20) | {"count": 1}).values["passes"]) == {2}


def test_the_outline_keeps_skipped_lanes_but_not_the_ground_beside_an_l():
    long, short = (
        rolled_lanes([(1, 1), (7, 1)], 80),
        rolled_lanes([(y, 1) for y in range(9, 50, 2)], 20),
    )
    short["time"] += 1000
    cells = cells_of({name: np.r_[long[name], short[name]] for name in long})
    assert (at(cells, 40, 4), at(cells, 78, 4), at(cells, 50, 25)) == (0, 0, None)


def test_a_boundary_takes_the_centres_inside_it():
    grid = Grid(0, 0, 0.5, 40, 40)
    x, y = grid.centres(np.arange(len(grid))).T
    assert (grid.within(np.array([(0, 0), (20.1, 0), (0, 20.1)])) == (x + y < 20.1)).all()


def test_a_stray_fix_is_named_and_does_not_stretch_the_grid():
    track = rolled_lanes([(1, 2)], 20)
    track["x"][50:52] += 4000
    rolling = Rolling.of(log(**track), 2)
    assert "Stray fixes left out: 2" in str(rolling.remarks[0]) and "4.0 km" in str(
        rolling.remarks[0]
    )
    assert rolling.cells(Edge(), None).area == 40


def test_faults_of_position_are_named():
    track = rolled_lanes([(1, 2)], 20)
    track["x"] += 500_000
    box = np.array([(0, 0), (20, 0), (20, 2), (0, 2)]) + np.array([500_000.0, 0])
    for boundary, cause in (
        (box[:, ::-1], "swapped"),
        (box + 300, "does not overlap the boundary: it lies"),
        (np.r_[box, [(0, 9000)]], "stray position"),
    ):
        with pytest.raises(InputError, match=cause):
            cells_of(track, boundary)
    track["x"][100:], track["y"][100:] = track["y"][100:].copy(), track["x"][100:].copy()
    with pytest.raises(InputError, match="swapped"):
        cells_of(track)


def test_thickness_is_from_the_lift_just_below_or_missing():
    def lift(lanes, z):
        return cells_of(rolled_lanes(lanes, 20) | {"z": z})

    deep, below = lift([(y, 1) for y in (1, 3, 5, 7)], 10.0), lift([(1, 1), (5, 1)], 10.3)
    points = np.array([(10, 1), (10, 3), (10, 7), (10, 9)], dtype=float)
    found = thickness(points, np.full(4, 10.55), [below, deep])[0]
    np.testing.assert_allclose(found, [0.25, np.nan, 0.55, np.nan])


def test_weather_is_interpolated_but_not_across_long_gaps():
    hours = np.array([0.0, 1, 2, 50])
    weather = Weather(hours / 24, {"temperature": np.array([10.0, 12, 14, 30])})
    found = weather.at(np.array([0.5, 25, 60]) / 24)
    np.testing.assert_allclose(found["temperature"], [11, np.nan, np.nan])
    assert np.isnan(found["humidity"]).all()
