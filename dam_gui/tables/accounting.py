"""What is said of a sheet once it is read: the columns not used, and what was assumed."""

import re

from dam_gui.support.arrays import Ints
from dam_gui.support.language import listed, some, tr
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import IGNORE
from dam_gui.tables.omissions import UNUSED
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.dates import DAY, NONE
from dam_gui.tables.row_filter import RowFilter

MOST_NAMES = 60
"""A remark names this many columns, points or pits, so that an import is accounted for."""


def unused_parts(layout: Layout) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for column in layout.having(IGNORE):
        if column.title or not column.blank:
            reasons.setdefault(column.why or "chosen", []).append(column.shown[-40:])
    said = [
        tr(
            "Columns not used ({why}): {columns}.",
            why=tr(UNUSED[why]),
            columns=some(names, MOST_NAMES),
        )
        for why, names in reasons.items()
    ]
    sheet = layout.sheet
    if sheet.strays:
        cells = listed(sheet.strays[:10])
        said.append(tr("Cells far outside the table were left out: {cells}.", cells=cells))
    if sheet.hidden:
        places = some(list(sheet.hidden), 20)
        said.append(tr("Hidden rows or columns were read like the rest: {places}.", places=places))
    return said


def assumed_units(data: RowFilter) -> list[str]:
    unstated: dict[str, list[str]] = {}
    for column in [] if data.layout.having("unit") else data.measured:
        measure = data.layout.measure(column)
        if not (column.unit or column.blank) and units.known(measure) and column.role != IGNORE:
            unstated.setdefault(measure, []).append(column.name or column.shown)
    return [
        tr(
            "No unit is stated, so {unit} was taken for: {columns}.",
            unit=unit,
            columns=some(names, 6),
        )
        for unit, names in unstated.items()
    ]


def assumed_zone(data: RowFilter, clocks: dict[SheetColumn, Ints]) -> list[str]:
    layout = data.layout
    if hours := layout.options.hours:
        data.remarks.append(tr("Hours added to the file's times: {hours:g}.", hours=hours))
        return []
    for column, stamps in clocks.items():
        first = stamps[:2000]
        if (first[first != NONE] % DAY).any():
            said = " ".join([column.title, *layout.texts(column)[:1], *layout.preamble])
            zone = re.search(
                r"(?i)(utc|gmt)( ?[-+][\d:]+)?|(?<=\d)z\b|(?<=:\d\d)[-+]\d\d:?\d\d", said
            )
            if zone:
                text = tr("The file's time zone, {zone}, was taken as the site's.", zone=zone[0])
                return [text]
            return [tr("Times were taken as the site's own clock time.")]
    return []
