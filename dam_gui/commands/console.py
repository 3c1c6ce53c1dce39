"""What the sub-commands share: argument types, and their two output streams."""

import argparse
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from dam_gui.support.progress import Progress, Step

if TYPE_CHECKING:
    import pandas as pd

type Commands = argparse._SubParsersAction[argparse.ArgumentParser]


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], None], summary: str
) -> argparse.ArgumentParser:
    """A sub-command whose first argument is the project."""
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.set_defaults(run=run)
    return parser


def iso_date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2024-12-31") from None


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)


def print_frame(frame: pd.DataFrame) -> None:
    """Every table goes out here. Excel reads a file as UTF-8 only if it starts with a BOM."""
    text = frame.to_csv(index=False, lineterminator="\n")
    with suppress(OSError):  # a stream in memory is no file
        target = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(target.st_mode) and target.st_size == 0 and not text.isascii():
            sys.stdout.write("\N{BYTE ORDER MARK}")
    sys.stdout.write(text)


def print_rows(header: str, rows: Iterable[Sequence[object]]) -> None:
    """`header` names the columns, with spaces between."""
    import pandas as pd

    print_frame(pd.DataFrame(list(rows), columns=header.split()))


def remark(text: object) -> None:
    print(text, file=sys.stderr)


def console_progress() -> Progress:
    """A line every two seconds, so that quick work prints none."""
    last = time.monotonic()

    def report(step: Step) -> None:
        nonlocal last
        if time.monotonic() - last > 2:
            last = time.monotonic()
            remark(f"{step.fraction:4.0%} {step.message}")

    return report
