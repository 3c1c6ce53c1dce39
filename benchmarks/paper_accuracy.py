"""The `paper` preset's hybrid, by the paper's protocol and without look-ahead:
`python -m benchmarks.paper_accuracy`.

Both learn from the first 80 % of a point's span and forecast the rest from the loads. The paper's
protocol tunes VMD on the whole record, and decomposes it, before that split.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import geometric_mean, has_shared, rmse
from benchmarks.settlement_accuracy import real_projects
from dam_gui.settlement import simulate
from dam_gui.settlement.models.hho_vmd_lstm_svr.grid import make_grid, resample
from dam_gui.settlement.models.hho_vmd_lstm_svr.mode_search import tune_vmd
from dam_gui.settlement.models.hho_vmd_lstm_svr.pipeline import learn_modes, train_hybrid
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import PRESETS
from dam_gui.settlement.models.preparation import PreparedRecord, prepare
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.models.training import total
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.progress import silent
from dam_gui.workflows.fitting import records_to_learn
from tools.simulated_sites import varied_behaviour

PAPER = PRESETS["paper"]


def points() -> Iterator[tuple[str, Record]]:
    """Each with the name of its record: the real ones, and one simulated under each creep law."""
    for name, project in real_projects() if has_shared() else ():
        for record in records_to_learn(project, None, None, np.inf)[0].values():
            yield name, record
    for seed in range(100, 106):
        environment = simulate.simulate_environment(12, seed)
        readings = simulate.simulate_point(environment, varied_behaviour(seed), seed)
        yield "simulated", Record(readings, environment)


def first_part(record: Record) -> PreparedRecord:
    return prepare(record.until(record.readings.days[0] + 0.8 * record.readings.span))


def ratios(record: Record) -> dict[str, float]:
    """Of the test RMSE to stepwise regression's."""
    known = first_part(record)
    seen, grid = known.readings, make_grid(known, with_time=True)
    test = record.readings.after(seen.days[-1])
    whole = Series(np.r_[seen.days, test.days], np.r_[seen.values, test.values])
    days = np.arange(grid.days[0], test.days[-1] + 1, grid.inputs.step)
    peeking = tune_vmd(resample(whole, days), PAPER, 0, silent)
    backbone = StateSpace.fit("backbone", known.basis, known.loads, seen, known.reliability)
    models = {
        "stepwise": Regression.fit(known.basis, known.loads, seen),
        "the paper's protocol": learn_modes(known, grid, backbone, peeking, PAPER, 0, silent),
        "without look-ahead": train_hybrid(known, PAPER, 0, silent),
    }
    loads = record.environment.loads(known.basis.start, test.days[-1])
    errors = {n: rmse(total(m.parts(loads, test.days)) - test.values) for n, m in models.items()}
    reference = errors.pop("stepwise")
    return {name: error / reference for name, error in errors.items()}


def main() -> None:
    with threadpool_limits(1):
        table = pd.DataFrame([{"record": name} | ratios(record) for name, record in points()])
    table = table.groupby("record", sort=False).agg(geometric_mean)
    if len(real := table.drop("simulated")):
        table.loc["all real"] = real.agg(geometric_mean)
    print(table.T.round(2).to_string())
    print("The paper reports about 0.42, on a dam whose record is not public.")


if __name__ == "__main__":
    main()
