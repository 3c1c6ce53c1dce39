"""Reading a file's sheets, with what is remembered of files like it. Nothing is written here."""

import re
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from dam_gui.project import Project, mappings, series
from dam_gui.project.mappings import Mapping
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, clauses, listed, tr
from dam_gui.support.progress import Progress, silent, span
from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.environment import LOAD_NAMES
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.detection import check, understand
from dam_gui.tables.layout.roles import EXTRA, IGNORE
from dam_gui.tables.options import ALL_COLUMNS, ALL_SHEETS, Options, QuestionError
from dam_gui.tables.parsing.cells import line_of
from dam_gui.tables.parsing.statements import stated_sense, stated_units
from dam_gui.tables.reader import SheetTable, read

_ALIKE = 0.6
_CHANNEL = re.compile(r"(?i)(ch(an(nel)?)?|input|col(umn)?|value|data|通道|测值)[ _#-]*\d+")


@dataclass(frozen=True)
class Draft:
    """One sheet as it is understood. Its options are the user's, over the `recalled` ones."""

    layout: Layout
    signature: list[str]
    recalled: Mapping | None
    stated: list[str]

    @property
    def habit(self) -> str:
        return self.recalled.options.dates if self.recalled else ""

    def mapping(self, table: SheetTable, points: dict[str, str], builds_on: list[int]) -> Mapping:
        """An answer about this file's own values is not kept for the next."""
        options = replace(self.layout.options, odd_dates="", join="", alike="", changes="")
        options = replace(options, shares=options.shares.replace("passing", ""))
        settled = dict(list((options.settled | table.settled).items())[-1000:])
        options = replace(options, dates=table.order or self.habit, settled=settled)
        sheet, known = self.layout.sheet, self.recalled.points if self.recalled else {}
        return Mapping(
            self.signature, sheet.file, sheet.name, options, known | points, self.stated, builds_on
        )


@dataclass(frozen=True)
class ParsedFile:
    """The sheets of one file, read."""

    kind: str
    file: str
    drafts: list[Draft]
    tables: list[SheetTable]
    remarks: list[str]

    @property
    def options(self) -> Options:
        return self.drafts[0].layout.options


def known_mappings(project: Project | None, kind: str) -> list[Mapping]:
    if project is None:
        return []
    with project.read() as db:
        return mappings.remembered(db, kind)


def draft_sheet(
    source: Source, name: str, kind: str, options: Options, known: list[Mapping]
) -> Draft:
    first = understand(source.sheet(name), KINDS[kind], Options())
    recalled = None if options.afresh else _likest(first, known)
    stated = _statements(first)
    if recalled is not None:
        old = _yielding(_fitted(recalled, first), first, set(stated) - set(recalled.stated))
        options = _over(options, old, first.kind)
    if _says_how(options):
        return Draft(_understood(source, first, options), first.signature, recalled, stated)
    return Draft(replace(first, options=options), first.signature, recalled, stated)


def draft_sheets(source: Source, kind: str, options: Options, known: list[Mapping]) -> list[Draft]:
    """The sheets that were named, or else those that plainly belong together."""
    named = [name for name in options.sheets if name != ALL_SHEETS]
    if named or len(source.sheet_names) == 1:
        names = named if named and source.sheet_names != [""] else source.sheet_names
        return [draft_sheet(source, name, kind, options, known) for name in names]
    drafts, refusals = [], []
    for name in source.visible_names:
        try:
            draft = draft_sheet(source, name, kind, options, known)
            check(draft.layout)
            drafts.append(draft)
        except InputError as error:
            refusals.append((_size(source, name), error))
    if not drafts:
        refusals.append((-1, InputError(tr("{file} is empty.", file=source.name))))
        raise max(refusals, key=lambda refusal: refusal[0])[1]
    if options.sheets and kind == "readings":
        drafts = [draft for draft in drafts if not _holds_only_loads(draft.layout)] or drafts
    if options.sheets or _together(drafts):
        return drafts
    if familiar := [draft for draft in drafts if draft.recalled]:
        return familiar
    names = [draft.layout.sheet.name for draft in drafts]
    cause = tr("{file} has several sheets that could be meant.", file=source.name)
    raise QuestionError(cause, "sheets", {name: name for name in names})


def read_drafts(
    project: Project | None, source: Source, drafts: list[Draft], progress: Progress = silent
) -> ParsedFile:
    kind, count = drafts[0].layout.kind, len(drafts)
    shares = [span(progress, n / count, (n + 1) / count) for n in range(count)]
    earlier = partial(_last_values, project)
    tables = [
        read(d.layout, share, d.habit, earlier) for d, share in zip(drafts, shares, strict=True)
    ]
    remarks = []
    if kind.instruments and (_clash(tables) or _clash_with_stored(project, drafts[0], tables[0])):
        drafts = [_named_after_source(source, draft) for draft in drafts]
        tables = [read(d.layout, span(progress, 1, 1), d.habit, earlier) for d in drafts]
        remarks.append(
            tr("One header stands for several instruments, so each is named after its source.")
        )
    if all(table.frame.empty for table in tables):
        reasons = clauses(captioned(item.where, item.why) for item in tables[0].left_out[-3:])
        file = tables[0].layout.sheet.title
        cause = tr("{file} has no values to import. {reasons}", file=file, reasons=reasons)
        raise QuestionError(cause.strip())
    taken = [draft.layout.sheet.name for draft in drafts]
    unread = [name for name in source.sheet_names if name not in taken]
    if unread and not set(drafts[0].layout.options.sheets) - {ALL_SHEETS}:
        remarks.append(tr("Sheets not read: {sheets}.", sheets=listed(unread)))
    for draft, table in zip(drafts, tables, strict=True):
        if draft.recalled and _says_how(draft.recalled.options):
            remarks.append(tr("Read in the same way as {file} was.", file=draft.recalled.file))
        remarks += table.remarks
    return ParsedFile(kind.name, source.name, drafts, tables, list(dict.fromkeys(remarks)))


def _last_values(project: Project | None, kind: str, name: str) -> Floats:
    if project is None:
        return np.empty(0)
    with project.read() as db:
        return series.raw(db, kind, name)[1][-12:]


def _says_how(options: Options) -> bool:
    return replace(options, sheets=(), lift=None, settled={}) != Options()


def _understood(source: Source, old: Layout, options: Options) -> Layout:
    sheet = source.sheet(old.sheet.name, options.separator, options.encoding)
    return understand(sheet, old.kind, options)


def _named_after_source(source: Source, draft: Draft) -> Draft:
    options = replace(draft.layout.options, point=draft.layout.owner)
    return replace(draft, layout=_understood(source, draft.layout, options))


def _size(source: Source, name: str) -> int:
    try:
        return source.sheet(name).cells.size
    except InputError:
        return 2**62


def _together(drafts: list[Draft]) -> bool:
    """One sheet a year, or one an instrument."""
    same = all(_likeness(draft.signature, drafts[0].signature) >= _ALIKE for draft in drafts)
    return same or all(len(draft.layout.having("value")) == 1 for draft in drafts)


def _likeness(one: list[str], other: list[str]) -> float:
    return len(set(one) & set(other)) / max(1, len({*one, *other}))


def _likest(layout: Layout, known: list[Mapping]) -> Mapping | None:
    """A month's file may have gained or lost an instrument, unless its columns have no names."""
    signature, sheet = layout.signature, layout.sheet
    least = _ALIKE if layout.header_rows else 1.0
    return max(
        (mapping for mapping in known if _likeness(mapping.signature, signature) >= least),
        key=lambda m: (m.sheet == sheet.name, m.file == sheet.file, m.signature == signature),
        default=None,
    )


def _fitted(mapping: Mapping, layout: Layout) -> Options:
    """The part of a remembered mapping that can hold for this sheet too."""
    old = replace(mapping.options, sheets=(), dates="", lift=None, afresh=False)
    if (mapping.file, mapping.sheet) != (layout.sheet.file, layout.sheet.name):
        old = replace(old, point="", start="", separator="")
        old = replace(old, names={k: name for k, name in old.names.items() if _is_own(k, layout)})
    if layout.sheet.encoding.lower().startswith("utf"):
        old = replace(old, encoding="")
    if layout.kind.machine_log:
        old = replace(old, start="")
    if not layout.kind.dated:
        # What was left out of one ledger says nothing of the next one's samples.
        old = replace(old, repeats="")
    if any(column.decimal in ("point", "comma") for column in layout.columns):
        old = replace(old, decimal="")
    if mapping.signature == layout.signature:
        return old

    def present(chosen: dict[str, str]) -> dict[str, str]:
        return {
            key: value
            for key, value in chosen.items()
            if key == ALL_COLUMNS or (key[:1] != "#" and layout.find(key))
        }

    return replace(
        old, roles=present(old.roles), units=present(old.units), names=present(old.names)
    )


def _statements(layout: Layout) -> list[str]:
    """What the headings, titles and notes of a dated table say of its units, sign and totals."""
    if not layout.kind.dated:
        return []
    below = layout.sheet.cells[layout.first_row :][-30:, :40]
    lone = [line_of(row) for row in below if len(set(row) - {""}) <= 2]
    notes = [*layout.preamble, *lone, layout.sheet.name]
    subject = "value" if layout.kind.value_role else "level"
    said = {f"unit {unit}" for about, unit in stated_units(notes) if not about or subject in about}
    said |= {f"unit {layout.notes['unit']}"} if "unit" in layout.notes else set()
    said |= {f"heading {column.reference}" for column in layout.columns if column.unit}
    said |= {f"sense {stated_sense(notes)}", *(f"form {c.form}" for c in layout.having("value"))}
    words = " ".join(notes).lower()
    if re.search("累[计积]|cumulative", words):
        said.add("form total")
    elif re.search("本[次期]沉降|增量|increment", words):
        said.add("form increment")
    return sorted(said)


def _yielding(old: Options, layout: Layout, news: set[str]) -> Options:
    """A remembered answer gives way to what this sheet says and the earlier one did not."""
    noted = any(said.startswith("unit ") for said in news)

    def holds(key: str) -> bool:
        if (column := None if key == ALL_COLUMNS else layout.find(key)) is None:
            return not noted
        if column.unit:
            return f"heading {column.reference}" not in news
        return not (noted and column.role in ("value", "level"))

    against = {"increments": "form total", "totals": "form increment"}.get(old.amounts)
    opposite = {"up": "sense down", "down": "sense up"}.get(old.sense)
    return replace(
        old,
        units={key: unit for key, unit in old.units.items() if holds(key)},
        amounts="" if against in news else old.amounts,
        sense="" if opposite in news else old.sense,
    )


def _is_own(reference: str, layout: Layout) -> bool:
    """Whether a column's header names its instrument, whichever file it is in."""
    column = layout.find(reference)
    return column is not None and layout.owner not in column.name


def _over(given: Options, old: Options, kind: Kind) -> Options:
    merged: dict[str, Any] = {
        field.name: getattr(given, field.name) or getattr(old, field.name)
        for field in fields(Options)
    }
    # A role given to one column is taken from the column that had it, unless many may have it.
    several = not kind.instruments or list(old.roles.values()).count(kind.value_role) > 1
    moved = set(given.roles.values()) - {IGNORE, EXTRA} - ({kind.value_role} if several else set())
    merged["roles"] = {k: role for k, role in old.roles.items() if role not in moved} | given.roles
    merged["units"], merged["names"] = old.units | given.units, old.names | given.names
    return Options(**merged)


def _disagree(one: pd.DataFrame, other: pd.DataFrame, on: list[str]) -> bool:
    both = one.merge(other, on=on)
    differing = ((both["value_x"] - both["value_y"]).abs() > 0.051).sum()
    return bool(differing > len(both) / 2 and differing > min(len(one), len(other)) / 4)


def _clash(tables: list[SheetTable]) -> bool:
    frames = [table.frame for table in tables if not table.layout.having("point")]
    return any(_disagree(frames[0], frame, ["point", "date"]) for frame in frames[1:])


def _clash_with_stored(project: Project | None, draft: Draft, table: SheetTable) -> bool:
    """Another file's column of the same name, such as Crackwidth or Channel1, with other values."""
    layout, names = draft.layout, [point.name for point in table.points]
    if project is None or not names or layout.options.point or layout.having("point"):
        return False
    same_file = draft.recalled and draft.recalled.file == layout.sheet.file
    lone = len(names) == 1 and not any(map(str.isdigit, names[0]))
    if same_file or layout.options.names or not (lone or all(map(_CHANNEL.fullmatch, names))):
        return False
    with project.read() as db:
        stamps, values = series.raw(db, layout.kind.name, names[0])
    stored = pd.DataFrame({"date": stamps.view(series.STAMP), "value": values})
    return _disagree(table.frame[table.frame["point"] == names[0]], stored, ["date"])


def _holds_only_loads(layout: Layout) -> bool:
    """Beside sheets of instruments, that of the reservoir's levels is none; one of wells is."""
    values = layout.having("value")
    reservoir = any(column.fits(*LOADS["level"].headers[:2]) for column in values)
    return reservoir and all(column.fits(*LOAD_NAMES) for column in values)
