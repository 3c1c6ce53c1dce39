"""Working out a sheet's layout, as one kind of table."""

import re
from dataclasses import replace

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.formats.sheet import Sheet
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import POSITIONS
from dam_gui.tables.layout import naming
from dam_gui.tables.layout.calendars import unfolded
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.coordinates import (
    find_sides,
    settle_angles,
    settle_axes,
    settle_stations,
)
from dam_gui.tables.layout.date_columns import find_dates
from dam_gui.tables.layout.headers import read_headers
from dam_gui.tables.layout.name_columns import find_names
from dam_gui.tables.layout.roles import COUNTERS, DATE_PARTS, EXTRA
from dam_gui.tables.layout.shape import find_table
from dam_gui.tables.options import ALL_COLUMNS, Options, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import decimal_marks, is_missing, key_of, line_of


def understand(sheet: Sheet, kind: Kind, options: Options) -> Layout:
    if not sheet.cells.size:
        raise InputError(tr("{file} is empty.", file=sheet.title))
    if calendar := unfolded(sheet, kind, options):
        listed = replace(options, first_row=calendar.first_row + 1, orientation="rows")
        layout = replace(find_table(calendar.sheet, kind, listed), options=options)
        layout.remarks, layout.assumed = calendar.remarks, calendar.assumed
        layout.doubts = calendar.doubts
    else:
        layout = find_table(sheet, kind, options)
    read_headers(layout)
    layout.owner = options.point or naming.owner(sheet, layout.notes)
    _read_titles(layout)
    for reference, role in options.roles.items():
        column = layout.require(reference)
        column.role, column.chosen = _role(kind, role), True
    if kind.time_role:
        find_dates(layout)
    if kind.dated:
        find_names(layout)
    kind.find_roles(layout)
    if "x" in kind.roles:
        settle_axes(layout)
    if "side" in kind.roles:
        find_sides(layout)
    _take_unit_columns(layout)
    for column in layout.free:
        column.leave("empty" if column.blank else "aside" if column.fits(COUNTERS) else "unknown")
    _give_decimals(layout)
    _give_names(layout)
    _give_units(layout)
    settle_angles(layout)
    settle_stations(layout)
    return layout


def check(layout: Layout) -> None:
    """Refuses a layout that lacks a column which its kind needs."""
    kind, file = layout.kind, layout.sheet.title
    if layout.first_row >= len(layout.sheet.cells):
        raise QuestionError(tr("{file} has no rows of data below its header.", file=file))
    found = {column.role for column in layout.columns}
    found |= {kind.clock} if "year" in found else set()
    found |= {"x", "y"} if any(found.issuperset(pair) for pair in POSITIONS) else set()
    found |= {"dry_density"} if {"wet_density", "moisture"} <= found else set()
    missing = [name for name, role in kind.roles.items() if role.required and name not in found]
    measured = [name for name, role in kind.roles.items() if role.measure not in ("time", "text")]
    if kind.dated and not found & set(measured[:1] if kind.value_role else measured):
        missing.append(measured[0])
        for column in [column for column in layout.columns if column.why == "change"][:1]:
            text = tr(
                "{file}: column {column} is a change, not the quantity itself. Import a table of "
                "the levels or readings themselves."
            )
            raise QuestionError(text.format(file=file, column=column.shown))
    above = " ".join(map(line_of, layout.sheet.cells[: min(layout.first_row, 100), :40]))
    if (
        kind.dated
        and kind.clock in missing
        and not any(c.dated for c in layout.columns)
        and re.search(r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d", above)
    ):
        text = tr(
            "{file} has a date only above its table. Add a column headed “Date”, with the date of "
            "the survey in every row."
        )
        raise QuestionError(text.format(file=file))
    if missing:
        raise QuestionError(
            tr(
                "{file}: no column was recognised as “{role}”. Its columns are: {columns}.",
                file=file,
                role=tr(kind.roles[missing[0]].label),
                columns=layout.listed(),
            ),
            "roles",
            {missing[0]: kind.roles[missing[0]].label},
        )
    for role in found - kind.shared_roles:
        if len(twins := layout.having(role)) > 1:
            raise QuestionError(
                tr(
                    "{file}: columns {first} and {second} have the same role. Ignore one of them.",
                    file=file,
                    first=twins[0].shown,
                    second=twins[1].shown,
                )
            )


def _read_titles(layout: Layout) -> None:
    seen = {""}
    for column in layout.columns:
        column.reference = f"#{column.index + 1}" if column.title in seen else column.title
        seen.add(column.title)
        keys = [key for key in map(key_of, column.parts) if key]
        column.keys = list(dict.fromkeys([keys[-1], "".join(keys)])) if keys else []
        if len(keys) > 1 and layout.kind.tests:
            column.keys.append("".join(keys[::-1]))  # 干 under 密度
        for row, part in reversed(list(enumerate(column.parts))):
            column.unit = column.unit or units.split(part, is_name=layout.kind.instruments)[1]
            column.unit = column.unit or (units.known(part) if row else "")


def _role(kind: Kind, role: str) -> str:
    known, role = kind.choices, role.strip().lower()
    if role in ("date", "time") and role not in known:
        role = "date" if role == "time" else "time"
    if role not in known:
        raise InputError(
            tr(
                "“{role}” is not a role for {kind}. The roles are: {roles}.",
                role=role,
                kind=kind.name,
                roles=", ".join(known),
            )
        )
    return role


def _take_unit_columns(layout: Layout) -> None:
    """A column of nothing but units gives that of the numbers before it."""
    for before, column in zip(layout.columns, layout.columns[1:], strict=False):
        if column.role or column.numeric or not before.numeric or before.role in ("", "ignore"):
            continue
        said = {units.known(text) for text in layout.texts(column) if not is_missing(text)}
        if (
            not said
            or "" in said
            or not all(units.conversion(u, layout.measure(before)) for u in said)
        ):
            continue
        if len(said | {before.unit} - {""}) > 1:
            cause = tr(
                "this column gives other units than one for column {other}. "
                "Convert the values to one unit.",
                other=before.shown,
            )
            layout.doubt(cause, column, "ignore")
        before.unit = before.unit or said.pop()
        column.leave("unit")


def _give_decimals(layout: Layout) -> None:
    """None where 1,234 could be either; "unsure" where 1.234 could be too."""
    marks = {
        c: decimal_marks(layout.sample[:, c.index] if c.numeric else ()) for c in layout.columns
    }
    proven = set().union(*marks.values())
    for column, own in marks.items():
        if layout.options.decimal or len(own) == 1:
            column.decimal = layout.options.decimal or own.pop()
        elif len(proven) == 1:
            column.decimal = "point" if "point" in proven else "unsure"


def _give_names(layout: Layout) -> None:
    long = bool(layout.having(layout.kind.name_role))
    if values := layout.having(layout.kind.value_role):
        forced, quantity = bool(layout.options.point), layout.kind.quantity_words
        naming.name_points(values, layout.owner, long, forced, quantity)
    taken = {*layout.kind.roles, *DATE_PARTS}
    for column in layout.having(EXTRA):
        column.name = naming.input_name(column)
        column.name += f"_{column.index + 1}" if column.name in taken else ""
        taken.add(column.name)
    for reference, name in layout.options.names.items():
        if name.strip():
            layout.require(reference).name = name.strip()


def _give_units(layout: Layout) -> None:
    sheet_unit = [name for name, role in layout.kind.roles.items() if role.sheet_unit]
    for column in layout.having(*sheet_unit):
        column.unit = column.unit or _unit(layout.options.units.get(ALL_COLUMNS, ""))
    for reference, unit in layout.options.units.items():
        if reference != ALL_COLUMNS:
            layout.require(reference).unit = _unit(unit)


def _unit(text: str) -> str:
    if scaled := units.scaled(text):
        return scaled
    if text and not units.known(text):
        raise InputError(tr("“{unit}” is not a unit that can be read.", unit=text))
    return units.known(text)
