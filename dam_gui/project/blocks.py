"""Pits, sieves, roller fixes and boundaries, stored as blocks of whole columns."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dam_gui.project import codec
from dam_gui.project.file import Database

KEY = "#key"
"""The column that says which rows of different imports are the same row."""

BY_LIFT = ("roller", "boundary")
_ALL_TIME = (-(2**62), 2**62)
_SMALL_BLOCK = 20_000


@dataclass(frozen=True)
class _Block:
    """A text column is stored as indices into its labels, -1 for none."""

    columns: dict[str, NDArray[Any]]
    labels: dict[str, list[str]]


def read(
    db: Database, kind: str, lift: str | None = None, during: tuple[int, int] = _ALL_TIME
) -> pd.DataFrame:
    """The rows, with `KEY`, of the blocks that reach into the time `during`."""
    rows = db.execute(
        "SELECT lift, first, last, columns FROM table_blocks JOIN live USING (action) "
        "WHERE kind = ?1 AND (?2 IS NULL OR lift = ?2) AND last >= ?3 AND first <= ?4 ORDER BY id",
        (kind, lift, *during),
    ).fetchall()
    if kind == "boundary":
        rows = list({row[0]: row for row in rows}.values())
    if not rows:
        return pd.DataFrame({KEY: np.empty(0, np.uint64)})
    frame = pd.concat([_decode(row[3]) for row in rows], ignore_index=True)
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
        "WHERE kind = 'roller' AND lift = ? AND action = ? AND added < ?",
        (lift, action, _SMALL_BLOCK),
    ).fetchone()
    if small and kind == "roller":
        db.execute("DELETE FROM table_blocks WHERE id = ?", small[:1])
        frame = pd.concat([_decode(small[2]), frame]).drop_duplicates(KEY, keep="last")
        added += small[1]
    db.execute(
        "INSERT INTO table_blocks (action, kind, lift, added, first, last, columns) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (action, kind, lift, added, *time_span(kind, frame), _encode(frame)),
    )


def time_span(kind: str, frame: pd.DataFrame) -> tuple[int, int]:
    if kind != "roller":
        return _ALL_TIME
    stamps = frame["time"].to_numpy().view(np.int64)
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


def _decode(blob: bytes) -> pd.DataFrame:
    block = codec.decode(_Block, blob)
    columns: dict[str, Any] = dict(block.columns)
    for name, labels in block.labels.items():
        columns[name] = pd.array([*labels, None], dtype="str").take(columns[name])
    return pd.DataFrame(columns, copy=False)
