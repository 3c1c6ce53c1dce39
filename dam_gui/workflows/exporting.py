"""The stored data, and what is known about it, as plain tables."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from dam_gui.project import Project, history, records, register, series
from dam_gui.project.register import Event
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress
from dam_gui.workflows import data_review

_WHOLE_NUMBERS = ("vibration", "pass_number", "pass_count", "passes", "static_passes")


def stored_frame(
    project: Project, kind: str, lift: str | None = None, raw: bool = False
) -> pd.DataFrame:
    """`kind` may also be events. `raw` is for readings."""
    with project.read() as db:
        if kind == "instruments":
            return records.load(db, kind)
        if kind == "events":
            return pd.DataFrame(map(asdict, register.events(db)), columns=[*Event.__annotations__])
        if raw and kind == "readings" and (names := series.names(db, kind)):
            found = {name: series.raw(db, kind, name) for name in names}
            return pd.concat(
                pd.DataFrame({"point": name, "date": stamps.view(series.STAMP), "value": values})
                for name, (stamps, values) in found.items()
            )
        frame = records.load(db, kind, lift)
    if lift is not None and frame.empty:
        raise InputError(tr("The project has no such data for a lift named {lift}.", lift=lift))
    whole = [n for n in _WHOLE_NUMBERS if n in frame and (frame[n].dropna().abs() < 1e9).all()]
    return frame.astype({name: "Int64" for name in whole if (frame[name].dropna() % 1 == 0).all()})


def findings_frame(project: Project, progress: Progress) -> pd.DataFrame:
    rows = [
        (
            key.name,
            found.fault,
            np.datetime64(found.first, "us"),
            np.datetime64(found.last, "us"),
            found.size,
        )
        for key, findings in data_review.open_findings(project, progress).items()
        for found in findings
    ]
    return pd.DataFrame(rows, columns=["point", "finding", "from", "to", "size"])


def history_frame(project: Project) -> pd.DataFrame:
    with project.read() as db:
        actions = history.actions(db)
    rows = [(a.id, a.time, data_review.describe(a), int(a.undone)) for a in actions]
    return pd.DataFrame(rows, columns=["entry", "time", "what", "undone"])


def with_iso_dates(frame: pd.DataFrame) -> pd.DataFrame:
    """Dates as text, with times of day only in a column that has any."""
    texts = {}
    for name in frame.select_dtypes("datetime").columns:
        stamps = frame[name].to_numpy()
        dated = stamps[~np.isnat(stamps)]
        unit = next(u for u in ("D", "s", "ms", "us") if (dated.astype(f"M8[{u}]") == dated).all())
        spelled = stamps.astype(f"M8[{unit}]").astype(str)
        spelled = np.strings.replace(spelled, "T", " ") if len(spelled) else spelled
        texts[name] = np.where(np.isnat(stamps), "", spelled)
    return frame.assign(**texts)
