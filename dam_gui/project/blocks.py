"""Pits, sieves, roller fixes and boundaries, stored as blocks of whole columns."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dam_gui.project import codec
from dam_gui.project.rows import LIVE, Database, bound, insert
from dam_gui.project.series import are_possible
from dam_gui.tables.kinds import KINDS

KEY = "#key"
"""The column that says which rows of different imports are the same row."""

_ALL_TIME = (-(2**62), 2**62)
_SMALL_BLOCK = 20_000
_TYPES = {"time": "M", "text": "i"}


@dataclass(frozen=True)
class _Block:
    """A text column is stored as indices into its labels, -1 for none."""

    columns: dict[str, np.ndarray[tuple[int], np.dtype[Any]]]
    labels: dict[str, list[str]]


def read(
    db: Database,
    kind: str,
    lift: str | None = None,
    during: tuple[int, int] = _ALL_TIME,
    actions: set[int] | None = None,
) -> pd.DataFrame:
    """The rows, with `KEY`, of the blocks that reach into the time `during`."""
    rows = db.execute(
        f"SELECT name, first, last, id, columns, action FROM table_blocks WHERE {LIVE} "
        "AND kind = ?1 AND (?2 IS NULL OR name = ?2) AND last >= ?3 AND first <= ?4 ORDER BY id",
        (kind, lift, *during),
    ).fetchall()
    rows = [row[:-1] for row in rows if actions is None or row[-1] in actions]
    if KINDS[kind].replaced_whole:
        rows = list({row[0]: row for row in rows}.values())
    if not rows:
        return pd.DataFrame({KEY: np.empty(0, np.uint64)})
    frame = pd.concat([_decode(kind, *row[3:]) for row in rows], ignore_index=True)
    spans = sorted(row[:3] for row in rows)
    if any(a[0] == b[0] and b[1] <= a[2] for a, b in pairwise(spans)):
        # A changed row keeps the place of the row that it replaces.
        place, _ = pd.factorize(frame[KEY])
        latest = np.zeros(place.max() + 1, np.int64)
        np.maximum.at(latest, place, np.arange(len(frame)))
        if len(latest) < len(frame):
            frame = frame.take(latest).reset_index(drop=True)
    return frame


def write(db: Database, action: int, kind: str, lift: str, frame: pd.DataFrame, added: int) -> None:
    """`added` counts the rows that were not there before."""
    # A followed log adds a few rows at a time, which join its last block while that is small.
    small = db.execute(
        "SELECT id, added, columns FROM table_blocks "
        "WHERE kind = ? AND name = ? AND action = ? AND added < ?",
        (kind, lift, action, _SMALL_BLOCK),
    ).fetchone()
    if small and KINDS[kind].machine_log:
        db.execute("DELETE FROM table_blocks WHERE id = ?", small[:1])
        frame = pd.concat([_decode(kind, small[0], small[2]), frame]).drop_duplicates(
            KEY, keep="last"
        )
        added += small[1]
    insert(db, "table_blocks", action, kind, lift, added, *time_span(kind, frame), _encode(frame))


def time_span(kind: str, frame: pd.DataFrame) -> tuple[int, int]:
    if not KINDS[kind].machine_log:
        return _ALL_TIME
    stamps = frame[KINDS[kind].clock].to_numpy().view(np.int64)
    return int(stamps.min()), int(stamps.max())


def _encode(frame: pd.DataFrame) -> bytes:
    block = _Block({}, {})
    for name in frame.columns:
        if frame[name].dtype.kind in "fuM":
            block.columns[name] = frame[name].to_numpy()
        else:
            codes, labels = pd.factorize(frame[name])
            block.columns[name], block.labels[name] = codes.astype(np.int32), list(labels)
    return codec.encode(block)


def _decode(kind: str, row: int, blob: bytes) -> pd.DataFrame:
    block, roles = codec.decode(_Block, bound(row, blob)), KINDS[kind].roles
    required = [name for name, role in roles.items() if role.required]
    columns: dict[str, Any] = {}
    with codec.vetting():
        for name in dict.fromkeys([KEY, *required, *block.columns]):
            column: Any = block.columns[name]
            measure = roles[name].measure if name in roles else ""
            if column.dtype.kind != ("u" if name == KEY else _TYPES.get(measure, "f")):
                raise TypeError(name)
            if measure == "time" and not are_possible(column[~np.isnat(column)].view(np.int64)):
                raise ValueError(name)
            if KINDS[kind].by_lift and name in required and not np.isfinite(column).all():
                raise ValueError(name)
            if measure == "text":
                column = pd.array([*block.labels[name], None], dtype="str").take(column)
            columns[name] = column
        return pd.DataFrame(columns, copy=False)
