"""The corners of a lift, in order."""

from typing import TYPE_CHECKING

from dam_gui.support.language import mark, tr
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import LIFT, PLACE, SIDE, X, Y
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import by_name, by_position, needed

if TYPE_CHECKING:
    import pandas as pd


def _find_roles(layout: Layout) -> None:
    by_name(layout)
    by_position(layout, "x", "y")


def _objection(frame: pd.DataFrame) -> str:
    from dam_gui.tables.plausibility import crossing

    for lift, rows in frame.groupby("lift"):
        if len(rows) < 3:
            return tr("A boundary needs at least three corners.")
        if edges := crossing(rows[["x", "y"]].to_numpy()):
            text = tr(
                "The boundary of {lift} crosses itself: the edge after corner {first} cuts that "
                "after corner {second}. Give the corners in their order round the lift."
            )
            return text.format(lift=lift, first=edges[0] + 1, second=edges[1] + 1)
    return ""


KIND = Kind(
    "boundary",
    mark("Lift boundary"),
    {"lift": needed(LIFT, required=False), "x": needed(X), "y": needed(Y), **PLACE, "side": SIDE},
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
    objection=_objection,
)
