"""The CPU time of ten times the pits, lifts and area: python -m benchmarks.compaction_growth"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.compaction_speed import full_pits, noisy_track, rolled_site, use_every_member
from benchmarks.harness import cpu_seconds
from benchmarks.sites import SIZES, Size
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.workflows.compaction_model import calibrate_zones, choose, predict_file
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import view_lift
from dam_gui.workflows.lifts import assess_lift


def costs(folder: Path, size: Size) -> dict[str, float]:
    project = rolled_site(folder / f"{size.pits}.damproj", size.pits, size.lifts, 3, 20)
    import_frame(project, "roller", noisy_track(size.lanes, 100, size.lifts), "simulated", "last")
    choose(project, "", Specification(target=2.18))
    full_pits(size.pits).to_csv(table := folder / "pits.csv", index=False)
    assess = partial(assess_lift, project, "last")
    found = {
        "calibrate": cpu_seconds(partial(calibrate_zones, project), 1),
        "assess": cpu_seconds(assess, 4),
        "view the lift": cpu_seconds(partial(view_lift, project, "last"), 5),
        "predict": cpu_seconds(partial(predict_file, project, table), 3),
    }
    use_every_member(project)
    return found | {"assess, slowest model": cpu_seconds(assess, 2)}


def main() -> None:
    with TemporaryDirectory() as folder:
        table = pd.DataFrame({n: costs(Path(folder), SIZES[n]) for n in ("usual", "ten times")})
    print(table.assign(growth=table["ten times"] / table["usual"]).round(3).to_string())


if __name__ == "__main__":
    main()
