"""The commands that judge readings, and keep the alarms and limits."""

import argparse
from dataclasses import astuple, replace
from datetime import date

from dam_gui.commands.console import Commands, add_command, print_frame, print_rows, remark
from dam_gui.commands.opening import open_project
from dam_gui.commands.settlement import add_points, remark_out_of_date
from dam_gui.support.language import captioned, for_scripts, prose, tr
from dam_gui.support.messages import message

_LIMITS = {
    "value": "on the reading, up or down",
    "rate": "on the change over a month",
    "difference": "on the difference from the nearest point",
    "overdue": "on the days since the last reading",
}


def register(commands: Commands) -> None:
    add_points(
        add_command(commands, "check", _check, "Judges the readings, and prints the new ones.")
    )

    alarms = add_command(commands, "alarms", _alarms, "Lists the alarms, and acknowledges them.")
    alarms.add_argument("--acknowledge", type=int, action="append", metavar="NUMBER")
    alarms.add_argument("--by", default="", metavar="NAME")
    alarms.add_argument("--comment", default="")

    limits = add_command(commands, "limits", _limits, "Lists the limits, and sets them.")
    add_points(limits)
    for name, meaning in _LIMITS.items():
        limits.add_argument(f"--{name}", type=float, metavar="X", help=f"{meaning}; 0 for none")
    limits.add_argument("--level", choices=["action", "warning"], default="action")
    limits.add_argument("--direction", choices=["positive", "negative"], default="")
    stages = ["filling", "pause", "rest", "impoundment", "operation"]
    limits.add_argument("--stage", choices=stages, default="")


def _check(options: argparse.Namespace) -> None:
    from dam_gui.workflows.checking import check_named, check_table

    states = check_named(open_project(options.project, needing="settlement"), options.point)
    for point in states:
        if point.out_of_date:
            remark_out_of_date(point.name)
        if point.reviewed.judged is None or any(not a.holds_back for a in point.open_alarms):
            remark(captioned(point.name, prose(point.reasons) or message("point.no_new_reading")))
    trained = [point for point in states if point.watched.trained_until is not None]
    with for_scripts():
        print_frame(check_table(states if options.point or not trained else trained))


def _alarms(options: argparse.Namespace) -> None:
    from dam_gui.settlement.monitoring.alarms import Acknowledgement
    from dam_gui.support.clock import day_text
    from dam_gui.workflows.checking import acknowledge, list_alarms

    project = open_project(options.project)
    if options.acknowledge:
        acknowledge(
            project, options.acknowledge, Acknowledgement(options.by, date.today(), options.comment)
        )
    with for_scripts():
        rows = [
            (
                alarm.number,
                alarm.point,
                alarm.episode.kind,
                *map(day_text, (alarm.episode.onset, alarm.episode.raised, alarm.episode.last)),
                prose(alarm.reasons),
                *(astuple(alarm.acknowledgement) if alarm.acknowledgement else ("", "", "")),
            )
            for alarm in list_alarms(project)
        ]
    print_rows("number point kind onset raised last reason by on comment", rows)


def _limits(options: argparse.Namespace) -> None:
    from dam_gui.project.alarms import EVERY_POINT
    from dam_gui.settlement.monitoring.limits import Grade, Limits
    from dam_gui.workflows.checking import entered_limits, set_limits

    project = open_project(options.project)
    given = {name: getattr(options, name) for name in _LIMITS}
    if changes := {name: limit or None for name, limit in given.items() if limit is not None}:
        grade = Grade(options.level, options.direction, options.stage)
        entered, names = entered_limits(project).get(grade, {}), options.point or [EVERY_POINT]
        set_limits(project, {n: replace(entered.get(n, Limits()), **changes) for n in names}, grade)
        remark(tr("The limits are stored."))
    graded = len(every := entered_limits(project)) > 1
    rows = [
        (name, *astuple(own), *astuple(grade) * graded)
        for grade, by_point in every.items()
        for name, own in by_point.items()
        if grade == Grade() or own != Limits()
    ]
    print_rows("point value rate difference overdue" + " level direction stage" * graded, rows)
