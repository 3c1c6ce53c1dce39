"""The commands that state things about zones and lifts, and hand their patches to the site."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from dam_gui.commands.console import Commands, add_command, iso_date, print_rows, remark
from dam_gui.commands.opening import open_project
from dam_gui.support.errors import InputError
from dam_gui.support.language import LANGUAGES, for_scripts, tr

_CRITERIA = {
    "min-density": "density",
    "min-compaction": "compaction",
    "min-relative-density": "relative",
    "max-porosity": "porosity",
}
_OPTIONS = {"min_vibrating": "min-passes", "least_pits": "min-pits", "largest_patch": "max-patch"}
_LIMITS = (
    *("min_vibrating", "min_static", "max_speed", "max_thickness", "min_moisture", "max_moisture"),
    *("optimum_moisture", "dry_of_optimum", "wet_of_optimum", "area_share", "largest_patch"),
    *("least_pits", "pit_area", "pit_volume", "pit_share", "pit_floor", "specific_gravity"),
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "specify", _specify, "Sets a zone's limits; `none` removes one.")
    parser.add_argument("--zone", metavar="NAME")
    parser.add_argument(
        "--from", dest="since", type=iso_date, metavar="DATE", help="only later lifts"
    )
    criteria = parser.add_mutually_exclusive_group()
    for option, name in _CRITERIA.items():
        criteria.add_argument(
            f"--{option}", dest=name, type=_limit, default=argparse.SUPPRESS, metavar="X"
        )
    for name in _LIMITS:
        parser.add_argument(
            f"--{_option(name)}", dest=name, type=_limit, default=argparse.SUPPRESS, metavar="X"
        )
    parser.add_argument(
        "--reference", nargs=3, type=float, action="append", metavar=("P5", "MAX", "MIN")
    )
    parser.add_argument(
        "--sieve", nargs=3, type=float, action="append", metavar=("MM", "MIN", "MAX")
    )

    parser = add_command(commands, "trial", _trial, "Proposes limits from a rolling trial.")
    parser.add_argument("lifts", nargs="+", metavar="LIFT")
    parser.add_argument("--min-density", type=float, metavar="X", help="default: the zone's")
    parser.add_argument("--apply", action="store_true", help="make it the specification")

    parser = add_command(commands, "rollers", _rollers, "Lists or sets the rollers' drum widths.")
    parser.add_argument("--set", nargs=2, action="append", default=[], metavar=("NAME", "M"))

    parser = add_command(commands, "setup", _setup, "States what a lift's records lack.")
    parser.add_argument("lift", metavar="LIFT")
    parser.add_argument("--zone", metavar="NAME", help='"" is the zone with no name')
    parser.add_argument("--thickness", type=float, metavar="M", help="where it is not measured")
    parser.add_argument("--vibrating", action="store_true", help="passes with no record vibrated")
    parser.add_argument("--boundary", type=Path, metavar="FILE.dxf")
    parser.add_argument("--layer", help="the drawing's, where it has several outlines")
    parser.add_argument("--pit", action="append", default=[], help="a pit that belongs to it")

    parser = add_command(commands, "regroup", _regroup, "Splits, renames, merges or removes lifts.")
    parser.add_argument("action", choices=["split", "rename", "merge", "remove"])
    parser.add_argument("lifts", nargs="+", metavar="LIFT")
    parser.add_argument(
        "--to", nargs="+", default=[], metavar="NAME", help="a split without it only proposes"
    )
    parser.add_argument("--zones", type=Path, metavar="FILE.dxf", help="outlines, a layer a zone")

    parser = add_command(commands, "patches", _patches, "Lists a lift's weak patches.")
    parser.add_argument("lift", metavar="LIFT")
    parser.add_argument("--to", type=Path, metavar="FILE", help="a .pdf slip, or a .dxf drawing")
    parser.add_argument("--language", choices=LANGUAGES)


def _option(name: str) -> str:
    return _OPTIONS.get(name, name.replace("_", "-"))


def _limit(text: str) -> float | None:
    return None if text == "none" else float(text)


def _specify(options: argparse.Namespace) -> None:
    from dam_gui.compaction.acceptance.specification import Reference, SieveLimit, Specification
    from dam_gui.support.clock import days_of
    from dam_gui.workflows.specifying import specify

    given, usual = vars(options), Specification()
    changes: dict[str, Any] = {
        n: getattr(usual, n) if given[n] is None else given[n] for n in _LIMITS if n in given
    }
    for criterion in set(_CRITERIA.values()) & set(given):
        changes |= {"criterion": criterion, "target": given[criterion]}
    if options.reference:
        changes["references"] = tuple(
            Reference(p5, most, least or None) for p5, most, least in options.reference
        )
    if options.sieve:
        changes["envelope"] = tuple(SieveLimit(*row) for row in options.sieve)
    since = float(days_of(options.since)) if options.since else None
    zone, rule = specify(open_project(options.project), options.zone, changes, since)
    criterion = next(option for option, name in _CRITERIA.items() if name == rule.criterion)
    limits = {criterion: rule.target} | {_option(name): getattr(rule, name) for name in _LIMITS}
    rows = [(name, f"{value:g}") for name, value in limits.items() if value is not None]
    rows += [("reference", f"{r.p5:g} {r.densest:g} {r.loosest or 0:g}") for r in rule.references]
    rows += [("sieve", f"{s.size:g} {s.least:g} {s.most:g}") for s in rule.envelope]
    print_rows("zone limit value", [(zone, *row) for row in rows])


def _trial(options: argparse.Namespace) -> None:
    from dam_gui.presentation.lift_tables import proposal_text, trial_rows
    from dam_gui.workflows.specifying import changes_between, rolling_trial, specify

    project = open_project(options.project)
    zone, rule, trial = rolling_trial(project, options.lifts, options.min_density)
    if options.apply:
        if not trial.proposal:
            raise InputError(proposal_text(trial))
        specify(project, zone, changes_between(rule, trial.proposal))
    remark(proposal_text(trial))
    rows = [[round(value, 4) for value in row] for row in trial_rows(trial)]
    print_rows("thickness passes pits density lower settlement", rows)


def _rollers(options: argparse.Namespace) -> None:
    from dam_gui.workflows.specifying import drum_widths, set_drum_widths

    project = open_project(options.project)
    try:
        widths = {name: _limit(width) for name, width in options.set}
    except ValueError:
        raise InputError(tr("A drum's width is a number of metres.")) from None
    if widths:
        set_drum_widths(project, widths)
    print_rows("roller drum_width", drum_widths(project).items())


def _setup(options: argparse.Namespace) -> None:
    from dam_gui.workflows.lift_register import named_lift
    from dam_gui.workflows.lifts import set_boundary, set_up_lift
    from dam_gui.workflows.regrouping import assign_pits, sole_outline

    project = open_project(options.project)
    view = named_lift(project, options.lift)
    lift, old = view.status.name, view.setup
    stated = old.stated | ({} if options.thickness is None else {"thickness": options.thickness})
    vibrating = old.unrecorded_vibrate or options.vibrating
    zone = old.zone if options.zone is None else options.zone
    setup = replace(old, zone=zone, stated=stated, unrecorded_vibrate=vibrating)
    setup.check()
    corners = sole_outline(options.boundary, options.layer) if options.boundary else None
    if options.pit:
        assign_pits(project, options.pit, lift)
    if corners is not None:
        set_boundary(project, lift, corners, options.boundary.name)
    if setup != old:
        set_up_lift(project, lift, setup)


def _regroup(options: argparse.Namespace) -> None:
    from dam_gui.support.clock import time_text
    from dam_gui.workflows import regrouping

    project, (lift, *more) = open_project(options.project), options.lifts
    joins = options.action in ("rename", "merge")
    if (more and options.action != "merge") or (joins and len(options.to) != 1):
        raise InputError(
            tr("Only a merge takes several lifts; it and a renaming need one name (--to).")
        )
    if joins:
        regrouping.merge_lifts(project, options.lifts, options.to[0])
    elif options.action == "remove":
        regrouping.remove_lift(project, lift)
    else:
        proposed = regrouping.propose_split(project, lift, options.zones)
        if options.to:
            regrouping.split_lift(project, lift, proposed, options.to)
        rows = [
            (
                name,
                p.part.zone,
                time_text(p.first),
                time_text(p.last),
                round(p.elevation, 2),
                p.fixes,
            )
            for p, name in zip(proposed, options.to or [p.part.lift for p in proposed], strict=True)
        ]
        print_rows("lift zone first last elevation fixes", rows)


def _patches(options: argparse.Namespace) -> None:
    from dam_gui.presentation.labels import advice_text, cause_text
    from dam_gui.project.reports import Subject
    from dam_gui.workflows.patches import current_map, write_drawing
    from dam_gui.workflows.publishing import write_report

    project = open_project(options.project)
    result = current_map(project, options.lift)
    if options.to and options.to.suffix.lower() == ".dxf":
        write_drawing(project, options.to, options.lift)
    elif options.to:
        write_report(project, Subject("slip", lift=options.lift), options.to, options.language)
    rows = []
    with for_scripts():
        for number, p in enumerate(result.patches, 1):
            on_dam = result.axis.to_dam([(p.x, p.y)])[0] if result.axis else (float("nan"),) * 2
            figures = (round(value, 2) for value in (p.area, p.length, p.width, p.x, p.y, *on_dam))
            rows.append(
                (number, p.verdict.name.lower(), *figures, cause_text(p.cause), advice_text(p))
            )
    print_rows("patch verdict area length width x y chainage offset cause advice", rows)
