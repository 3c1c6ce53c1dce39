"""Builds the example of a dam under construction, with its results: `python -m tools.example`.

Run it when a test finds the example's results out of date. All its content is synthetic.
"""

import lzma
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dam_gui.project import Project, records
from dam_gui.settlement.forecast.scenarios import Scenario
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import dates_of, days_of
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.example import BUILT
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import save_scenario
from tools.example_compaction import accept_earlier_lifts, add_compaction_example
from tools.simulated_construction import simulate_dam
from tools.simulated_sites import add_simulated_dam

_SEED = 7
# Those of the last of the example's lifts.
_CREST, _TOPPED_OUT = 2705.5, float(days_of(date(2024, 5, 15)))
_TRAINED, _READ = _TOPPED_OUT + 50, _TOPPED_OUT + 100


def build(project: Project) -> None:
    """A hundred days after topping out. One cell's reading was mistyped three weeks ago."""
    trial = simulate_dam(_SEED, 0, 0)
    base = round(_CREST - trial.outline.crest, 1)
    dam = simulate_dam(_SEED, _TOPPED_OUT - trial.topped_out, base)
    read = dam.cells["ES1-3"].readings
    read.values[len(read.until(_READ)) - 3] += 60
    add_simulated_dam(project, dam, _READ)
    with project.read() as db:
        entries = records.instruments(db)
    designs = [round(1.25 * dam.cells[entry.name].truth.values[-1], -1) for entry in entries]
    save_instruments(project, [replace(e, design=d) for e, d in zip(entries, designs, strict=True)])
    fit_points(project, until=dates_of(_TRAINED).item())
    check_points(project)
    low = dam.level.until(_READ).values[-1]
    for first, months in ((date(2025, 3, 1), 6), (date(2025, 6, 1), 12)):
        days = days_of(first) + np.array([0, 30.5 * months]) // 1
        name = f"{first:%Y-%m} → {dates_of(days[-1]).item():%Y-%m}"
        save_scenario(project, Scenario(name, Series(days, np.array([low, _CREST - 5.5]))))
    add_compaction_example(project)
    accept_earlier_lifts(project)


def main() -> None:
    with TemporaryDirectory() as folder:
        build(project := Project.create(Path(folder) / "example.damproj"))
        with closing(sqlite3.connect(project.path)) as db:
            db.execute("VACUUM")
        packed = lzma.compress(project.path.read_bytes())
    (Path(__file__).parents[1] / "resources" / BUILT).write_bytes(packed)


if __name__ == "__main__":
    main()
