"""The calibrate, predict, assess, lifts and sign commands."""

import argparse
from pathlib import Path

from dam_gui.commands import lifts
from dam_gui.commands.console import (
    Commands,
    add_command,
    console_progress,
    print_frame,
    print_rows,
    remark,
    seed,
)
from dam_gui.commands.opening import open_project
from dam_gui.support.language import captioned, for_scripts, tr
from dam_gui.support.messages import words

_MODELS = ["default", "ifa-rf", "rf", "bpnn", "mlr"]


def register(commands: Commands) -> None:
    parser = add_command(commands, "calibrate", _calibrate, "Tunes and trains on the test pits.")
    parser.add_argument("--seed", type=seed)
    parser.add_argument("--zone", help="only this zone")
    parser.add_argument("--input", action="append", help="use just these inputs; may be repeated")

    parser = add_command(commands, "predict", _predict, "Predicts density for a table of inputs.")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--model", choices=[*_MODELS, "all"], default="default")
    parser.add_argument("--zone", help="for rows that name none")

    parser = add_command(commands, "assess", _assess, "Judges every cell of a lift.")
    parser.add_argument("lift", metavar="LIFT")
    parser.add_argument("--min-density", type=float, metavar="X", help="g/cm³; default: the zone's")
    parser.add_argument("--min-passes", type=int, metavar="N", help="vibrating passes")
    parser.add_argument("--drum-width", type=float, metavar="M", help="default 2.13")
    parser.add_argument("--cell", type=float, metavar="M", help="default 0.5, or an export's own")
    parser.add_argument("--zone", help="where the lift's pits do not say")
    parser.add_argument("--by", default="", metavar="NAME", help="for the register")

    add_command(commands, "lifts", _lifts, "Lists the lifts, with their verdicts.")

    parser = add_command(commands, "sign", _sign, "Adds to a lift's register.")
    parser.add_argument("lift", metavar="LIFT")
    parser.add_argument("action", choices=["re-rolled", "retested", "released", "withdrawn"])
    parser.add_argument("--second", default="", metavar="NAME", help="to release against the map")
    parser.add_argument("--by", required=True, metavar="NAME")
    parser.add_argument("--comment", default="")
    parser.add_argument("--pit", default="", help="the pit that was retested")
    parser.add_argument("--retest", default="", help="the pit that retested it")
    lifts.register(commands)


def _calibrate(options: argparse.Namespace) -> None:
    import pandas as pd

    from dam_gui.presentation.labels import zone_label
    from dam_gui.presentation.model_tables import flag_lines, model_lines
    from dam_gui.workflows.compaction_model import calibrate_zones, view_zone

    project = open_project(options.project)
    done = calibrate_zones(project, options.zone, options.seed, options.input, console_progress())
    for reason in done.refused.values():
        remark(reason)
    rows = []
    for zone, calibration in done.by_zone.items():
        view = view_zone(project, zone)
        for line in model_lines(calibration) + (flag_lines(view.review) if view else []):
            remark(captioned(zone_label(zone), line) if zone else line)
        for model, score in calibration.scores.items():
            rows.append(
                {"model": model, **vars(score.agreement), "coverage": score.coverage, "zone": zone}
            )
    print_frame(pd.DataFrame(rows))


def _predict(options: argparse.Namespace) -> None:
    from dam_gui.workflows.compaction_model import predict_file

    models = _MODELS if options.model == "all" else [options.model]
    done = predict_file(
        open_project(options.project, needing="compaction"), options.file, models, options.zone
    )
    for line in done.remarks:
        remark(line)
    print_frame(done.table.round(6))


def _assess(options: argparse.Namespace) -> None:
    import numpy as np
    import pandas as pd

    from dam_gui.presentation.labels import label_of
    from dam_gui.presentation.lift_tables import cell_columns, summary_lines
    from dam_gui.workflows.lift_register import signed_lift
    from dam_gui.workflows.lifts import Overrides, assess_lift

    overrides = Overrides(
        options.min_density, options.min_passes, options.drum_width, options.cell, options.zone
    )
    project = open_project(options.project)
    if (signed := signed_lift(project, options.lift)) and signed.assessment:
        result = signed.assessment
        remark(words("release.frozen", lift=result.lift))
        remark(tr("This is the signed assessment; no option has been applied."))
        if signed.status.out_of_date:
            remark(
                tr("Its log or pits have changed since. Check whether the release should stand.")
            )
    else:
        result = assess_lift(project, options.lift, overrides, options.by, console_progress())
    remark(tr("Lift {lift}: {verdict}", lift=result.lift, verdict=label_of(result.verdict)))
    for line in (*summary_lines(result), *result.acceptance.blockers, *result.remarks):
        remark(line)
    with for_scripts():
        cells = cell_columns(result)
    columns = {}
    for name, values in cells.items():
        # Cells share few distinct values, so each is spelled once: far quicker.
        codes, distinct = pd.factorize(values)
        columns[name] = np.array([*map(str, distinct.tolist()), ""], dtype=object)[codes]
    print_frame(pd.DataFrame(columns, dtype=object))


def _lifts(options: argparse.Namespace) -> None:
    from dam_gui.workflows.lift_register import latest_lifts

    rows = [
        (
            lift.name,
            lift.zone,
            lift.rolled.isoformat() if lift.logged else "",
            lift.summary and lift.summary.verdict.name.lower(),
            round(lift.summary.passing, 2) if lift.summary and lift.summary.logged else None,
            int(lift.out_of_date),
            lift.entries[-1].action if lift.entries else "",
        )
        for lift in latest_lifts(open_project(options.project))
    ]
    print_rows("lift zone rolled verdict passing out_of_date state", rows)


def _sign(options: argparse.Namespace) -> None:
    from dam_gui.workflows.lift_register import record

    details = options.by, options.comment, options.pit, options.retest, options.second
    record(open_project(options.project), options.lift, options.action, *details)
