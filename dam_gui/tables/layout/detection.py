"""Working out a sheet's layout, as one kind of table."""

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.formats.sheet import Sheet
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import POSITIONS
from dam_gui.tables.layout import naming
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.date_columns import find_dates
from dam_gui.tables.layout.headers import read_headers
from dam_gui.tables.layout.roles import DATE_PARTS, EXTRA, IGNORE
from dam_gui.tables.layout.shape import find_table
from dam_gui.tables.options import ALL_COLUMNS, Options, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import decimal_marks, key_of


def understand(sheet: Sheet, kind: Kind, options: Options) -> Layout:
    if not sheet.cells.size:
        raise InputError(tr("{file} is empty.", file=sheet.title))
    layout = find_table(sheet, kind, options)
    read_headers(layout)
    layout.owner = options.point or naming.owner(sheet, layout.notes)
    _read_titles(layout)
    for reference, role in options.roles.items():
        column = layout.require(reference)
        column.role, column.chosen = _role(kind, role), True
    if kind.time_role:
        find_dates(layout)
    kind.find_roles(layout)
    for column in layout.free:
        column.role = IGNORE
    _give_decimals(layout)
    _give_names(layout)
    _give_units(layout)
    return layout


def check(layout: Layout) -> None:
    """Refuses a layout that lacks a column which its kind needs."""
    kind, file = layout.kind, layout.sheet.title
    if layout.first_row >= len(layout.sheet.cells):
        raise QuestionError(tr("{file} has no rows of data below its header.", file=file))
    found = {column.role for column in layout.columns}
    found |= {kind.clock} if "year" in found else set()
    found |= {"x", "y"} if any(found.issuperset(pair) for pair in POSITIONS) else set()
    missing = [name for name, role in kind.roles.items() if role.required and name not in found]
    measured = [name for name, role in kind.roles.items() if role.measure not in ("time", "text")]
    if kind.dated and not found & set(measured):
        missing.append(measured[0])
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
        naming.name_points(values, layout.owner, long, forced=bool(layout.options.point))
    taken = {*layout.kind.roles, *DATE_PARTS}
    for column in layout.having(EXTRA):
        column.name = naming.input_name(column)
        column.name += f"_{column.index + 1}" if column.name in taken else ""
        taken.add(column.name)
    for reference, name in layout.options.names.items():
        if name.strip():
            layout.require(reference).name = name.strip()


def _give_units(layout: Layout) -> None:
    stated = units.known(layout.notes.get("unit", ""))
    for column in layout.having(*(n for n, role in layout.kind.roles.items() if role.sheet_unit)):
        column.unit = column.unit or _unit(layout.options.units.get(ALL_COLUMNS, ""))
        # An instrument may keep a unit of its own.
        if layout.kind.instruments or units.conversion(stated, layout.measure(column)):
            column.unit = column.unit or stated
    for reference, unit in layout.options.units.items():
        if reference != ALL_COLUMNS:
            layout.require(reference).unit = _unit(unit)


def _unit(text: str) -> str:
    if text and not units.known(text):
        raise InputError(tr("“{unit}” is not a unit that can be read.", unit=text))
    return units.known(text)
