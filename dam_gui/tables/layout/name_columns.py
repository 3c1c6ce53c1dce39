"""The columns that say whose each row of a long table is.

A column of labels that repeat is such a column, or an aside, or else it is asked about: to pass it
over would merge several instruments into one.
"""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from dam_gui.support.language import listed, tr
from dam_gui.tables.kinds.readings import ROLES, VALUE_NAMES
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.forms import form_of
from dam_gui.tables.layout.roles import COUNTERS, DATE_PARTS, IGNORE, best
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import NO_READING, annotated, is_missing, key_of
from dam_gui.tables.parsing.dates import NONE, parse_dates

_NAMES = ROLES["point"].names
_IDS = (
    "(location|site|well|borehole|hole|prism|target|benchmark|pillar|cell|device|channel|node)"
    "(id|no|number|name|code|ref)?|.*(id|编号|[点孔标桩仪][号名]?)"
)
_ASIDES = (
    f"{COUNTERS}|.*(status|quality|qualifiers?|flags?|grade|approval|method|source|weather|shift"
    "|surveyor|by|remarks?|comments?|notes?|cd|zone|valid|人员?|者|状态|方[法式]|情况|结论|班次|工况)"
)
_PARTS = (
    ".*(断面|桩号|坝段|部位|方向|分量|项目|深度|section|chainage|direction|component|axis|quantity"
    "|parameter|depth)(编?号|名称)?"
)
_TIME_OF_DAY = re.compile(r"[ T]+\d\d?:\d\d.*")


def find_names(layout: Layout) -> None:
    if layout.having("point") or not len(layout.sample):
        return
    rows = _Rows(layout)
    free = [c for c in layout.free if not (c.blank or c.dated or c.timed)]
    labelled = [c for c in free if not c.fits(_ASIDES) and rows.are_labels(c)]
    found = (rows.headed_so(free) if layout.kind.name_role else []) or [
        column for column in labelled if rows.shows_names(column)
    ]
    if not layout.kind.name_role:
        doubtful = found
    elif found:
        found[0].role = "point"
        # A name that is whole only with its direction, depth or section.
        for column in labelled:
            if column is not found[0] and (
                rows.tells_apart(column, within=found[0]) or rows.divides(column, found[0])
            ):
                column.role = "point"
        return
    else:
        doubtful = [column for column in labelled if rows.may_be_names(column)]
    for column in doubtful[:1]:
        cause = tr(
            "this column repeats {labels}. If those are different instruments or quantities, "
            "their values must not be stored as one.",
            labels=listed(list(dict.fromkeys(filter(None, layout.texts(column))))[:4]),
        )
        layout.doubt(cause, column, *filter(None, (layout.kind.name_role, IGNORE)))


class _Rows:
    """What the sample's rows show of a column."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._size = layout, len(layout.sample)
        self._clocks = layout.having(layout.kind.clock, *DATE_PARTS)
        self._times: list[str] = []
        for row in layout.sample[:, [column.index for column in self._clocks]]:
            self._times.append("|".join(map(str, row)) if any(row) else "".join(self._times[-1:]))
        self._days = [_TIME_OF_DAY.sub("", time) for time in self._times]
        if layout.having("time_of_day"):
            self._days = layout.texts(self._clocks[0])
        self._numeric = [c for c in layout.free if c.numeric and not c.fits(COUNTERS)]

    def headed_so(self, free: list[SheetColumn]) -> list[SheetColumn]:
        texts, measured = self._layout.texts, sum(column.numeric for column in free) > 1
        return (
            [
                c
                for c in best(free, _NAMES[:1])
                if not c.numeric or (measured and (_whole(texts(c)) or self._recurs(c)))
            ]
            or [
                c
                for c in best(free, _NAMES[1:])
                if (_whole(texts(c)) and self._recurs(c))
                or (self.tells_apart(c) and (_whole(texts(c)) or self._recurs(c)))
            ]
            or [
                c
                for c in free
                if not (c.numeric or self._layout.headed or c.index) and self._recurs(c)
            ]
        )

    def are_labels(self, column: SheetColumn) -> bool:
        said = [text for text in self._layout.texts(column) if not is_missing(text)]
        if len(set(said)) < 2 or all(map(units.known, said)):
            return False
        if column.numeric:
            valued = any(c.fits(*VALUE_NAMES) for c in self._numeric if c is not column)
            named = column.fits(_IDS) and len(self._numeric) > 1 and _whole(said)
            return named or (valued and self._recurs(column) and not self._is_measured(column))
        readings = (
            (re.match(r"\d+\.\d", t) and annotated(t)) or NO_READING.fullmatch(t) for t in said
        )
        return not all(readings) and not all(
            re.fullmatch("(?i)[上下]午|[早晚]|[ap]m", t) for t in said
        )

    def shows_names(self, column: SheetColumn) -> bool:
        if column.numeric:
            return (column.fits(_IDS) and self._recurs(column)) or self.tells_apart(column)
        keys = {key_of(text) for text in self._layout.texts(column)}
        quantities = self._layout.sheet.transposed and all(
            form_of(key) or key in ("x", "y", "z", "h", "") for key in keys
        )
        return (
            quantities
            or self.tells_apart(column)
            or (column.fits(_IDS) and self._is_full(column))
            or (self._recurs(column) and (self._smooths(column) or self._restarts(column)))
        )

    def may_be_names(self, column: SheetColumn) -> bool:
        numbered = all(re.search(r"\d", text) for text in self._layout.texts(column) if text)
        if column.numeric:
            return self._smooths(column)
        return self._recurs(column) and self._is_full(column) and (numbered or self._is_long())

    def tells_apart(self, column: SheetColumn, within: SheetColumn | None = None) -> bool:
        """Rows of one time, or of one day, differ in it."""
        texts = self._layout.texts
        others = texts(within) if within else [""] * self._size
        for times in (self._times, self._days):
            rows = list(zip(times, others, strict=True))
            repeats, left = _repeats(rows), _repeats(list(zip(rows, texts(column), strict=True)))
            if repeats > self._size / 5 and left <= repeats / 5:
                return self._recurs(column) or (times is self._times and not within)
        return False

    def divides(self, column: SheetColumn, names: SheetColumn) -> bool:
        """A name comes with several sections or directions, though never on one day."""
        labels: dict[str, set[str]] = {}
        for name, label in zip(self._layout.texts(names), self._layout.texts(column), strict=True):
            if name and not is_missing(label):
                labels.setdefault(name, set()).add(label)
        axes = all(re.fullmatch("(?i)d?[xyzh]向?", t) for own in labels.values() for t in own)
        return (axes or column.fits(_PARTS)) and any(len(own) > 1 for own in labels.values())

    def _is_measured(self, column: SheetColumn) -> bool:
        """A unit or a form in its heading, unless it is a depth down a hole."""
        said = column.unit or form_of(*column.parts) or column.fits(*VALUE_NAMES, r".*\d.*")
        return not column.title or (bool(said) and not column.fits("depth|深度|孔深|测深"))

    def _is_long(self) -> bool:
        return len(self._numeric) == 1 or any(c.fits(*VALUE_NAMES) for c in self._numeric)

    def _is_full(self, column: SheetColumn) -> bool:
        return self._layout.texts(column).count("") < self._size / 5

    def _recurs(self, column: SheetColumn) -> bool:
        return len(set(self._layout.texts(column))) <= max(1, self._size / 2)

    def _smooths(self, column: SheetColumn) -> bool:
        """The values jump from row to row, but not from one row of a label to its next."""
        labels = np.array(self._layout.texts(column))
        if (labels[1:] != labels[:-1]).sum() < 2 * len(set(labels)):
            return False
        for other in [c for c in self._numeric if c is not column][:5]:
            values = pd.to_numeric(pd.Series(self._layout.sample[:, other.index]), errors="coerce")
            if values.groupby(labels).diff().abs().sum() * 4 < values.diff().abs().sum():
                return True
        return False

    def _restarts(self, column: SheetColumn) -> bool:
        """The dates turn back where the label changes, and nowhere else."""
        if len(self._clocks) != 1 or not self._is_full(column):
            return False
        labels = np.array(self._layout.texts(column))
        changes = labels[1:] != labels[:-1]
        for stamps in parse_dates(self._layout.sample[:, self._clocks[0].index]).stamps:
            steps = np.sign(np.diff(stamps.astype(float)))
            back = (steps == -np.sign(steps.sum())) & (steps != 0)
            if (stamps != NONE).all() and back[changes].any() and not back[~changes].any():
                return True
        return False


def _repeats(rows: Sequence[Hashable]) -> int:
    return len(rows) - len(set(rows))


def _whole(labels: list[str]) -> bool:
    named = sum(bool(re.fullmatch(r"\d*(\.0)?|.*[^\d.,-].*", text)) for text in labels)
    return named > 0.9 * len(labels)
