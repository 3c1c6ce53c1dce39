"""Sieve curves: the share of each sample that passes each size."""

import re
from functools import partial
from pathlib import PurePath

from dam_gui.support.language import mark, tr
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import by_name, leave_design, needed, role, stated, unclaimed
from dam_gui.tables.parsing.cells import SUMMARY, Cell, number_of, plain
from dam_gui.tables.parsing.sieve_sizes import MESH, size_of

_SAMPLE = role(
    mark("Sample"),
    "text",
    "(sample|test|pit|specimen)(no|id|name)?|(试样|试坑|样品|试验|土样|取样)(编号|号)?",
    "lift|id|name|编号",
    always=True,
)
_SIZES = ("size", ".*(size|sieve|diameter|opening|aperture|mesh|粒径|孔径|筛孔|筛号|粒组).*|d")
_LEFT = "筛余|留筛|筛上|retain"
_SHARES = {
    "passing": "passing|finer|通过|小于|过筛",
    "retained": f"(累[计积]|cum).*({_LEFT})|({_LEFT}).*(累[计积]|cum)|大于|coarser",
    "separate": "分计|粒组|individual|on each",
    "either": _LEFT,
}
"""What a heading says its numbers are, the most direct first."""
_MASS = re.compile(r"(?!.*(%|百分|率|percent|pct)).*(质量|重|mass|weight|\b(k?g|lbs?)\b)")
_ROLE = needed(
    role(mark("Passing"), "%", "passing", f".*({_SHARES['passing']}).*", possible=(-0.5, 100.5))
)
ROLES = {
    "sample": _SAMPLE,
    "size_mm": needed(role(mark("Sieve size"), "mm", *_SIZES, possible=(0, 5000))),
    "passing_pct": _ROLE,
}


def share_in(text: str) -> str:
    """A key of `_SHARES`, or nothing."""
    return next((name for name, words in _SHARES.items() if re.search(words, text.lower())), "")


def share_of(layout: Layout, column: SheetColumn) -> str:
    """By its own heading, or else by the title."""
    titled = {share_in(line) for line in layout.preamble} - {""}
    return share_in(column.title) or (titled.pop() if len(titled) == 1 else "")


def _find_roles(layout: Layout) -> None:
    for column in layout.free:
        if column.blank and (layout.sheet.transposed or not column.title):
            column.leave("empty")
    _find_sizes(layout)
    if not layout.sheet.transposed:
        by_name(layout, {"sample": _SAMPLE})
    if len(unclaimed(layout)) > 1:
        leave_design(layout, unclaimed(layout))
        for column in unclaimed(layout):
            if any(SUMMARY.fullmatch(plain(part)) for part in column.parts):
                column.leave("design")
    numeric = [column for column in unclaimed(layout) if not _is_size(column)]
    for column in (*numeric, *layout.having("passing_pct")):
        column.form = "mass" if _MASS.match(plain(column.title).lower()) else ""
    worded = [column for column in numeric if share_in(column.title)]
    if layout.having("passing_pct") and (worded or layout.having("sample")):
        best = min(map(_directness, (*worded, *layout.having("passing_pct"))))
        chosen = min(map(_directness, layout.having("passing_pct")))
        numeric = [c for c in worded if _directness(c) == best == chosen]
    elif worded:
        numeric = [c for c in worded if _directness(c) == min(map(_directness, worded))]
    elif layout.having("passing_pct") or (layout.having("sample") and len(numeric) > 1):
        numeric = []
    for column in numeric:
        column.role = "passing_pct" if column.title or len(numeric) == 1 else ""
    for column in [column for column in worded if not column.role]:
        column.leave("derived")
    # A sheet called "Sieve analysis" names no sample, and the next file's is called so too.
    if re.fullmatch(r"(?i)\D*(筛|颗|级配|sieve|grad|psd|result|report|成果)\D*", layout.sheet.name):
        layout.owner = layout.options.point or PurePath(layout.sheet.file).stem
    layout.owner = layout.options.point or stated(layout, _SAMPLE.names[0]) or layout.owner


def _directness(column: SheetColumn) -> tuple[bool, int]:
    return column.form == "mass", [*_SHARES, ""].index(share_in(column.title))


def _is_size(column: SheetColumn) -> bool:
    return column.fits(*_SIZES) and not share_in(column.title.replace("粒组", ""))


def _find_sizes(layout: Layout) -> None:
    numeric = unclaimed(layout)
    headed = [c for c in layout.free if _is_size(c) and not (c.blank or layout.sheet.transposed)]
    # Of a sieve's number and its opening, the opening.
    headed.sort(key=lambda column: (not column.numeric, not column.unit))
    first = [c for c in layout.free if c.numeric] if layout.sheet.transposed else numeric
    first = [c for c in first[:1] if layout.sheet.transposed or not share_in(c.title)]
    for column in (layout.having("size_mm") or headed or first)[:1]:
        column.role = "size_mm"
        texts = [text for text in layout.texts(column) if text]
        bare = [n[0] for text in texts if (n := number_of(text, "point")) and not n[1] and n[0]]
        named = column.fits(".*(sieve|筛)(no|number|号)|.*mesh.*|目数") or any(
            re.search(r'(?i)["/#目]|no\.? ?\d', text) and size_of(text) for text in texts
        )
        by_number = named and not column.unit and all(n in MESH or 1 <= n <= 3 for n in bare)
        by_number = by_number and any(n in MESH for n in bare)
        if by_number:
            layout.remarks.append(tr("Sieve numbers were read as openings, by ASTM E11."))
        if by_number or any(map(size_of, texts)):
            column.unit, column.spelling = column.unit or "mm", partial(_size, by_number)


def _size(by_number: bool, cell: Cell) -> tuple[float, str] | None:
    if by_number and (found := number_of(cell, "point")) and not found[1]:
        return (MESH[found[0]], "mm") if found[0] in MESH else (found[0], "in")
    return size_of(cell)


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    size = layout.having("size_mm")[0]
    named = size.fits(*_SIZES) or (layout.sheet.transposed and size.fits(_SAMPLE.names[0]))
    return not read_as("readings") and named


KIND = Kind(
    "sieves",
    mark("Sieve curves"),
    ROLES,
    name_role="sample",
    value_role="passing_pct",
    tests=True,
    quantity_words="|".join((*_SHARES.values(), "百分|含量|percent|结果|result|^p$|^%$")),
    identity=("sample", "size_mm"),
    axes=("size_mm", "passing_pct"),
    style="log",
    find_roles=_find_roles,
    likely=_likely,
    precedence=30,
)
