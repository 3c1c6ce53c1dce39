"""The sign of a position whose side is written apart from its number."""

import re

import numpy as np

from dam_gui.support.arrays import Floats
from dam_gui.support.language import tr
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.parsing.cells import plain
from dam_gui.tables.parsing.statements import is_upstream_positive, names_side
from dam_gui.tables.parsing.stations import side_of
from dam_gui.tables.row_filter import RowFilter


def sided(data: RowFilter, column: SheetColumn, numbers: Floats) -> Floats:
    """With the sign that a column of sides, the heading or a note gives."""
    for sides in data.layout.having("side"):
        signs = [side_of(label, column.role) for label in data.parsed.labels[sides.index]]
        if any(signs):
            sign = np.array([*signs, 0])[data.parsed.text[sides.index]]
            if (unsided := (sign == 0) & (np.abs(numbers) > 0)).any():
                data.refuse(tr("this row names no side."), int(unsided.argmax()), sides)
                data.blank("incomplete", numbers, unsided, column)
            return np.where(sign < 0, 0.0 - np.abs(numbers), np.abs(numbers))
    title = plain(column.title).lower()
    words = re.findall("坝[上下左右]|[上下]游|[南北]纬|[东西]经|[ud]/s|[a-z]+", title)
    # "Upstream negative" names a side, but not as that of every row.
    words = [] if re.search(r"负|neg|minus|-(?!\w)|(?<!\w)-", title) else words
    headed = {side_of(word, column.role) for word in words}
    if column.role == "offset" and (
        headed - {0} == {-1} or is_upstream_positive([column.title, *data.notes()])
    ):
        return _downstream(data, column, numbers)
    return 0.0 - np.abs(numbers) if headed - {0} == {-1} else numbers


def _downstream(data: RowFilter, column: SheetColumn, numbers: Floats) -> Floats:
    """Offsets that count upstream as positive. Those that name their side are right already."""
    sided = {
        names_side(t)
        for t in data.layout.texts(column)
        if t.strip("0.") and len(t) < 20 and any(map(str.isdigit, t))
    }
    if len(sided) > 1:
        cause = tr("some offsets name their side and others have a sign. Write them all one way.")
        raise data.layout.question(cause, 0, column, "", {})
    if True in sided:
        return numbers
    data.remarks.append(tr("The file counts offsets upstream; their sign is reversed."))
    return 0.0 - numbers
