"""The tables of a format, and their rows, each under a checksum.

SQLite keeps none, so on its own a flipped bit would become a wrong reading.
"""

import functools
import json
import sqlite3
import zlib
from contextlib import closing
from importlib.resources import files

type Database = sqlite3.Connection

SCHEMA = (files("dam_gui.project") / "schema.sql").read_text("utf-8")
LIVE = "action NOT IN (SELECT id FROM actions WHERE undone)"
"""The condition on a row whose action is in force."""
_LENGTH = "iif(typeof({0}) = 'blob', length({0}), NULL)"


@functools.cache
def tables_of(schema: str) -> dict[str, dict[str, str]]:
    """Each table's columns, with their types."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(schema)
        names = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {t: {c[1]: c[2] for c in db.execute(f"PRAGMA table_info({t})")} for (t,) in names}


def insert(db: Database, table: str, *cells: int | str | bytes, row: int | None = None) -> int:
    """`cells` are those after the checksum. Returns the row's id; a given one is replaced."""
    if row is None:
        (row,) = db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()
    columns = tables_of(SCHEMA)[table]
    crc = _checksum(row, *(len(cell) if isinstance(cell, bytes) else cell for cell in cells))
    db.execute(
        f"REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
        (row, crc, *(bound(row, cell) if isinstance(cell, bytes) else cell for cell in cells)),
    )
    return row


def bound(row: int, blob: bytes) -> bytes:
    """Ties a blob's checksum to its row, so that no other row's will pass; or unties it."""
    return blob[:-4] + (int.from_bytes(blob[-4:], "little") ^ row % 2**32).to_bytes(4, "little")


def counts(db: Database) -> dict[str, int]:
    """Of the tables whose rows could not be made again."""
    tables = [table for table in tables_of(SCHEMA) if table != "caches"]
    return {table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}


def are_intact(db: Database) -> bool:
    """Every cell but the blobs, as each table has it and as its index has."""
    for table, columns in tables_of(SCHEMA).items():
        cells = ", ".join(_LENGTH.format(c) if held == "BLOB" else c for c, held in columns.items())
        types = [str if held == "TEXT" else int for held in columns.values()]
        stored = set(db.execute(f"SELECT {cells} FROM {table} NOT INDEXED"))
        for row, crc, *rest in stored:
            typed = list(map(type, (row, crc, *rest))) == types
            if not (typed and 0 < row < 2**48 and crc == _checksum(row, *rest)):
                return False
        indexed = f"SELECT {cells} FROM {table} ORDER BY kind, name"
        if "name" in columns and set(db.execute(indexed)) != stored:
            return False
    return True


def _checksum(*cells: int | str) -> int:
    return zlib.crc32(json.dumps(cells).encode())
