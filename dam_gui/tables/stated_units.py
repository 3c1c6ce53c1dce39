"""Every unit that a heading, title or note states is given to its columns, or asked about."""

from dam_gui.support.language import tr
from dam_gui.tables.kinds.readings import VALUE_NAMES
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.options import ALL_COLUMNS, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.statements import stated_units
from dam_gui.tables.row_filter import RowFilter

_SUBJECTS = {"fill": "level", "z": "level", "y": "x"}
_LIKELY = {"level": ("m", "ft", "usft"), "rain": ("mm", "in"), "x": ("m", "ft", "usft")}
"""What a unit that is stated for a whole sheet can be, where other columns may be meant."""


def take_stated_units(data: RowFilter) -> None:
    """Gives the columns the units that titles and notes state, and asks where those disagree."""
    layout = data.layout
    stated = list(stated_units([*data.notes(), layout.sheet.name]))
    if unit := units.known(layout.notes.get("unit", "")):
        stated += [(set(), unit)] if unit not in (own for _, own in stated) else []
    alone = sum(column.numeric and column.why != "aside" for column in layout.columns) == 1
    for column in data.measured:
        _account_for(data, column, [column.facts.get("unit", "")], sure=True)
        _account_for(data, column, units.set_apart(column.title), sure=False)
        subject = "level" if column.form == "elevation" else _SUBJECTS.get(column.role, column.role)
        measure = "mm" if column.role == "value" else layout.measure(column)
        own = {unit for about, unit in stated if subject in about}
        general = {unit for about, unit in stated if not about}
        if column.role != layout.kind.value_role and units.conversion(measure, "m"):
            own -= {"mm"} if subject == "level" and not alone else set()
            general = {unit for unit in general if alone or unit in _LIKELY.get(subject, ())}
        fitting = {unit for unit in own or general if units.conversion(unit, measure)}
        if column.role == "value" and layout.kind.instruments and not column.unit:
            # An instrument may keep a unit of its own.
            fitting = fitting or (own or general) - {"%", "°C", "°F", "°", "mm/d"}
        if measure in ("number", "flag") or not fitting or is_given(layout, column):
            continue
        headed = column.unit or data.parsed.units.get(column.index, "")
        explained = fitting & {other.unit for other in layout.columns}
        if (len(fitting) > 1 and not headed) or (
            headed
            and not explained
            and units.conversion(headed, measure)
            and column.role == "value"
        ):
            cause = tr("its heading and the notes do not agree on one unit.")
            raise ask_unit(layout, column, cause, sorted({*fitting, headed} - {""}))
        if not headed:
            column.unit = fitting.pop()
            data.remarks.append(tr("A title or note gives the unit {unit}.", unit=column.unit))
    for column in data.measured if "unit" in layout.notes and not stated else ():
        _account_for(data, column, [] if column.unit else [layout.notes["unit"]], sure=True)


def _account_for(data: RowFilter, column: SheetColumn, said: list[str], sure: bool) -> None:
    """What could be a unit is understood, or asked about. `sure`: it is given as a unit."""
    layout, measure = data.layout, data.layout.measure(column)
    choices = units.alternatives(measure)
    if not (choices and column.numeric) or column.index in data.parsed.units:
        return
    # After a point's name, a bracket may as well hold its depth or its place.
    named = column.role == layout.kind.value_role and not (column.form or column.fits(*VALUE_NAMES))
    named = named and not sure
    part = units.scaled(" ".join(said))
    if part and units.conversion(part, measure) and not (named or is_given(layout, column)):
        column.unit = (
            part if column.unit in ("", "°") or part.endswith(column.unit) else column.unit
        )
    elif measure == "kN" and {"t", "T"} & set(said):
        column.unit = column.unit or "tf"
    for text in [] if column.unit else said:
        if units.is_strange(text) and not (named and (text != text.lower() or len(text) > 4)):
            cause = tr("“{text}” is not a unit that is known. Which unit is meant?", text=text)
            raise ask_unit(layout, column, cause, choices)


def is_given(layout: Layout, column: SheetColumn) -> bool:
    given = layout.options.units
    return any(layout.find(key) is column for key in given) or (
        column.role == layout.kind.value_role and column.unit == given.get(ALL_COLUMNS)
    )


def ask_unit(layout: Layout, column: SheetColumn, cause: str, choices: list[str]) -> QuestionError:
    several = len(layout.having(column.role)) > 1 and not column.unit
    key = ALL_COLUMNS if several and column.role == layout.kind.value_role else column.reference
    return layout.question(cause, 0, column, "units", {f"{key}={u}": u for u in choices})
