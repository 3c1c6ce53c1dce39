"""The corners of a lift, in order."""

from dam_gui.support.language import mark, tr
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import LIFT, PLACE, X, Y
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import by_name, by_position, needed


def _find_roles(layout: Layout) -> None:
    by_name(layout)
    by_position(layout, "x", "y")


KIND = Kind(
    "boundary",
    mark("Lift boundary"),
    {"lift": needed(LIFT, required=False), "x": needed(X), "y": needed(Y), **PLACE},
    missing_codes=False,
    identity=("lift",),
    keeps_repeats=True,
    by_lift=True,
    replaced_whole=True,
    axes=("x", "y"),
    style="outline",
    find_roles=_find_roles,
    likely=lambda layout, read_as: not read_as("readings"),
    precedence=70,
    objection=lambda frame: (
        tr("A boundary needs at least three corners.")
        if frame.groupby("lift").size().min() < 3
        else ""
    ),
)
