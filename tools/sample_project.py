"""Writes the sample of the current project format: `python -m tools.sample_project`.

Run it once for each new format, and never again for a released one. All its content is synthetic.
"""

import json
import shutil
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PySide6.QtGui import QImage

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.density.settings import Settings as ForestSettings
from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.presentation.plots.render import png_of
from dam_gui.project import Project
from dam_gui.project.alarms import FIRST_LIMITS
from dam_gui.project.history import Signed
from dam_gui.project.migrations import FORMAT_VERSION
from dam_gui.project.register import Event, Instrument
from dam_gui.project.reports import Subject
from dam_gui.project.reviewed import EXCLUSION, Channel
from dam_gui.project.series import Proposal
from dam_gui.project.site import Site
from dam_gui.project.views import View
from dam_gui.settlement.construction.slab import Criteria
from dam_gui.settlement.forecast.scenarios import Scenario, move_to
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import TrainingChoice
from dam_gui.settlement.models.registry import compared
from dam_gui.settlement.monitoring.alarms import Acknowledgement
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import Stage
from dam_gui.settlement.simulate import Behaviour, simulate_environment, simulate_point
from dam_gui.support.geometry import Axis, Dam, Outline
from dam_gui.workflows import (
    checking,
    data_review,
    lift_register,
    lifts,
    point_moves,
    regrouping,
    undoing,
)
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.comparing import with_models
from dam_gui.workflows.construction import set_criteria, set_stages
from dam_gui.workflows.dam import set_dam
from dam_gui.workflows.exploring import save_view
from dam_gui.workflows.fitting import choose_training, fit_points
from dam_gui.workflows.forecasting import load_points, save_scenario
from dam_gui.workflows.importing import import_file, import_frame
from dam_gui.workflows.publishing import set_site, write_report
from dam_gui.workflows.specifying import set_drum_widths
from tests.project.formats.printing import FOLDER, printed
from tools.simulated_sites import START, add_series, pit_frame, track_frame, wide_frame

_SIGNER = "synthetic"


def add_settlement(project: Project, scratch: Path) -> None:
    environment = simulate_environment(4, seed=0)
    read = simulate_point(environment, Behaviour(), seed=0, spacing=14)
    stepped = Series(read.days, read.values + 8 * (read.days > read.days[-5]))
    add_series(project, "environment", environment.series)
    wide_frame({"P1": stepped, "测点2": read}).to_csv(scratch / "readings.csv", index=False)
    import_file(project, "readings", scratch / "readings.csv")
    add_series(project, "readings", {"undone": read[:3]})
    undoing.undo(project)
    data_review.save_instruments(project, [Instrument("P1", "marker", 10, 0, 470, 60)])
    data_review.add_events(project, [Event(datetime(2008, 6, 1), "earthquake", None, "felt")])
    stamp = int(read.days[20]) * 86_400_000_000
    data_review.decide(
        project, Channel("readings", "P1"), [Proposal(EXCLUSION, stamp, stamp, 0)], True
    )
    fit_points(project, ["P1"], datetime(2010, 6, 30))
    with_models(project, load_points(project, ["P1"]), compared())
    set_dam(project, Dam(Axis((0, 0), (90, 40)), Outline(((-90, 410), (0, 474), (90, 410)))))
    choose_training(project, TrainingChoice(seed=5))
    checking.set_limits(project, {"测点2": Limits(value=60)})
    with project.write() as db:
        FIRST_LIMITS.put(db, "", Limits(value=900))
    first = checking.check_points(project).alarms[0].number
    checking.acknowledge(project, [first], Acknowledgement(_SIGNER, date(2011, 1, 5), "seen"))
    save_scenario(project, Scenario("down", move_to(environment.last_day, 462, 457, 0.5)))
    add_series(project, "fill", {"plate": Series(read.days[:30], np.arange(30.0).clip(0, 20))})
    add_series(
        project,
        "readings",
        {"plate": Series(read.days[:30], read.values[:30] + 9 * np.arange(30).clip(0, 20))},
    )
    fit_points(project, ["plate"], since=datetime(2007, 1, 10))
    save_view(project, "剖面", View("profile", ("P1", "plate"), ("level",), dates=(read.days[9],)))
    set_criteria(project, Criteria(4, 6, ("测点2",)))
    set_stages(project, [Stage("rest", read.days[20])], read.days[30])


def add_compaction(project: Project, scratch: Path) -> None:
    pits = pit_frame(20)
    pits.loc[15:, ["lift", "x", "y"]] = [("A", 2.0 * i + 1, 1.0) for i in range(5)]
    sieves = {"sample": "P0", "size_mm": [0.1, 1, 5, 40], "passing_pct": [5, 30, 58, 100]}
    weather = {"time": pd.date_range(START, periods=4, freq="h"), "humidity": [50, 52, 55, 60]}
    for kind, frame in (("pits", pits), ("sieves", sieves), ("weather", weather)):
        import_frame(project, kind, pd.DataFrame(frame), _SIGNER)
    import_frame(project, "roller", track_frame([10, 4], length=10), _SIGNER, "A")
    fixes = "".join(f"2024-06-02 08:00:0{i},30.00000{i},104.0\n" for i in range(9))
    (scratch / "degrees.csv").write_text(f"time,latitude,longitude\n{fixes}")
    import_file(project, "roller", scratch / "degrees.csv")
    lifts.set_boundary(project, "A", np.array([(1, 0), (9, 0), (9, 4), (1, 4)], float))
    lifts.set_up_lift(project, "A", lifts.LiftSetup(stated={"thickness": 0.3}))
    for choice in (ForestSettings(most_trees=60), Specification(target=2.15), SieveConvention()):
        choose(project, "", choice)
    set_drum_widths(project, {"R1": 2.2})
    regrouping.merge_lifts(project, ["degrees"], "B")
    regrouping.assign_pits(project, ["P15"], "A")
    lifts.assess_lift(project, "A", person=_SIGNER)
    lift_register.record(project, "A", "re-rolled", _SIGNER, "second lane")


def add_edits(project: Project) -> None:
    """Two overlapping files of each sort, and a point that is renamed and retired."""
    for days in ([1], [1, 2]):
        dates = [datetime(2009, 1, day) for day in days]
        import_frame(project, "readings", pd.DataFrame({"date": dates, "old": days}), _SIGNER)
        sieves = pd.DataFrame({"sample": "spare", "size_mm": days, "passing_pct": 50})
        import_frame(project, "sieves", sieves, _SIGNER)
    point_moves.rename(project, "old", "spare", Signed(_SIGNER, "misnamed"))
    point_moves.retire(project, "spare", Signed(_SIGNER, "broken"))


def main() -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        project = Project.create(scratch / "sample.damproj")
        logo = QImage(8, 8, QImage.Format.Format_RGB32)
        logo.fill(0x1F6FB5)
        set_site(project, Site("示例 (synthetic)", png_of(logo)))
        add_edits(project)
        add_settlement(project, scratch)
        add_compaction(project, scratch)
        issued = {"changes": {"number": "1", "notes": "dry"}, "issuer": _SIGNER}
        write_report(project, Subject("slip", lift="A"), scratch / "slip.pdf", **issued)
        shutil.copy(project.path, FOLDER / f"{FORMAT_VERSION}.damproj")
        numbers = json.dumps(printed(project.path), indent=1, ensure_ascii=False)
    (FOLDER / f"{FORMAT_VERSION}.json").write_text(numbers + "\n", "utf-8")


if __name__ == "__main__":
    main()
