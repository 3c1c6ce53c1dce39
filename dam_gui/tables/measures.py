"""One column's numbers in their stored unit, with every cell that gives none accounted for."""

from collections.abc import Callable

import numpy as np

from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import tr
from dam_gui.tables import plausibility
from dam_gui.tables.kinds.common import PLACE
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.layout.roles import EXTRA
from dam_gui.tables.options import TEXTS, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import NO_READING, annotated, plain
from dam_gui.tables.row_filter import RowFilter
from dam_gui.tables.sides import sided
from dam_gui.tables.stated_units import ask_unit, is_given

_DENSITIES = ("dry_density", "wet_density")


def values_of(
    data: RowFilter,
    column: SheetColumn,
    groups: Ints | None = None,
    earlier: Callable[[int], Floats] = lambda group: np.empty(0),
) -> Floats:
    """`groups` says which rows are of one instrument, and `earlier` gives its stored values."""
    layout = data.layout
    numbers = np.where(data.kept, data.parsed.numbers[column.index], np.nan)
    _account_for_words(data, column, numbers)
    if layout.sheet.copied is not None and (layout.kind.dated or column.role in _DENSITIES):
        copied = layout.sheet.copied[layout.first_row :, column.index] & data.kept
        data.note("merged", np.flatnonzero(copied), column)
        numbers[copied] = np.nan
    column.unit = column.unit or data.parsed.units.get(column.index, "")
    codes = np.isin(numbers, layout.options.missing)
    if layout.kind.missing_codes:
        factor = (units.conversion(column.unit, layout.measure(column)) or (1.0,))[0]
        codes |= plausibility.sentinels(numbers, groups, lambda group: earlier(group) / factor)
    data.blank("sentinel", numbers, codes, column)
    numbers = _converted(data, column, numbers)
    _check_range(data, column, numbers)
    if column.role == "level":
        _check_whole(data, column, numbers)
    return sided(data, column, numbers) if column.role in PLACE else numbers


def _check_whole(data: RowFilter, column: SheetColumn, numbers: Floats) -> None:
    """Yearbooks write a level's whole metres only where they change."""
    rows = np.flatnonzero(numbers > 0)
    if len(rows) < 3 or (first := numbers[rows[0]]) < 10:
        return
    short = numbers[rows] < first / 8
    between = ~short & (numbers[rows] < 0.7 * first)
    if short.sum() >= max(2, len(rows) / 5) and not between.any():
        cause = tr(
            "{value:g} follows levels such as {first:g}, as if its first digits were left out. "
            "Write every level in full.",
            value=numbers[rows[short][0]],
            first=first,
        )
        raise data.layout.question(cause, int(rows[short][0]), column, "", {})


def sample_of(numbers: Floats) -> Floats:
    some = numbers[:: len(numbers) // 20_000 + 1]
    return some[np.isfinite(some)]


def _account_for_words(data: RowFilter, column: SheetColumn, numbers: Floats) -> None:
    layout = data.layout
    for text, rows in data.parsed.marks[column.index]:
        is_error = text.startswith("#") and text[1:2].isalpha()
        data.note("error" if is_error else "no_value", rows[data.kept[rows]], column, text)
    odd = {row: text for row, text in data.parsed.odd[column.index].items() if data.kept[row]}
    # A merged heading may reach down into the first row of data.
    unread = [row for row, text in odd.items() if _unread(text) or text == column.title]
    data.note("no_reading", np.array(unread), column, odd[unread[0]] if unread else "")
    words = sorted(odd.keys() - set(unread))
    beside = {row: value for row in words if (value := annotated(odd[row])) is not None}
    if beside and layout.options.text == "number":
        numbers[list(beside)] = list(beside.values())
        data.note("remark", np.array(list(beside)), column, odd[next(iter(beside))])
        words = [row for row in words if row not in beside]
    if not words:
        return
    optional = column.role in ("value", EXTRA) and not column.chosen and column.blank
    if not optional or len(words) <= np.isfinite(numbers).sum():
        cause = tr("“{text}” is not a number.", text=odd[words[0]][:60])
        if words[0] in beside and not layout.options.text:
            raise layout.question(cause, words[0], column, "text", TEXTS)
        data.refuse(cause, words[0], column)
    data.note("text", np.array(words), column, odd[words[0]])


def _unread(text: str) -> bool:
    return len(text) < 60 and bool(NO_READING.fullmatch(plain(text)))


def _converted(data: RowFilter, column: SheetColumn, numbers: Floats) -> Floats:
    layout, given = data.layout, sample_of(numbers)
    if column.role in _DENSITIES and not column.unit and len(given):
        column.unit = "kg/m³" if np.median(given) > 300 else ""
    target = layout.measure(column)
    if target == "flag":
        return np.where(np.isnan(numbers) | (numbers < 0), np.nan, numbers > 0)
    scale = units.conversion(column.unit, target)
    if scale is None:
        raise QuestionError(
            tr(
                "{file}: column {column} is in {unit}, which cannot be converted to {target}.",
                file=layout.sheet.title,
                column=column.shown,
                unit=column.unit,
                target=target,
            ),
            "units",
        )
    other = plausibility.other_unit(column.role, target, column.unit, given)
    if other and column.role != "value" and not is_given(layout, column):
        cause = tr(
            "{low:g} to {high:g} {unit} is hardly possible. Are these values, or some, in another "
            "unit ({other})?",
            low=given.min(),
            high=given.max(),
            unit=target,
            other=tr("fractions of one") if other == "fraction" else other,
        )
        # Converting a whole column is no cure for one slip in it.
        slip = other == "fraction" and given.max() > 1
        raise ask_unit(layout, column, cause, [target] if slip else [other, target])
    if column.unit in units.PACKED and column.numeric:
        packed = np.abs(numbers) * (100 if column.unit == "dd.mmss" else 1)
        degrees, minutes = np.divmod(packed.round(10), 100)
        minutes = minutes // 1 + minutes % 1 / 0.6 if column.unit == "dd.mmss" else minutes
        numbers = np.sign(numbers) * (degrees + minutes / 60)
    elif scale == (1.0, 0.0):
        return numbers
    data.remarks.append(tr("Converted from {unit} to {target}.", unit=column.unit, target=target))
    return np.round(numbers * scale[0] + scale[1], 9)


def _check_range(data: RowFilter, column: SheetColumn, numbers: Floats) -> None:
    layout = data.layout
    role = layout.kind.roles.get(column.role)
    if role is None or column.form == "mass" or not np.isfinite(role.possible).any():
        return
    low, high = role.possible
    if (impossible := (numbers < low) | (numbers > high)).any():
        cause = tr(
            "{value:g} is outside {low:g} to {high:g} {unit}. Is it in another unit?",
            value=numbers[impossible][0],
            low=max(low, 0) if layout.measure(column) == "%" else low,
            high=high,
            unit=layout.measure(column),
        )
        # In a record of the weather, a few such values are codes, as -1 is for a trace of rain.
        traces = column.role == "rain" and (numbers[impossible] < 0).all()
        if not (
            layout.kind.dated and (traces or impossible.sum() < np.isfinite(numbers).sum() / 4)
        ):
            data.refuse(cause, int(impossible.argmax()), column)
        data.blank("impossible", numbers, impossible, column)
