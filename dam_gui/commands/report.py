"""The report command."""

import argparse
from pathlib import Path

from dam_gui.commands.console import Commands, add_command, console_progress, iso_date, remark
from dam_gui.commands.opening import open_project
from dam_gui.support.language import LANGUAGES, tr


def register(commands: Commands) -> None:
    parser = add_command(commands, "report", _report, "Writes a PDF report.")
    parser.add_argument("subject", choices=["settlement", "construction", "compaction"])
    parser.add_argument("file", type=Path, metavar="FILE.pdf")
    parser.add_argument("--point", action="append", help="only this point; may be repeated")
    parser.add_argument("--lift", help="this lift's report, in place of the model's")
    parser.add_argument("--date", type=iso_date, help="construction: as it stood on this day")
    parser.add_argument("--section", default="", help="construction: only this section")
    parser.add_argument("--scenario", default="", help="construction: under this plan")
    parser.add_argument("--language", choices=LANGUAGES)


def _report(options: argparse.Namespace) -> None:
    from dam_gui.settlement.construction.question import Question
    from dam_gui.support.clock import days_of
    from dam_gui.workflows.publishing import (
        report_compaction,
        report_construction,
        report_settlement,
    )

    # A lift's report is of its stored assessment, and needs no model.
    needing = "" if options.lift else options.subject.replace("construction", "settlement")
    project, progress = open_project(options.project, needing=needing), console_progress()
    if options.subject == "compaction":
        report_compaction(project, options.file, options.lift, options.language, progress)
    elif options.subject == "construction":
        day = options.date and float(days_of(options.date))
        asked = Question(day, options.section, options.scenario)
        report_construction(project, options.file, asked, options.language, progress)
    else:
        report_settlement(project, options.file, options.point, options.language, progress)
    remark(tr("Saved {file}.", file=options.file))
