"""Pits, sieves, roller fixes and boundaries, stored as blocks of whole columns."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dam_gui.project import codec
from dam_gui.project.rows import LIVE, Database, insert
from dam_gui.project.series import are_possible
from dam_gui.project.stores import Entries
from dam_gui.tables.kinds import KINDS

KEY = "#key"
"""The column that says which rows of different imports are the same row."""
ACTION = "#action"

_HELD = Entries("held rows", tuple[str, str, int, np.ndarray[tuple[int], np.dtype[np.uint64]]])
"""The rows that an import found already stored: their kind, lift, action and keys."""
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
    versions: bool = False,
    actions: set[int] | None = None,
) -> pd.DataFrame:
    """The rows, with `KEY`, of the blocks that reach into the time `during`.

    With `versions`, the rows since replaced are there too, and each has its `ACTION`.
    """
    order = "id" if KINDS[kind].machine_log else "action, id"
    rows = db.execute(
        f"SELECT name, first, last, id, columns, action FROM table_blocks WHERE {LIVE} "
        "AND kind = ?1 AND (?2 IS NULL OR name = ?2) "
        f"AND last >= ?3 AND first <= ?4 ORDER BY {order}",
        (kind, lift, *during),
    ).fetchall()
    rows = [row for row in rows if actions is None or row[-1] in actions]
    if KINDS[kind].replaced_whole:
        rows = list({row[0]: row for row in rows}.values())
    if not rows:
        return pd.DataFrame({KEY: np.empty(0, np.uint64)})
    parts = [_decode(kind, *row[3:5]) for row in rows]
    frame = pd.concat(parts, ignore_index=True)
    if versions:
        return frame.assign(**{ACTION: np.repeat([row[5] for row in rows], list(map(len, parts)))})
    reaches = sorted(row[:3] for row in rows)
    if any(a[0] == b[0] and b[1] <= a[2] for a, b in pairwise(reaches)):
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


def hold(db: Database, action: int, kind: str, lift: str, rows: pd.DataFrame) -> None:
    """Notes that `action` found these stored rows in its file too."""
    for source, keys in rows.groupby(ACTION)[KEY]:
        _HELD.add(db, action, str(source), (kind, lift, int(str(source)), keys.to_numpy()))


def hand_over(db: Database, undone: int) -> None:
    """Gives the rows of an action that is being undone to the later ones that held them too."""
    query = "SELECT action, id, value FROM entries WHERE kind = ? AND name = ?"
    for action, row, blob in db.execute(query, (_HELD.kind, str(undone))).fetchall():
        kind, lift, _, keys = codec.decode(_HELD.type, blob, row)
        own = "SELECT id, columns FROM table_blocks WHERE kind = ? AND name = ? AND action = ?"
        for block in db.execute(own, (kind, lift, undone)).fetchall():
            frame = _decode(kind, *block)
            if len(frame := frame[frame[KEY].isin(keys)]):
                span = time_span(kind, frame)
                insert(db, "table_blocks", action, kind, lift, 0, *span, _encode(frame))


def spans(db: Database, kind: str) -> dict[str, tuple[int, int]]:
    """By lift, the first and last time of its rows."""
    query = f"SELECT name, min(first), max(last) FROM table_blocks WHERE kind = ? AND {LIVE}"
    return {name: (a, b) for name, a, b in db.execute(f"{query} GROUP BY name", (kind,))}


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
    block, roles = codec.decode(_Block, blob, row), KINDS[kind].roles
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
