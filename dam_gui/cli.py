"""dam-cli: the window's work in batch. Tables go to stdout, remarks to stderr."""

import argparse
import atexit
import errno
import gc
import multiprocessing
import sys
from collections.abc import Sequence

from dam_gui import __version__
from dam_gui.commands import backups, checking, compaction, data, program, report, settlement
from dam_gui.support.errors import InputError
from dam_gui.support.language import set_language, starting_language, tr
from dam_gui.support.streams import Outlet, guard_streams


def main(arguments: Sequence[str] | None = None) -> int:
    guard_streams()
    multiprocessing.freeze_support()
    if arguments is None:
        # Searching the libraries for garbage, as they load and again at the end, takes 0.4 s.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    set_language(starting_language())
    parser = argparse.ArgumentParser(prog="dam-cli", description=__doc__)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for subject in (data, settlement, checking, compaction, report, backups, program):
        subject.register(commands)
    options = parser.parse_args(arguments)
    try:
        with backups.backing_up(getattr(options, "project", None)):
            options.run(options)
        if isinstance(sys.stdout, Outlet) and sys.stdout.loss:
            raise sys.stdout.loss
    except InputError as error:
        print(f"dam-cli: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
            print(f"dam-cli: {tr('The disk is full: the output is cut short.')}", file=sys.stderr)
            return 2
        _report_fault(error)
        return 1
    return 0


def _report_fault(error: Exception) -> None:
    from dam_gui.support.diagnostics import log_error, log_file

    log_error(error)
    advice = tr(
        "This should not have happened. All that was stored before is safe. The details are in "
        "{file}; “dam-cli diagnostics FILE.txt” writes a file to send, without your data.",
        file=log_file(),
    )
    print(f"dam-cli: {type(error).__name__}: {error}\n{advice}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
