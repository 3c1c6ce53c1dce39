"""Fitting a file's lifts, zones and positions to the project's."""

import numpy as np
import pandas as pd

from dam_gui.project import Database, blocks, records
from dam_gui.project.site import DAM
from dam_gui.support.geometry import Dam
from dam_gui.support.language import some, tr
from dam_gui.tables.accounting import MOST_NAMES
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.kinds.roller import is_cell_export
from dam_gui.tables.options import AXES, QuestionError
from dam_gui.tables.parsing.cells import name_key
from dam_gui.tables.parsing.dates import DAY
from dam_gui.tables.reader import SheetTable
from dam_gui.workflows.import_series import ask_alike

_ONE_LIFT = 7 * DAY
_ON_SITE = 20_000


def with_lift(kind: str, frame: pd.DataFrame, lift: str | None, fallback: str) -> pd.DataFrame:
    """A given lift wins over the table's own; roller logs and boundaries always have one."""
    if "lift" not in KINDS[kind].roles:
        return frame
    if lift and lift.strip():
        return frame.assign(lift=lift.strip())
    if not KINDS[kind].by_lift:
        return frame
    if "lift" not in frame:
        return frame.assign(lift=fallback)
    named = frame["lift"].ffill() if KINDS[kind].replaced_whole else frame["lift"]
    return frame.assign(lift=named.fillna(fallback))


def lifted(db: Database, table: SheetTable, owner: str, remarks: list[str]) -> pd.DataFrame:
    """The table with its lifts. Exports share their file's name and their layer numbers."""
    layout, frame = table.layout, table.frame
    if not layout.kind.machine_log or layout.options.lift:
        return with_lift(layout.kind.name, frame, layout.options.lift, owner)
    spans, (first, last) = blocks.spans(db, "roller"), blocks.time_span("roller", frame)

    def is_during(lift: str, slack: int) -> bool:
        return lift in spans and first - slack <= spans[lift][1] and spans[lift][0] <= last + slack

    if owner in spans and not is_during(owner, _ONE_LIFT):
        dated = [n for n in spans if n.startswith(f"{owner} (") and is_during(n, _ONE_LIFT)]
        owner = dated[0] if dated else f"{owner} ({np.datetime64(first // DAY, 'D')})"
    layers = list(frame["lift"].dropna().unique()) if "lift" in frame else []
    counted = is_cell_export(layout) and layers and not layout.having("lift")[0].chosen
    # A layer's number names its lift only until the count begins again.
    reused = any(name in spans and not is_during(name, 2 * DAY) for name in layers)
    if counted and all(map(str.isdigit, layers)) and reused:
        remarks.append(tr("The export's Lift counts layers, so the lift is named after the file."))
        frame = frame.assign(lift=f"{owner} " + frame["lift"] if len(layers) > 1 else owner)
    return with_lift("roller", frame, None, owner)


def respelt(
    db: Database, kind: str, frame: pd.DataFrame, file: str, alike: str, remarks: list[str]
) -> pd.DataFrame:
    """A pit's c-24 is the project's C-24. A log's might be a lift of its own, so that is asked."""
    logs = [*blocks.spans(db, "roller"), *blocks.spans(db, "boundary")]
    pits = records.load(db, "pits") if kind == "pits" else pd.DataFrame()
    for column in [n for n in ("lift", "zone") if n in frame and (logs or kind == "pits")]:
        given = list(
            frame[column].value_counts().index if kind == "pits" else frame[column].unique()
        )
        stored = [
            *(logs if column == "lift" else ()),
            *(pits[column].dropna() if column in pits else ()),
        ]
        usual = {name_key(name): name for name in reversed([*stored, *given])}
        exact = logs if column == "lift" else stored
        changes = {
            n: usual[name_key(n)] for n in given if n not in exact and usual[name_key(n)] != n
        }
        if not changes or alike == "new":
            continue
        if KINDS[kind].by_lift and not alike:
            raise ask_alike(file, *next(iter(changes.items())))
        names = some([f"{name} → {known}" for name, known in changes.items()], MOST_NAMES)
        remarks.append(tr("Stored under the project's names: {names}.", names=names))
        frame = frame.assign(**{column: frame[column].replace(changes)})
    return frame


def on_site(
    db: Database, frame: pd.DataFrame, file: str, axes: str, remarks: list[str]
) -> pd.DataFrame:
    """Asks if the positions are on the site only with x and y exchanged."""
    if "x" not in frame or "y" not in frame or (site := _middle(db)) is None:
        return frame
    own = frame[["x", "y"]][:: len(frame) // 1000 + 1].median().to_numpy()
    zone = np.round((own[0] - site[0]) / 1e6) * 1e6
    if 13e6 <= abs(zone) <= 45e6 and np.hypot(*(own - site - (zone, 0))) < _ON_SITE:
        remarks.append(tr("The zone number before the eastings was matched to the project's."))
        return frame.assign(x=(frame["x"] - zone).round(6))
    if not axes and np.hypot(*(own - site)) > max(500, 5 * np.hypot(*(own[::-1] - site))):
        cause = tr(
            "{file}: its positions are on the site only if X and Y are exchanged.", file=file
        )
        raise QuestionError(cause, "axes", AXES)
    return frame


def _middle(db: Database) -> np.ndarray | None:
    if axis := (DAM.get(db) or Dam()).axis:
        return np.asarray(np.mean([axis.start, axis.end], axis=0))
    for kind, lift in (
        ("boundary", None),
        ("pits", None),
        *(("roller", n) for n in records.lifts(db)[-1:]),
    ):
        known = records.load(db, kind, lift).reindex(columns=["x", "y"]).dropna()
        if len(known):
            return known.median().to_numpy()
    return None
