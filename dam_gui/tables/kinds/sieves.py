"""Sieve curves: the share of each sample that passes each size."""

from dam_gui.support.language import mark
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import by_name, needed, role, unclaimed

_SAMPLE = role(
    mark("Sample"),
    "text",
    "(sample|test|pit|specimen)(no|id|name)?|(试样|试坑|样品|试验)(编号|号)?",
    "lift|id|name|编号",
    always=True,
)
_SIZES = ("size", ".*(size|sieve|diameter|粒径|孔径|筛孔).*|d")
_PASSING = ("passing", ".*(passing|finer|通过|小于|过筛).*")
ROLES = {
    "sample": _SAMPLE,
    "size_mm": needed(role(mark("Sieve size"), "mm", *_SIZES, possible=(0, 5000))),
    "passing_pct": needed(role(mark("Passing"), "%", *_PASSING, possible=(-0.5, 100.5))),
}


def _find_roles(layout: Layout) -> None:
    if layout.sheet.transposed and not layout.having("size_mm"):
        for column in [column for column in layout.free if column.numeric][:1]:
            column.role = "size_mm"
    by_name(layout)
    numeric = unclaimed(layout)
    if numeric and not layout.having("size_mm", "passing_pct"):
        numeric.pop(0).role = "size_mm"
    if layout.having("passing_pct"):
        numeric = [column for column in numeric if column.fits(*_PASSING)]
    if not layout.having("sample"):
        for column in numeric:
            column.role = "passing_pct" if column.title or len(numeric) == 1 else ""


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    return not read_as("readings") and layout.having("size_mm")[0].fits(*_SIZES)


KIND = Kind(
    "sieves",
    mark("Sieve curves"),
    ROLES,
    name_role="sample",
    value_role="passing_pct",
    identity=("sample", "size_mm"),
    axes=("size_mm", "passing_pct"),
    style="log",
    find_roles=_find_roles,
    likely=_likely,
    precedence=30,
)
