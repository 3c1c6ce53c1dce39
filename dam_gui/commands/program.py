"""The self-test and diagnostics commands, which need no project."""

import argparse
import sys
import tempfile
from pathlib import Path

from dam_gui.commands.console import Commands, console_progress, print_frame, remark
from dam_gui.support.language import tr


def register(commands: Commands) -> None:
    summary = "Checks this PC: imports, trains, assesses and writes reports."
    parser = commands.add_parser("self-test", help=summary, description=summary)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the files and PDFs here")
    parser.set_defaults(run=_self_test)

    summary = "Writes the versions and the places of past errors, with none of your data."
    parser = commands.add_parser("diagnostics", help=summary, description=summary)
    parser.add_argument("file", type=Path, metavar="FILE.txt")
    parser.set_defaults(run=_diagnostics)


def _self_test(options: argparse.Namespace) -> None:
    import pandas as pd

    from dam_gui.support.diagnostics import describe_system
    from dam_gui.workflows.self_test import self_test

    remark(describe_system())
    with tempfile.TemporaryDirectory(prefix="dam-self-test-") as scratch:
        outcomes = self_test(options.keep or Path(scratch), console_progress())
    rows = [(o.check, "passed" if o.passed else "failed", o.seconds, o.finding) for o in outcomes]
    print_frame(pd.DataFrame(rows, columns=["check", "result", "seconds", "finding"]).round(1))
    if not outcomes[-1].passed:
        sys.exit(tr("The self-test failed."))
    remark(tr("The self-test passed."))


def _diagnostics(options: argparse.Namespace) -> None:
    from dam_gui.support.diagnostics import save_diagnostics

    save_diagnostics(options.file)
    remark(tr("Saved {file}.", file=options.file))
