"""The example's synthetic fill: 106 pits like the paper's Table 2, on 23 lifts, three with logs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.synthetic import like_table_2, rolled_lanes, true_density
from dam_gui.project import Project
from dam_gui.support.clock import days_of
from dam_gui.support.geometry import Axis
from dam_gui.support.progress import Progress, silent, span
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.dam import dam_of, set_dam
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import record
from dam_gui.workflows.lifts import assess_lift, set_up_lift
from dam_gui.workflows.specifying import specify

ZONE, LIFTS = "2A", ("C-21", "C-22", "C-23")
_SOURCE, _PERSON = "synthetic", "synthetic"
_CORNER = np.array([512_400.0, 3_301_200.0])
_LENGTH, _LANES, _DRUM, _THICKNESS = 60.0, 12, 2.2, 0.26
_FIRST_DAY = pd.Timestamp("2024-04-01 08:00")
_EARLIER_PITS, _PITS_A_LIFT = 94, 4
_LIMIT, _LEVEL = 2.18, 2705
_AXIS = Axis((512_185, 3_301_212), (512_675, 3_301_212))
"""Along the middle of the lifts, which lie about the instrumented section at chainage 245."""


def add_compaction_example(project: Project, progress: Progress = silent) -> None:
    """The last lift has a skipped lane, and beside it one that was barely rolled."""
    rng = np.random.default_rng(2)
    passes = {lift: 2 * rng.integers(10, 13, _LANES) for lift in LIFTS}
    passes[LIFTS[-1]][[4, 9]] = 0, 6
    weather = _weather()
    set_dam(project, replace(dam_of(project), axis=_AXIS))
    import_frame(project, "weather", weather, _SOURCE)
    for number, lift in enumerate(LIFTS):
        import_frame(project, "roller", _log(number, passes[lift], rng), _SOURCE, lift)
        import_frame(project, "boundary", _boundary(), _SOURCE, lift)
        # The first lift has no logged surface below it, so its thickness is from levelling.
        stated = {} if number else {"thickness": _THICKNESS}
        set_up_lift(project, lift, LiftSetup(drum_width=_DRUM, stated=stated))
    pits = _with_retests(_pits(passes, weather, rng))
    import_frame(project, "pits", pits, _SOURCE)
    import_frame(project, "sieves", _sieves(pits), _SOURCE)
    rule = Specification(
        target=_LIMIT,
        specific_gravity=2.78,
        min_vibrating=6,
        min_static=2,
        max_speed=3,
        max_thickness=0.31,
        area_share=90,
        pit_area=500,
    )
    choose(project, ZONE, rule)
    specify(project, ZONE, {"min_vibrating": 10}, since=float(days_of(_start(0).date())))
    for lift, part in zip(LIFTS, ((0, 0.8), (0.8, 0.9), (0.9, 1)), strict=True):
        assess_lift(project, lift, person=_PERSON, progress=span(progress, *part))
    record(project, LIFTS[0], "released", _PERSON)


def accept_earlier_lifts(project: Project) -> None:
    """Those from before the rollers had a log, each by its pits alone."""
    fill = Fill(project)
    for lift, rows in fill.home_rows.items():
        if lift not in LIFTS:
            import_frame(project, "boundary", _boundary(), _SOURCE, lift)
            if any(fill.all_pits.retest_of[row] for row in rows):
                record(project, lift, "re-rolled", _PERSON)
            assess_lift(project, lift, person=_PERSON)
            record(project, lift, "released", _PERSON)


def _boundary() -> pd.DataFrame:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (_LENGTH - 2, _LANES * 2.0)
    return pd.DataFrame(_CORNER + corners + (1, 0), columns=["x", "y"])


def _with_retests(pits: pd.DataFrame) -> pd.DataFrame:
    """The most rolled pit of its lift becomes the retest of each that is under the limit."""
    pits["retest_of"] = ""
    for _, low in pits[pits["dry_density"] < _LIMIT].iterrows():
        retest = pits["passes"].where(pits["lift"] == low["lift"]).idxmax()
        beside = low["pit"], low["x"] + 1, low["y"], low["date"] + pd.Timedelta(hours=6)
        pits.loc[retest, ["retest_of", "x", "y", "date"]] = beside
    return pits


def _start(number: int) -> pd.Timestamp:
    return _FIRST_DAY + pd.Timedelta(days=2 * (20 + number))


def _weather() -> pd.DataFrame:
    time = pd.date_range(_FIRST_DAY.normalize(), _start(len(LIFTS)), freq="h")
    warmth = np.sin(2 * np.pi * (time.hour.to_numpy() - 9) / 24)
    columns = {"temperature": 17 + 6 * warmth, "humidity": 50 - 18 * warmth}
    return pd.DataFrame({"time": time, **{name: c.round(1) for name, c in columns.items()}})


def _log(number: int, passes: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    lanes = [(1 + 2.0 * lane, int(count)) for lane, count in enumerate(passes)]
    parts = []
    for machine, (share, speed) in enumerate(((lanes[:6], 2.4), (lanes[6:], 2.6)), 1):
        track = pd.DataFrame(rolled_lanes(share, _LENGTH, speed, static=2))[::2]
        waves = 0.012 * np.sin(track["x"] / 9 + 2 * number) * np.cos(track["y"] / 7 + number)
        noise = rng.normal(0, [[0.01], [0.01], [0.004]], (3, len(track)))
        parts.append(
            track.assign(
                time=_start(number) + pd.to_timedelta(track["time"].round(1), "s"),
                x=(_CORNER[0] + track["x"] + noise[0]).round(3),
                y=(_CORNER[1] + track["y"] + noise[1]).round(3),
                z=(_LEVEL + _THICKNESS * number + waves + noise[2]).round(3),
                machine=f"R{machine}",
            )
        )
    return pd.concat(parts, ignore_index=True)


def _pits(
    passes: dict[str, np.ndarray], weather: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    own = len(LIFTS) * _PITS_A_LIFT
    count = _EARLIER_PITS + own
    numbers = np.r_[
        np.arange(_EARLIER_PITS) * 20 // _EARLIER_PITS, 20 + np.arange(own) // _PITS_A_LIFT
    ]
    lanes = np.tile([1, 7, 3, 11], len(LIFTS))
    fine = rng.standard_normal(count)
    inputs = {
        "moisture": 8.5 + 0.25 * (0.5 * fine + 0.87 * rng.standard_normal(count)),
        "p5": 42.8 - 2.2 * fine,
        "thickness": rng.normal(0.256, 0.03, count),
        "passes": rng.gamma(12, 1.63, count),
        "humidity": 72 - rng.gamma(2.5, 11, count),
    }
    inputs["moisture"][-own:] = inputs["moisture"][-own:].clip(8.2, 8.7)
    inputs["thickness"][-own:] = _THICKNESS
    inputs["passes"][-own:] = [
        passes[LIFTS[k // _PITS_A_LIFT]][lane] for k, lane in enumerate(lanes)
    ]
    inputs["humidity"][-own:] = weather["humidity"].median()
    digits = {"moisture": 2, "p5": 2, "thickness": 3, "passes": 0, "humidity": 1}
    inputs = {name: like_table_2(name, v, own).round(digits[name]) for name, v in inputs.items()}
    density = like_table_2("dry_density", true_density(inputs) + rng.normal(0, 0.005, count))
    east = np.r_[
        rng.uniform(3, 57, _EARLIER_PITS),
        np.tile([9, 22, 38, 52], len(LIFTS)) + rng.uniform(-4, 4, own),
    ]
    north = np.r_[rng.uniform(1, 23, _EARLIER_PITS), 1 + 2.0 * lanes]
    return pd.DataFrame(
        {
            "pit": [f"P{number:03}" for number in range(1, count + 1)],
            "lift": [f"C-{number + 1:02}" for number in numbers],
            "zone": ZONE,
            "date": _FIRST_DAY + pd.to_timedelta(2 * numbers + 1, "D"),
            "x": (_CORNER[0] + east).round(1),
            "y": (_CORNER[1] + north).round(1),
            "z": (_LEVEL + _THICKNESS * (numbers - 20)).round(2),
            "dry_density": density.round(3),
            **inputs,
            "static_passes": np.r_[rng.choice([2, 2, 2, 3, 4], _EARLIER_PITS), np.full(own, 2)],
            "speed": rng.normal(2.5, 0.2, count).round(1),
            "temperature": (24 - 0.16 * inputs["humidity"] + rng.normal(0, 2.5, count)).round(1),
        }
    )


def _sieves(pits: pd.DataFrame) -> pd.DataFrame:
    """A power law through each pit's P5, from which the product works out Cu and Cc."""
    sizes = np.array([0.001, 0.005, 0.075, 0.5, 2, 5, 10, 20, 40, 60, 100])
    finer = 1 - pits["p5"].to_numpy()[:, None] / 100
    fines = np.random.default_rng(0).normal(0.25, 0.012, finer.shape)
    passing = 100 * finer * (sizes / 5) ** np.where(sizes < 5, fines, -np.log(finer) / np.log(20))
    columns = (
        np.repeat(pits["pit"], len(sizes)),
        np.tile(sizes, len(pits)),
        passing.ravel().round(2),
    )
    return pd.DataFrame(
        dict(zip(("sample", "size_mm", "passing_pct"), map(np.asarray, columns), strict=True))
    )
