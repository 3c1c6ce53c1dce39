"""Simulated sites with known truth, for the benchmarks and the tests."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.compaction.pits.table import Pits
from dam_gui.compaction.synthetic import rolled_lanes
from dam_gui.project import Project
from dam_gui.project.fill_tables import pits_of
from dam_gui.project.register import Instrument
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.simulate import CREEP_LAWS, Behaviour
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import dates_of
from dam_gui.support.geometry import Dam
from dam_gui.workflows.dam import set_dam
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.importing import import_frame
from tools.simulated_construction import SimulatedDam

START = pd.Timestamp("2024-06-01 08:00")
NOISE = 0.008


def material(count: int, rng: np.random.Generator) -> dict[str, Floats]:
    coarse = rng.standard_normal(count)
    return {
        "p5": 42 + 3 * coarse,
        "moisture": 8.5 - 0.2 * coarse + 0.3 * rng.standard_normal(count),
    }


def truth(fill: dict[str, Floats], passes: Floats, rng: np.random.Generator) -> Floats:
    rolling = 2.24 - 0.35 * np.exp(-passes / 4)
    grading = 0.003 * (fill["p5"] - 42) - 0.03 * (fill["moisture"] - 8.3) ** 2
    return np.asarray(rolling + grading + rng.normal(0, NOISE, len(passes)))


def pit_frame(count: int = 106, passes: tuple[int, int] = (6, 16), seed: int = 0) -> pd.DataFrame:
    """Five pits a lift, on lifts that have no log."""
    rng = np.random.default_rng(seed)
    fill, rolled = material(count, rng), rng.integers(passes[0], passes[1] + 1, count).astype(float)
    names = {
        "pit": [f"P{i}" for i in range(count)],
        "lift": [f"old {i // 5}" for i in range(count)],
    }
    return pd.DataFrame(
        {**names, **fill, "passes": rolled, "dry_density": truth(fill, rolled, rng)}
    )


def as_pits(frame: pd.DataFrame) -> Pits:
    kinds = {name: "str" if name in ("pit", "lift", "retest_of") else "float64" for name in frame}
    return pits_of(frame.astype(kinds), (), "pit")


def track_frame(
    passes: Sequence[int], length: float = 30, hours: float = 0, speed: float = 2.5
) -> pd.DataFrame:
    """Lanes 2 m wide side by side, the first from y = 0 to 2."""
    lanes = [(1 + 2.0 * lane, count) for lane, count in enumerate(passes)]
    track = pd.DataFrame(rolled_lanes(lanes, length, speed))
    return track.assign(time=START + pd.to_timedelta((track["time"] + 3600 * hours).round(1), "s"))


def site(path: Path, pits: pd.DataFrame, **lifts: pd.DataFrame) -> Project:
    project = Project.create(path)
    import_frame(project, "pits", pits, "simulated")
    for lift, track in lifts.items():
        import_frame(project, "roller", track, "simulated", lift)
    return project


def add_series(project: Project, kind: str, named: Mapping[str, Series]) -> None:
    import_frame(project, kind, wide_frame(named), "synthetic")


def wide_frame(named: Mapping[str, Series]) -> pd.DataFrame:
    columns = {name: pd.Series(s.values, dates_of(s.days)) for name, s in named.items()}
    return pd.DataFrame(columns).rename_axis("date").reset_index()


def varied_behaviour(seed: int) -> Behaviour:
    """The creep laws in turn, with amounts drawn from what rockfill dams show."""
    rng = np.random.default_rng(seed)
    noise = rng.uniform(0.3, 1.5)
    return Behaviour(
        law=list(CREEP_LAWS)[seed % len(CREEP_LAWS)],
        creep=rng.uniform(40, 400),
        water=rng.uniform(2, 15),
        water_lag=rng.choice([0.01, 10, 45]),
        season=rng.uniform(0, 3),
        wetting=rng.choice([0, 30]),
        noise=noise,
        wander=noise * rng.choice([0, 0, 0.7]),
    )


def add_simulated_dam(
    project: Project, dam: SimulatedDam, until: float = np.inf, outlined: bool = True
) -> None:
    """Its loads, readings and register, as they stood on a day."""
    fill, level = dam.fill.until(until), dam.level.until(until)
    loads = {"date": dates_of(fill.days), "fill": fill.values, "level": level.values}
    import_frame(project, "environment", pd.DataFrame(loads), "synthetic")
    read = {name: cell.readings.until(until) for name, cell in dam.cells.items()}
    frame = pd.DataFrame({name: pd.Series(r.values, dates_of(r.days)) for name, r in read.items()})
    import_frame(project, "readings", frame.reset_index(names="date"), "synthetic")
    entries = [
        Instrument(name, "", 245, cell.offset, cell.elevation) for name, cell in dam.cells.items()
    ]
    save_instruments(project, entries)
    if outlined:
        set_dam(project, Dam(outline=dam.outline))
