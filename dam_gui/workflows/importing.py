"""Taking a file, a table or the new end of a growing log into the project."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from dam_gui.project import Project, history, mappings
from dam_gui.project.merging import Change
from dam_gui.support.errors import InputError
from dam_gui.support.language import some, tr
from dam_gui.support.progress import Progress, Step, silent, span
from dam_gui.tables.formats.delimited import read_text
from dam_gui.tables.formats.source import Source, read_bytes
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import Options
from dam_gui.tables.reader import read
from dam_gui.workflows.import_drafts import (
    ParsedFile,
    draft_sheet,
    draft_sheets,
    known_mappings,
    read_drafts,
)
from dam_gui.workflows.import_places import with_lift
from dam_gui.workflows.import_plans import Plan, plan_frame, plan_reading

__all__ = ["Imported", "LogProgress", "Options", "follow", "import_file", "import_frame"]

_GUESS = Options()
_LOG_HEAD = 16_000


@dataclass(frozen=True)
class Imported:
    """Counts of values for readings, loads and weather, and of rows for the other kinds.

    `names` are the points, quantities or lifts that the table holds.
    """

    new: int = 0
    identical: int = 0
    changed: int = 0
    changes: list[Change] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    """What the file did not say, and how it was taken."""

    @property
    def summary(self) -> str:
        return tr(
            "{new:,} new, {identical:,} identical, {changed:,} changed.",
            new=self.new,
            identical=self.identical,
            changed=self.changed,
        )


@dataclass(frozen=True)
class LogProgress:
    """`position` is where in the file the next call goes on."""

    imported: Imported
    position: int


def import_file(
    project: Project,
    kind: str,
    path: Path,
    options: Options = _GUESS,
    progress: Progress = silent,
) -> Imported:
    """Reads the file as such files were read before, and asks nothing: what is unclear raises."""
    project.require_writable()
    return store(project, read_file(project, kind, path, options, span(progress, 0, 0.8)), progress)


def read_file(
    project: Project | None, kind: str, path: Path, options: Options, progress: Progress = silent
) -> ParsedFile:
    source = Source.open(path)
    drafts = draft_sheets(source, kind, options, known_mappings(project, kind))
    return read_drafts(project, source, drafts, progress)


def preview(project: Project, reading: ParsedFile) -> tuple[Imported, Plan]:
    """What `store` would do."""
    with project.read() as db:
        plan = plan_reading(db, reading)
    return _outcome(plan, reading), plan


def store(project: Project, reading: ParsedFile, progress: Progress = silent) -> Imported:
    step = Step(0.9, tr("Storing {file}", file=reading.file))
    progress(step)
    with project.write() as db:
        plan = plan_reading(db, reading)
        if plan.changes_anything:
            sheets = [draft.layout.sheet.name for draft in reading.drafts]
            subject = f"{reading.file} [{', '.join(sheets)}]" if any(sheets) else reading.file
            action = history.begin(db, "import", reading.kind, subject, plan.count)
            plan.write(db, action)
            for draft, table in zip(reading.drafts, reading.tables, strict=True):
                mappings.MAPPINGS.add(
                    db, action, reading.kind, draft.mapping(table, plan.spellings, plan.builds_on)
                )
        progress(step)
    return _outcome(plan, reading)


def import_frame(
    project: Project, kind: str, frame: pd.DataFrame, source: str, lift: str | None = None
) -> Imported:
    """Stores a table that has the canonical columns; readings may be wide or long."""
    roles, clock = KINDS[kind].roles, KINDS[kind].clock
    if frame.empty:
        return Imported()
    if KINDS[kind].dated and not {"point", "value"} <= set(frame.columns):
        # Under a passing name, since a wide table may have a column headed "value".
        frame = frame.melt(clock, var_name="#point", value_name="#value")
        frame.columns = pd.Index(["date", "point", "value"])
        roles = KINDS["readings"].roles
    types = {"time": "datetime64[us]", "text": "str"}
    frame = frame.astype(
        {n: types.get(roles[n].measure if n in roles else "", "float64") for n in frame.columns}
    )
    with project.write() as db:
        plan = plan_frame(db, kind, with_lift(kind, frame, lift, source))
        if plan.changes_anything:
            plan.write(db, history.begin(db, "import", kind, source, plan.count))
    return _outcome(plan)


def follow(project: Project, path: Path, lift: str | None, position: int = 0) -> LogProgress:
    """Adds the whole lines that a roller log has gained since `position`.

    A damaged line is left out and listed, since refusing it would stop the map for good.
    """
    head = read_bytes(path, 0, _LOG_HEAD)
    if b"\0" in head[:100]:
        raise InputError(tr("{file} cannot be followed: it is not a plain text log.", file=path))
    # A log that has shrunk, or has no line end there, has been started again.
    if position and read_bytes(path, position - 1, 1) != b"\n":
        position = 0
    tail = _whole_lines(read_bytes(path, position))
    known = known_mappings(project, "roller")
    if not tail or not any(map(_has_digits, tail[:_LOG_HEAD].splitlines()[0 if position else 1 :])):
        return LogProgress(Imported(), position)
    source = Source(path.name, _whole_lines(head) if position else tail)
    draft = draft_sheet(source, "", "roller", Options(lift=lift), known)
    layout = replace(
        draft.layout, options=replace(draft.layout.options, text="skip", odd_dates="keep")
    )
    if position:
        header = b"".join(head.splitlines(keepends=True)[: layout.first_row])
        more = read_text(path.name, header + tail, layout.sheet.separator, layout.sheet.encoding)
        layout = replace(layout, sheet=more)
    reading = ParsedFile("roller", path.name, [draft], [read(layout, habit=draft.habit)], [])
    if reading.tables[0].frame.empty:
        return LogProgress(Imported(left_out=reading.tables[0].left_out), position + len(tail))
    with project.write() as db:
        plan = plan_reading(db, reading, asking=False)
        if plan.changes_anything:
            subject = f"{path.name} [{lift}]" if lift else path.name
            action = history.resume(db, "follow", "roller", subject, plan.difference.new)
            plan.write(db, action, holding=False)
    return LogProgress(_outcome(plan, reading), position + len(tail))


def _whole_lines(data: bytes) -> bytes:
    return data[: data.rfind(b"\n") + 1]


def _has_digits(line: bytes) -> bool:
    return sum(48 <= byte <= 57 for byte in line) >= 6


def _outcome(plan: Plan, reading: ParsedFile | None = None) -> Imported:
    found, frame = plan.difference, plan.frame
    naming = next((name for name in ("point", "name", "sample", "lift") if name in frame), None)
    remarks = [*(reading.remarks if reading else []), *plan.remarks]
    for part in plan.beside:
        names, summary = some(list(part.frame["point"].unique()), 6), _outcome(part).summary
        text = tr("Also taken: {kind} ({names}). {summary}")
        remarks.append(text.format(kind=tr(KINDS[part.kind].label), names=names, summary=summary))
    if kept := [change for part in (plan, *plan.beside) for change in part.difference.kept]:
        text = tr(
            "Stored values kept against the file's: {count}, "
            "such as {row} {column}: {old}, not {new}."
        )
        remarks.append(text.format(count=len(kept), **vars(kept[0])))
    if plan.plane is not None:
        remarks.append(
            tr(
                "Positions are metres east and north of {latitude}° N, {longitude}° E.",
                latitude=plan.plane.latitude,
                longitude=plan.plane.longitude,
            )
        )
    if plan.kind == "readings" and any("zero_date" in entry for entry in plan.entries.values()):
        remarks.append(tr("Elevations become settlement since the first reading, down positive."))
    if plan.registered:
        remarks.append(
            tr("Entries filled in the instrument register: {count}.", count=plan.registered)
        )
    if found.overruled:
        remarks.append(
            tr(
                "Values given again, differently: {count}. The later ones are kept.",
                count=found.overruled,
            )
        )
    return Imported(
        found.new,
        found.identical,
        found.changed,
        [change for part in (plan, *plan.beside) for change in part.difference.changes],
        [str(name) for name in frame[naming].unique() if pd.notna(name)] if naming else [],
        [item for table in reading.tables for item in table.left_out] if reading else [],
        remarks,
        list(dict.fromkeys(text for t in reading.tables for text in t.assumed)) if reading else [],
    )
