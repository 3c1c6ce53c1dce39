"""The commands that take data in, give it out, and undo."""

import argparse
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from dam_gui.commands.console import (
    Commands,
    add_command,
    console_progress,
    iso_date,
    print_frame,
    remark,
)
from dam_gui.commands.opening import open_project
from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, for_scripts, prose, tr
from dam_gui.tables import options as choices
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.options import ALL_COLUMNS, ALL_SHEETS, Options, QuestionError

if TYPE_CHECKING:
    from dam_gui.workflows.importing import Imported

_CHOSEN = {
    "dates": (choices.DATES, "how to read dates that could be read in several ways"),
    "decimal": (choices.DECIMALS, "the decimal mark, where 1,234 could be either"),
    "separator": (choices.SEPARATORS, "what separates the cells of a text file"),
    "encoding": (choices.ENCODINGS, "of a text file"),
    "sense": (choices.SENSES, "whether readings are positive down or up, or are elevations"),
    "orientation": (choices.ORIENTATIONS, "whether each date has a row or a column"),
    "text": (choices.TEXTS, "leave out, and list, cells and rows that cannot be read"),
    "repeats": (choices.REPEATS, "what to keep of different values at one time"),
    "axes": (choices.AXES, "which of X and Y is the northing"),
    "amounts": (choices.AMOUNTS, "whether readings or rain are running totals"),
    "shares": (choices.SHARES, "what the values of a sieve curve are"),
    "odd_dates": (choices.ODD_DATES, "for dates in the future, or far from the rest"),
    "join": (choices.JOINS, "store values that step away from the stored ones"),
    "alike": (choices.ALIKE, "for a name that nearly matches a stored one"),
    "changes": (choices.CHANGES, "whether the file wins over stored and corrected values"),
}
_LISTED = 20


def register(commands: Commands) -> None:
    parser = add_command(commands, "import", _import, "Adds a file's rows, creating the project.")
    parser.add_argument("kind", choices=KINDS, metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("file", type=Path, metavar="FILE")
    _add_reading_options(parser)
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and stop")

    parser = add_command(commands, "export", _export, "Prints the stored data.")
    parser.add_argument("kind", choices=[*KINDS, "events"], metavar="KIND")
    parser.add_argument("--lift", metavar="NAME", help="only this lift")
    parser.add_argument("--raw", action="store_true", help="readings without their corrections")
    parser.add_argument("--salvage", action="store_true", help="read a damaged project unchecked")

    add_command(commands, "screen", _screen, "Prints the spikes, offsets, flat lines and gaps.")
    add_command(commands, "history", _history, "Prints the imports and edits, newest first.")
    parser = add_command(commands, "undo", _undo, "Undoes an import or an edit.")
    parser.add_argument("entry", type=int, nargs="?", help="from history; default: the latest")
    parser.add_argument("--restore", action="store_true", help="bring an undone entry back")


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    def repeated(flag: str, metavar: str, about: str) -> None:
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=about)

    repeated("--sheet", "NAME", f"a workbook's sheet, or {ALL_SHEETS} for all that can be read")
    repeated("--map", "COLUMN=ROLE", "COLUMN is a header, a number from 1, or a letter")
    repeated("--unit", "[COLUMN=]UNIT", "the unit in the file; alone, for readings that name none")
    repeated("--name", "COLUMN=NAME", "the point that a column's readings belong to")
    parser.add_argument("--lift", metavar="NAME", help="for roller logs, pits and boundaries")
    parser.add_argument("--point", default="", metavar="NAME", help="for a file of one instrument")
    for name, (answers, about) in _CHOSEN.items():
        parser.add_argument(_flag(name), choices=answers, default="", help=about)
    parser.add_argument("--start", type=iso_date, metavar="DATE", help="day 0 of counted days")
    parser.add_argument("--hours", type=float, default=0, help="to add to the file's times")
    parser.add_argument("--missing", action="append", type=float, default=[], metavar="NUMBER")
    parser.add_argument("--first-row", type=int, default=0, metavar="N", help="of the data")
    parser.add_argument("--name-row", type=int, default=0, metavar="N", help="of points' names")
    parser.add_argument("--no-register", action="store_true", help="take no chainage or elevation")
    parser.add_argument("--afresh", action="store_true", help="disregard the remembered mapping")


def _options(given: argparse.Namespace) -> Options:
    units = [unit if "=" in unit else f"{ALL_COLUMNS}={unit}" for unit in given.unit]
    return Options(
        sheets=tuple(given.sheet),
        lift=given.lift,
        point=given.point.strip(),
        roles=_pairs(given.map, "--map COLUMN=ROLE"),
        units=_pairs(units, "--unit COLUMN=UNIT"),
        names=_pairs(given.name, "--name COLUMN=NAME"),
        start=given.start.date().isoformat() if given.start else "",
        hours=max(-24.0, min(given.hours, 24.0)),
        missing=tuple(given.missing),
        first_row=max(0, given.first_row),
        name_row=max(0, given.name_row),
        no_register=given.no_register,
        afresh=given.afresh,
        **{name: getattr(given, name) for name in _CHOSEN},
    )


def _pairs(texts: list[str], form: str) -> dict[str, str]:
    pairs = [text.rpartition("=") for text in texts]
    for text, (column, _, value) in zip(texts, pairs, strict=True):
        if not column or not value:
            raise InputError(tr("“{text}” does not have the form {form}.", text=text, form=form))
    return {column: value for column, _, value in pairs}


def _import(given: argparse.Namespace) -> None:
    try:
        _summarise(given, _imported(given))
    except QuestionError as question:
        raise InputError(prose([question, _remedy(question)]).strip()) from question


def _imported(given: argparse.Namespace) -> Imported:
    from dam_gui.workflows import importing

    project = open_project(given.project) if given.project.exists() else None
    progress = console_progress()
    reading = importing.read_file(project, given.kind, given.file, _options(given), progress)
    if given.dry_run:
        with tempfile.TemporaryDirectory() as folder:
            project = project or Project.create(Path(folder) / "empty.damproj")
            imported, _ = importing.preview(project, reading)
    elif project or given.project.exists():  # another command may have made it meanwhile
        imported = importing.store(project or open_project(given.project), reading, progress)
    else:
        with Project.creating(given.project) as project:
            imported = importing.store(project, reading, progress)
    return imported


def _flag(option: str) -> str:
    names = {"roles": "map", "units": "unit", "sheets": "sheet"}
    return f"--{names.get(option, option).replace('_', '-')}"


def _remedy(question: QuestionError) -> str:
    flags = []
    for option, answers in reversed(question.answers.items()):
        given = [*answers, *[ALL_SHEETS] * (option == "sheets")]
        given = [f"COLUMN={a}" if option == "roles" and "=" not in a else a for a in given]
        given = given or {"start": ["YYYY-MM-DD"], "units": ["COLUMN=UNIT"]}.get(option, [])
        for answer in (text.removeprefix(f"{ALL_COLUMNS}=") for text in given):
            # Double quotes, which Windows' shells understand too.
            quoted = answer if re.fullmatch(r"[\w.=-]+", answer) else f'"{answer}"'
            flags.append(f"{_flag(option)} {quoted}")
    if flags == ["--text skip"]:
        return tr("Correct the file, or leave out such cells with {option}.", option=flags[0])
    return tr("Settle it with: {options}", options=" | ".join(flags)) if flags else ""


def _summarise(given: argparse.Namespace, imported: Imported) -> None:
    remark(captioned(given.file.name, imported.summary))
    if imported.names:
        more = ", …" if len(imported.names) > _LISTED else ""
        remark(tr("It holds: {names}", names=", ".join(imported.names[:_LISTED]) + more))
    for text in imported.remarks:
        remark(text)
    for text in imported.assumed:
        remark(captioned(tr("Assumed"), text))
    for item in imported.left_out:
        where = f"{item.sheet.name}: {item.where}" if item.sheet.name else item.where
        remark(
            tr(
                "Left out {count:,}, {where}: {why}",
                count=len(item.rows),
                where=where,
                why=item.why,
            )
        )
    for change in imported.changes[:_LISTED]:
        remark(tr("Changed {row} {column}: {old} to {new}", **vars(change)))
    if given.dry_run:
        remark(tr("Nothing was written."))


def _export(given: argparse.Namespace) -> None:
    from dam_gui.workflows.exporting import stored_frame, with_iso_dates

    project = open_project(given.project, given.salvage)
    if given.salvage:
        remark(tr("Salvaged rows may be wrong or incomplete. Compare them with their sources."))
    frame = stored_frame(project, given.kind, given.lift, given.raw)
    print_frame(with_iso_dates(frame))


def _screen(given: argparse.Namespace) -> None:
    from dam_gui.workflows.exporting import findings_frame, with_iso_dates

    print_frame(with_iso_dates(findings_frame(open_project(given.project), console_progress())))


def _history(given: argparse.Namespace) -> None:
    from dam_gui.workflows.exporting import history_frame, with_iso_dates

    project = open_project(given.project)
    with for_scripts():
        print_frame(with_iso_dates(history_frame(project)))


def _undo(given: argparse.Namespace) -> None:
    from dam_gui.workflows import data_review, undoing

    action = undoing.undo(open_project(given.project), given.entry, undone=not given.restore)
    text = data_review.describe(action)
    remark(
        tr("Restored: {entry}", entry=text) if given.restore else tr("Undone: {entry}", entry=text)
    )
