"""The explorer's saved views."""

import sys
from dataclasses import dataclass, replace
from typing import Literal

from dam_gui.project import series
from dam_gui.project.point_names import names_of
from dam_gui.project.rows import Database
from dam_gui.project.stores import Records
from dam_gui.support.clock import Day


@dataclass(frozen=True)
class View:
    """What to plot. "against" has the loads along x or, with none, the first of the points."""

    style: Literal["time", "rate", "against", "profile"] = "time"
    points: tuple[str, ...] = ()
    loads: tuple[str, ...] = ()
    """Keys of `LOADS`."""
    since: Day | None = None
    until: Day | None = None
    """The last day shown, and used."""
    along: Literal["chainage", "offset", "elevation"] = "offset"
    dates: tuple[Day, ...] = ()
    """Of a profile; with none, a few are spread over the period."""


VIEWS = Records("view", View)
"""By name. Points are named as their readings are stored, so every move and undo is followed."""


def store_view(db: Database, name: str, view: View) -> None:
    VIEWS.put(db, name, replace(view, points=tuple(map(names_of(db).home, view.points))))


def load_views(db: Database) -> dict[str, View]:
    """With their points' present names, and without those that have been removed."""
    names, known = names_of(db), set(series.names(db, "readings"))

    def present(view: View) -> View:
        shown = dict.fromkeys(names.shown(stored, sys.maxsize) for stored in view.points)
        return replace(view, points=tuple(point for point in shown if point in known))

    return {name: present(view) for name, view in VIEWS.all(db).items()}
