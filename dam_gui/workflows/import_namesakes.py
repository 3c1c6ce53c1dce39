"""One name for several instruments: in another section, or measuring another thing."""

import re
from collections import defaultdict
from dataclasses import replace

from dam_gui.project import Database, records, register
from dam_gui.project.point_names import names_of
from dam_gui.support.language import some, tr
from dam_gui.tables.accounting import MOST_NAMES
from dam_gui.tables.dated_series import PointFacts
from dam_gui.tables.options import ALIKE, QuestionError
from dam_gui.tables.parsing.cells import name_key
from dam_gui.tables.reader import SheetTable
from dam_gui.workflows.import_drafts import ParsedFile

_SIDEWAYS = re.compile(
    r"(?i)(?<![a-z])([dδ][xy]\b|[xy] ?(方?向)?(位移|disp))|[顺横]河向|[顺横]坝向"
)
_STATION = re.compile(r"\d+\+\d{2,3}(?:\.\d+)?")
_MARK = r"[A-ZⅠ-Ⅻ\d]{1,3}(?:[-—][A-ZⅠ-Ⅻ\d]{1,3})?"
_SECTION = re.compile(
    rf"(?<![A-Z\d])({_MARK})[#号]? ?(?:监测|观测)?[断剖]面"
    rf"|(?:[断剖]面|[Ss]ection) ?({_MARK})(?![a-z\d年])"
)


def measured(point: PointFacts) -> str:
    """The quantity that the point's headings speak of, if any."""
    if _direction(point):
        return "horizontal"
    return next(filter(None, map(register.measured_by, point.headings)), "")


def told_apart(db: Database, reading: ParsedFile) -> tuple[ParsedFile, list[str], dict[str, str]]:
    """Namesakes get longer names. Also gives remarks, and the names said to be stored points."""
    if not any(table.points for table in reading.tables):
        return reading, [], {}
    stored, tables = set(records.every_point(db)), []
    said = {k: v for d in reading.drafts if d.recalled for k, v in d.recalled.points.items()}
    quantities, sections = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for point in (point for table in reading.tables for point in table.points):
        quantities[point.name].add(measured(point) or "settlement")
        sections[point.name] |= {_section(point)} - {""}
    same, moved = dict[str, str](), names_of(db)

    def known(name: str) -> register.Instrument | None:
        point = name if name in stored else moved.current(said.get(name, name))
        return register.instrument(db, point) if point in stored else None

    def settled(name: str, longer: str, in_file: bool, in_project: bool) -> str:
        if in_file or (said.get(longer) != name and known(longer)):
            return longer
        if not in_project or said.get(longer) == name:
            return name
        if not reading.options.alike:
            text = tr(
                "{file} gives {name}, but the project's {known} measures something else or lies "
                "in another section. Is it a new point?"
            )
            text = text.format(file=reading.file, name=longer, known=name)
            raise QuestionError(text, "alike", ALIKE)
        if reading.options.alike == "same":
            same[longer] = name
            return name
        return longer

    def own_name(point: PointFacts) -> str:
        name, section, quantity = point.name, _section(point), measured(point)
        if section:
            old = entry.section if (entry := known(name)) else ""
            differs = bool(old) and name_key(_short(old)) != name_key(section)
            name = settled(name, f"{section} {name}", len(sections[name]) > 1, differs)
        if quantity and point.unit == "mm":
            longer = f"{name} {_direction(point) or quantity}"
            if entry := known(name):
                differs = entry.quantity != quantity
                return settled(name, longer, differs and len(quantities[point.name]) > 1, differs)
            several = len(quantities[point.name]) > 1
            return settled(name, longer, several and quantity != "settlement", False)
        return name

    changed = []
    for table in reading.tables:
        # The register keeps a title's section, to tell the next file's points from these.
        points = [
            replace(p, fields={"section": _section(p)} | p.fields) if _section(p) else p
            for p in table.points
        ]
        table = replace(table, points=points)
        names = {p.name: new for p in table.points if (new := own_name(p)) != p.name}
        tables.append(_renamed(table, names) if names else table)
        changed += [f"{name} → {new}" for name, new in names.items()]
    text = tr("One name stands for several instruments, so these are stored apart: {names}.")
    remarks = [text.format(names=some(changed, MOST_NAMES))] if changed else []
    return replace(reading, tables=tables), remarks, same


def _direction(point: PointFacts) -> str:
    """One that the column's heading gives, and the name does not."""
    found = _SIDEWAYS.search("".join(point.headings[:1]))
    return found[0] if found and not _SIDEWAYS.search(point.name) else ""


def _short(section: str) -> str:
    return found[0] if len(found := _STATION.findall(section)) == 1 else section


def _section(point: PointFacts) -> str:
    title = " ".join(point.headings[1:])
    titled = set(_STATION.findall(title)) or {"".join(f) for f in _SECTION.findall(title)}
    section = _short(str(point.fields.get("section", ""))) or (len(titled) == 1 and titled.pop())
    return section if section and section not in point.name else ""


def _renamed(table: SheetTable, names: dict[str, str]) -> SheetTable:
    frames = {
        kind: frame.assign(point=frame["point"].astype("str").replace(names))
        for kind, frame in {"": table.frame, **table.beside}.items()
    }
    points = []
    for point in table.points:
        # Once the direction is in the name, the heading must still say what is measured.
        headings = ("horizontal",) if _direction(point) else point.headings
        points.append(replace(point, name=names.get(point.name, point.name), headings=headings))
    return replace(table, frame=frames.pop(""), points=points, beside=frames)
