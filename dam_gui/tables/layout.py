"""All that was understood of a sheet, before its rows are read."""

from dataclasses import dataclass

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables import naming, roles, units
from dam_gui.tables.cells import decimal_marks
from dam_gui.tables.columns import Column, describe, listed, require
from dam_gui.tables.headers import Headers, read_headers
from dam_gui.tables.kinds import DATE_PARTS, EXTRA, IGNORE, KINDS, choices
from dam_gui.tables.options import ALL_COLUMNS, Options, QuestionError
from dam_gui.tables.shape import find_shape
from dam_gui.tables.sheet import Sheet

SHARED_ROLES = (IGNORE, EXTRA, "value", "passing_pct", "date")


@dataclass(frozen=True)
class Layout:
    """`sheet` is turned where its dates run across. `decimals` is each column's decimal mark."""

    kind: str
    sheet: Sheet
    first_row: int
    headers: Headers
    columns: list[Column]
    decimals: list[str]
    owner: str
    remarks: list[str]

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def measure(self, column: Column) -> str:
        """time, text, flag, number, or the unit in which the column is stored."""
        role = KINDS[self.kind].roles.get(column.role)
        if column.role == "value" and units.conversion(column.unit, "mm") is None:
            return column.unit
        return role.measure if role else "time" if column.role == "time_of_day" else "number"

    def place(self, row: int, column: Column) -> str:
        return self.sheet.place(row, column.index, column.title)

    @property
    def signature(self) -> list[str]:
        """What another file of the same layout has too."""
        return [
            column.reference.casefold() + ("" if column.title else f" {column.numeric:d}")
            for column in self.columns
            if column.title or not (column.blank or self.headers.rows)
        ]


def understand(sheet: Sheet, kind: str, options: Options) -> Layout:
    if not sheet.cells.size:
        raise InputError(tr("{file} is empty.", file=sheet.title))
    shape = find_shape(sheet, kind, options)
    headers = read_headers(shape, options.name_row, wide=kind in ("readings", "sieves"))
    columns = describe(shape, headers.columns, is_name=kind == "readings")
    for reference, role in options.roles.items():
        column = require(columns, reference, sheet.title)
        column.role, column.chosen = _role(kind, role), True
    remarks = roles.guess(shape, columns, kind)
    marks = [decimal_marks(shape.sample[:, c.index]) if c.numeric else set() for c in columns]
    proven = set().union(*marks)
    decimals = [options.decimal or _decimal(own, proven) for own in marks]
    owner = options.point or naming.owner(sheet, headers.notes)
    layout = Layout(kind, shape.sheet, shape.first_row, headers, columns, decimals, owner, remarks)
    _name(layout, options)
    _give_units(layout, options)
    return layout


def check(layout: Layout, optional: tuple[str, ...] = ()) -> None:
    """Refuses a layout that lacks a column which its kind needs."""
    kind, file = KINDS[layout.kind], layout.sheet.title
    if layout.first_row >= len(layout.sheet.cells):
        raise QuestionError(tr("{file} has no rows of data below its header.", file=file))
    found = {column.role for column in layout.columns}
    found |= {kind.clock} if "year" in found else set()
    found |= {"x", "y"} if {"latitude", "longitude"} <= found else set()
    missing = [name for name, role in kind.roles.items() if role.required and name not in found]
    missing = [name for name in missing if name not in optional]
    measured = [name for name, role in kind.roles.items() if role.measure not in ("time", "text")]
    if kind.dated and not found & set(measured):
        missing.append(measured[0])
    if missing:
        raise QuestionError(
            tr(
                "{file}: no column was recognised as “{role}”. Its columns are: {columns}.",
                file=file,
                role=tr(kind.roles[missing[0]].label),
                columns=listed(layout.columns),
            ),
            "roles",
            {missing[0]: kind.roles[missing[0]].label},
        )
    for role in found - set(SHARED_ROLES):
        if len(twins := layout.having(role)) > 1:
            raise QuestionError(
                tr(
                    "{file}: columns {first} and {second} have the same role. Ignore one of them.",
                    file=file,
                    first=twins[0].shown,
                    second=twins[1].shown,
                )
            )


def _role(kind: str, role: str) -> str:
    known = choices(kind)
    role = role.strip().lower()
    if role in ("date", "time") and role not in known:
        role = "date" if role == "time" else "time"
    if role not in known:
        raise InputError(
            tr(
                "“{role}” is not a role for {kind}. The roles are: {roles}.",
                role=role,
                kind=kind,
                roles=", ".join(known),
            )
        )
    return role


def _decimal(own: set[str], proven: set[str]) -> str:
    """Nothing where 1,234 could be either; "unsure" where 1.234 could be too."""
    if len(own) == 1:
        return next(iter(own))
    if own or len(proven) != 1:
        return ""
    return "point" if "point" in proven else "unsure"


def _name(layout: Layout, options: Options) -> None:
    long = bool(layout.having("point", "sample"))
    if values := layout.having("value", "passing_pct"):
        naming.name_points(values, layout.owner, long, forced=bool(options.point))
    taken = {*KINDS[layout.kind].roles, *DATE_PARTS}
    for column in layout.having(EXTRA):
        column.name = naming.input_name(column)
        column.name += f"_{column.index + 1}" if column.name in taken else ""
        taken.add(column.name)
    for reference, name in options.names.items():
        if name.strip():
            require(layout.columns, reference, layout.sheet.title).name = name.strip()


def _give_units(layout: Layout, options: Options) -> None:
    stated = units.known(layout.headers.notes.get("unit", ""))
    for column in layout.having("value", "level"):
        column.unit = column.unit or _unit(options.units.get(ALL_COLUMNS, ""))
        if not column.unit and (column.role == "value" or units.conversion(stated, "m")):
            column.unit = stated
    for reference, unit in options.units.items():
        if reference != ALL_COLUMNS:
            require(layout.columns, reference, layout.sheet.title).unit = _unit(unit)


def _unit(text: str) -> str:
    if text and not units.known(text):
        raise InputError(tr("“{unit}” is not a unit that can be read.", unit=text))
    return units.known(text)
