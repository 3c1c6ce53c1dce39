"""Taking a table into the project."""

from dataclasses import dataclass

import pandas as pd

from dam_gui.project import Project, history, merging
from dam_gui.tables.kinds import KINDS


@dataclass(frozen=True)
class Imported:
    new: int
    identical: int
    changed: int


def import_frame(
    project: Project, kind: str, frame: pd.DataFrame, source: str, lift: str | None = None
) -> Imported:
    """Stores a table that has the canonical columns; readings may be wide or long."""
    if kind == "readings" and "point" not in frame:
        frame = frame.melt("date", var_name="point")
    if lift is not None or (kind in ("roller", "boundary") and "lift" not in frame):
        frame = frame.assign(lift=lift or source)
    types = {"time": "datetime64[us]", "text": "str"}
    roles = KINDS[kind].roles
    frame = frame.astype(
        {n: types.get(roles[n].measure if n in roles else "", "float64") for n in frame.columns}
    )
    with project.write() as db:
        found = merging.compare(db, kind, frame)
        if found.new or found.changed:
            action = history.begin(db, "import", kind, source, found.new + found.changed)
            merging.write(db, action, kind, found)
    return Imported(found.new, found.identical, found.changed)
