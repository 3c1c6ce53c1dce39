"""The commands that write, issue and reprint reports, and a year's characteristic values."""

import argparse
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dam_gui.commands.console import (
    Commands,
    add_command,
    console_progress,
    iso_date,
    print_rows,
    remark,
)
from dam_gui.commands.opening import open_project
from dam_gui.support.errors import InputError
from dam_gui.support.language import LANGUAGES, for_scripts, tr

if TYPE_CHECKING:
    from dam_gui.project.reports import Subject


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "review", _review, "Imports, checks and writes the monthly report."
    )
    _add_paperwork(parser)
    parser.add_argument("--month", type=_month, metavar="YYYY-MM", help="as it stood at its end")
    for kind in ("readings", "environment"):
        parser.add_argument(f"--{kind}", type=Path, action="append", default=[], metavar="FILE")

    parser = add_command(commands, "report", _report, "Writes a report.")
    parser.add_argument(
        "subject", choices=["settlement", "construction", "yearly", "compaction", "fill"]
    )
    _add_paperwork(parser)
    parser.add_argument(
        "--point", action="append", default=[], help="only this point; may be repeated"
    )
    parser.add_argument(
        "--lift", default="", help="this lift's sheet, in place of the model's report"
    )
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--date", type=iso_date, help="construction: as it stood on this day")
    when.add_argument(
        "--year",
        type=_year,
        metavar="YYYY",
        help="yearly, fill; default: the latest past January",
    )
    when.add_argument("--month", type=_month, metavar="YYYY-MM", help="fill; default: the latest")
    parser.add_argument(
        "--elevations", type=float, nargs=2, metavar="M", help="fill: only between these"
    )
    parser.add_argument("--section", default="", help="construction: only this section")
    parser.add_argument("--scenario", default="", help="construction: under this plan")

    parser = add_command(
        commands, "reports", _reports, "Lists the issued reports, or reprints one."
    )
    parser.add_argument("--reprint", nargs=2, metavar=("NUMBER", "FILE"))

    parser = add_command(
        commands, "statistics", _statistics, "Prints a year's characteristic values."
    )
    parser.add_argument("--year", type=_year, metavar="YYYY", help="default: as for `report`")


def _add_paperwork(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=".pdf or .docx; yearly also .xlsx")
    parser.add_argument("--language", choices=LANGUAGES)
    stored = parser.add_argument_group("stored with the report")
    for name in ("number", "conclusions", "notes"):
        stored.add_argument(f"--{name}", metavar="TEXT")
    stored.add_argument("--signers", nargs="*", metavar="ROLE")
    stored.add_argument("--views", nargs="*", metavar="NAME", help="saved in the window")
    stored.add_argument("--with", dest="wanted", nargs="+", default=[], metavar="SECTION")
    stored.add_argument("--without", nargs="+", default=[], metavar="SECTION")
    stored.add_argument("--issue", metavar="NAME", help="keep it in the project, in this name")


def _month(text: str) -> datetime:
    return _start(text, "%Y-%m", "a month such as 2024-12")


def _year(text: str) -> datetime:
    return _start(text, "%Y", "a year such as 2024")


def _start(text: str, form: str, wanted: str) -> datetime:
    try:
        return datetime.strptime(text, form)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}") from None


def _subject(kind: str, options: argparse.Namespace) -> Subject:
    from dam_gui.project.reports import Subject
    from dam_gui.support.clock import Period, days_of

    given = {
        n: float(days_of(day))
        for n in ("date", "month", "year")
        if (day := getattr(options, n, None))
    }
    if not given:
        return Subject(kind)
    ((name, day),) = given.items()
    if name not in _PERIODS.get(kind, ()):
        raise InputError(tr("This report takes no --{option}.", option=name))
    period = (
        Period(day // 1, day // 1)
        if name == "date"
        else Period.around(day, "M" if name == "month" else "Y")
    )
    return Subject(kind, period, latest=False)


_PERIODS = {
    "monthly": ["month"],
    "yearly": ["year"],
    "fill": ["month", "year"],
    "construction": ["date"],
}


def _paperwork(options: argparse.Namespace) -> dict[str, Any]:
    given = vars(options)
    changes: dict[str, Any] = {
        n: given[n].strip() for n in ("number", "conclusions", "notes") if given[n] is not None
    }
    changes |= {
        name: tuple(given[name]) for name in ("signers", "views") if given[name] is not None
    }
    if sections := dict.fromkeys(options.wanted, True) | dict.fromkeys(options.without, False):
        changes["sections"] = sections
    return {"changes": changes, "issuer": options.issue}


def _review(options: argparse.Namespace) -> None:
    from dam_gui.workflows.monthly import monthly_review

    files = [
        (kind, path) for kind in ("environment", "readings") for path in getattr(options, kind)
    ]
    project, subject = (
        open_project(options.project, needing="settlement"),
        _subject("monthly", options),
    )
    made = options.file, options.language, console_progress(), subject
    for line in monthly_review(project, files, *made, **_paperwork(options)):
        remark(line)


def _report(options: argparse.Namespace) -> None:
    from dam_gui.workflows.publishing import write_report

    kind = options.subject.replace("compaction", "lift" if options.lift else "model")
    subject = _subject(kind, options)
    if kind == "settlement":
        subject = replace(subject, points=tuple(options.point))
    elif kind == "construction":
        subject = replace(subject, section=options.section, plan=options.scenario)
    elif kind == "lift":
        subject = replace(subject, lift=options.lift)
    elif kind == "fill" and options.elevations:
        subject = replace(subject, lowest=min(options.elevations), highest=max(options.elevations))
    # A lift's sheet and the fill's are of stored assessments, and need no model.
    needing = {"lift": "", "fill": "", "model": "compaction"}.get(kind, "settlement")
    project = open_project(options.project, needing=needing)
    write_report(
        project, subject, options.file, options.language, console_progress(), **_paperwork(options)
    )
    remark(tr("Saved {file}.", file=options.file))


def _reports(options: argparse.Namespace) -> None:
    from dam_gui.presentation.report_kinds import subject_label
    from dam_gui.workflows.issuing import register_of
    from dam_gui.workflows.publishing import reprint

    project = open_project(options.project)
    if options.reprint:
        reprint(project, options.reprint[0], Path(options.reprint[1]))
        remark(tr("Saved {file}.", file=options.reprint[1]))
    with for_scripts():
        rows = [
            (
                i.paperwork.number,
                subject_label(i.subject),
                i.language,
                i.by,
                i.time,
                i.version,
                "; ".join(own.changed),
            )
            for own in register_of(project)
            for i in [own.issued]
        ]
    print_rows("number report language by issued version changed", rows)


def _statistics(options: argparse.Namespace) -> None:
    from dam_gui.support.clock import day_text
    from dam_gui.workflows.paperwork import dated
    from dam_gui.workflows.periods import characteristic_values

    project = open_project(options.project)
    found = characteristic_values(project, dated(project, _subject("yearly", options)).period)
    rows = [
        (
            name,
            c.maximum,
            day_text(c.maximum_day),
            c.minimum,
            day_text(c.minimum_day),
            round(c.range, 9),
            round(c.mean, 9),
            c.count,
        )
        for name, c in found.items()
    ]
    print_rows("point max max_date min min_date range mean count", rows)
