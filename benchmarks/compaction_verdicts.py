"""Verdicts on simulated lifts, the live map's cost, and what the roller's own measure gains:
python -m benchmarks.compaction_verdicts [verdicts] [live] [measure]
"""

import sys
import time
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import scratch_project
from dam_gui.compaction.density.settings import Settings
from dam_gui.presentation.plots.lift_map import draw_lift
from dam_gui.presentation.plots.render import start_without_window, to_png
from dam_gui.support.geometry import Dam
from dam_gui.workflows.compaction_model import choose
from dam_gui.workflows.dam import set_dam
from dam_gui.workflows.following import Following, follow_logs
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_register import view_lift
from dam_gui.workflows.lifts import assess_lift
from dam_gui.workflows.specifying import specify
from tools.simulated_rolling import AXIS, DRUM, boundary, driven, on_site
from tools.simulated_sites import pit_frame

LIFTS, LANES, LENGTH = 200, 8, 40


def verdicts() -> None:
    """Every lane has just the 8 passes required. Half the lifts have one defect of 10 to 12 m²."""
    found: Counter[tuple[str, str]] = Counter()
    for seed in range(LIFTS):
        rng = np.random.default_rng(seed)
        spacing, lane = rng.uniform(1.7, 1.95), int(rng.integers(1, LANES - 1))
        # Of a lane, only what its neighbours do not overlap goes short.
        metres, start = rng.uniform(10, 12) / (2 * spacing - DRUM), rng.uniform(2, 28)
        fault = [{}, {"early": (lane, metres)}, {}, {"quiet": (lane, start, start + metres)}][
            seed % 4
        ]
        how = {"spacing": spacing, "lost": rng.uniform(0, 0.03), "step": rng.choice([0.2, 0.5, 1])}
        with scratch_project() as project:
            import_frame(
                project, "roller", driven([8] * LANES, LENGTH, seed, **how, **fault), "log", "A"
            )
            import_frame(project, "boundary", boundary(LENGTH, LANES, spacing), "edge", "A")
            specify(project, "", {"min_vibrating": 8, "max_speed": 3})
            found[next(iter(fault), "well rolled"), assess_lift(project, "A").verdict.name] += 1
    print(
        *(f"{kind}: {verdict} {count}" for (kind, verdict), count in sorted(found.items())),
        sep="\n",
    )


def live() -> None:
    """4,000 m² over a logged lift, with a model: a look at 2 s of new lines, and the drawing."""
    start_without_window()
    with scratch_project() as project:
        import_frame(project, "pits", pit_frame(), "pits")
        import_frame(project, "roller", driven([10] * 21, 100, hours=-24), "log", "below")
        import_frame(project, "boundary", boundary(100, 21), "edge", "A")
        specify(
            project, "", {"target": 2.17, "min_vibrating": 8, "max_speed": 3, "max_thickness": 0.35}
        )
        set_dam(project, Dam(AXIS))
        lines = driven([10] * 21, 100, 1, z=100.3, lost=0.015).to_csv(index=False).splitlines(True)
        path = project.path.with_name("live.csv")
        following = Following((path,), "A")
        for share in (0.01, 0.05, 0.25, 0.5, 0.75, 1):
            for end in (int(share * len(lines)) - 20, int(share * len(lines))):
                path.write_text("".join(lines[:end]))
                start = time.process_time()
                following = follow_logs(project, following)
                to_png(
                    partial(draw_lift, view_lift(project).assessment, "verdict", None), 1000, 450, 1
                )
            print(f"{end} fixes: {time.process_time() - start:.2f} s", *following.remarks)


def measure() -> None:
    """The fill's stiffness varies in a way that no other input shows; the roller feels it, with
    noise that is half as large. How much a real roller tells is for a site's own pits to show."""

    def hidden(frame: pd.DataFrame) -> np.ndarray:
        along, across = AXIS.to_dam(frame[["x", "y"]].to_numpy()).T
        return np.sin(along / 5) + np.cos(across / 4 + along / 11)

    for inputs in (("passes", "moisture", "p5"), ("passes", "moisture", "p5", "cmv")):
        rng, errors = np.random.default_rng(0), []
        for seed in range(3):
            log = driven([12] * LANES, 60, seed)
            log["cmv"] = 50 + 8 * (hidden(log) + rng.normal(0, 0.5, len(log)))
            pits = pd.DataFrame(on_site(*rng.uniform((1, 0), (59, 13), (60, 2)).T)).assign(lift="A")
            pits["dry_density"] = 2.2 + 0.02 * hidden(pits) + rng.normal(0, 0.008, 60)
            pits = pits.assign(moisture=rng.normal(8.5, 0.3, 60), p5=rng.normal(42, 3, 60))
            with scratch_project() as project:
                import_frame(project, "roller", log, "log", "A")
                import_frame(project, "pits", pits, "pits")
                choose(project, "", Settings(inputs))
                specify(project, "", {"target": 2.15})
                result = assess_lift(project, "A")
            truth = 2.2 + 0.02 * hidden(pd.DataFrame(result.cells.centres(), columns=["x", "y"]))
            errors.append(np.sqrt(np.nanmean((result.density - truth) ** 2)))
        print(f"{', '.join(inputs)}: the map's RMSE is {np.mean(errors):.4f} g/cm³")


if __name__ == "__main__":
    for part in (verdicts, live, measure):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
