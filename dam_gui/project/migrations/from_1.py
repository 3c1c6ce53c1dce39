"""From format 1 to 2: a table for each subject becomes records, entries and caches.

It writes through today's stores. So a later format must first give it a copy of whatever that
format changes, and the test of the format 1 samples fails until then.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib.resources import files
from typing import Any

from dam_gui.project import codec, rows
from dam_gui.project.migrations import blobs_1
from dam_gui.project.rows import Database
from dam_gui.support.errors import DamagedError

SCHEMA = (files(__package__) / "format_1.sql").read_text("utf-8")
_CHOICES = {
    "Specification": "specification",
    "LiftSetup": "lift setup",
    "Settings": "density settings",
    "SieveConvention": "sieve convention",
}


def is_intact(db: Database) -> bool:
    return db.execute("SELECT digest FROM seal").fetchall() == [(seal_of(db),)]


def seal_of(db: Database) -> str:
    """A hash of every cell but the blobs, from each table and through each index."""
    digest = hashlib.sha256()
    for query in _sealed_queries():
        found = db.execute(query)
        while portion := found.fetchmany(1000):
            digest.update(json.dumps(portion, default=bytes.hex).encode())
        digest.update(b";")
    return digest.hexdigest()


def upgrade(db: Database, salvaging: bool) -> None:
    # So that another program's views are neither checked nor rewritten.
    db.execute("PRAGMA legacy_alter_table = ON")
    _clear_names(db)
    for table in rows.tables_of(SCHEMA):
        db.execute(f"ALTER TABLE {table} RENAME TO format_1_{table}")
    for statement in rows.SCHEMA.split(";\n"):
        db.execute(statement)
    if salvaging:
        for move in _DATA:
            with suppress(sqlite3.DatabaseError, ValueError, TypeError, LookupError):
                move(db)
        return
    from dam_gui.project.migrations import results_1

    for move in (*_DATA, _move_choices, _move_alarms, _move_register, *results_1.MOVES):
        move(db)
    if not rows.are_intact(db):  # a cell of the wrong type
        raise codec.damaged_content()
    for table in rows.tables_of(SCHEMA):
        db.execute(f"DROP TABLE format_1_{table}")


def _clear_names(db: Database) -> None:
    """Of what has a name that the step needs, another program's table is kept under another."""
    old = rows.tables_of(SCHEMA)
    needed = {"live", *(f"format_1_{table}" for table in old)} | set(rows.tables_of(rows.SCHEMA))
    needed |= {f"{table}_by_name" for table in rows.tables_of(rows.SCHEMA)}
    for kind, name in db.execute("SELECT lower(type), lower(name) FROM sqlite_schema").fetchall():
        if name in needed - set(old) and kind == "table":
            db.execute(f"ALTER TABLE {name} RENAME TO {name}_of_another_program")
        elif name in needed and kind in ("index", "view"):
            db.execute(f"DROP {kind} {name}")


def rows_of(db: Database, table: str, emptying: bool = False) -> Iterator[dict[str, Any]]:
    """`emptying` frees each row's pages for the new tables, so that the file does not double."""
    columns, table = list(rows.tables_of(SCHEMA)[table]), f"format_1_{table}"
    for (row,) in db.execute(f"SELECT rowid FROM {table} ORDER BY rowid").fetchall():
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE rowid = ?"
        cells = dict(zip(columns, db.execute(query, (row,)).fetchone(), strict=True))
        if emptying:
            db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
        yield cells


def put(db: Database, kind: str, name: str, value: object) -> None:
    rows.insert(db, "records", kind, name, codec.encode(value))


def _add(db: Database, action: int, kind: str, name: str, value: object) -> None:
    rows.insert(db, "entries", action, kind, name, codec.encode(value))


def _move_actions(db: Database) -> None:
    for row in rows_of(db, "actions"):
        number = row.pop("id")
        rows.insert(db, "actions", *row.values(), row=number)


def _move_series(db: Database) -> None:
    for row in rows_of(db, "series_blocks", emptying=True):
        number = row.pop("id")
        rows.insert(db, "series_blocks", *row.values(), row=number)


def _move_tables(db: Database) -> None:
    for row in rows_of(db, "table_blocks", emptying=True):
        # The backup has checked each blob, but for a salvage, where a bad one stays bad.
        with suppress(DamagedError):
            row["columns"] = codec.encode(blobs_1.read(row["columns"]))
        number = row.pop("id")
        rows.insert(db, "table_blocks", *row.values(), row=number)


def _move_corrections(db: Database) -> None:
    for row in rows_of(db, "instruments"):
        _add(db, row["action"], "instrument", row["name"], {row["field"]: row["value"]})
    for row in rows_of(db, "events"):
        event = {key: row[key] for key in ("date", "kind", "point", "note")}
        _add(db, row["action"], "event", "", [event, bool(row["removed"])])
    for row in rows_of(db, "decisions"):
        decision = {key: row[key] for key in ("fault", "first", "last", "size")}
        decision["accepted"] = bool(row["accepted"])
        _add(db, row["action"], "decision", f"{row['kind']} {row['name']}", decision)


def _move_choices(db: Database) -> None:
    for row in rows_of(db, "mappings"):
        mapping = {"signature": json.loads(row["signature"]), "file": row["file"]}
        mapping |= {"sheet": row["sheet"], "options": blobs_1.read(row["options"])}
        _add(db, row["action"], "mapping", row["kind"], mapping)
    for row in rows_of(db, "plane"):
        put(db, "plane", "", row)
    if site := dict(db.execute("SELECT name, value FROM format_1_setting")):
        put(db, "site", "", {"name": site["site_name"], "logo": site["site_logo"]})
    for row in rows_of(db, "scenarios"):
        put(db, "scenario", row["name"], row | {"levels": blobs_1.read(row["levels"])})
    for row in rows_of(db, "compaction_choices"):
        put(db, _CHOICES[row["kind"]], row["name"], blobs_1.read(row["value"]))


def _move_alarms(db: Database) -> None:
    for row in rows_of(db, "limits"):
        put(db, "limits", row.pop("point"), row)
    for row in rows_of(db, "alarms"):
        episode = {key: row[key] for key in ("kind", "onset", "raised", "last")}
        episode["reasons"] = [blobs_1.message(*reason) for reason in json.loads(row["reasons"])]
        seen = {"by": row["acknowledged_by"], "on": row["acknowledged_on"]}
        alarm = {"number": row["id"], "point": row["point"], "episode": episode}
        if seen["by"] is not None:
            alarm["acknowledgement"] = seen | {"comment": row["comment"]}
        put(db, "alarm", str(row["id"]), alarm)


def _move_register(db: Database) -> None:
    for row in rows_of(db, "lift_register"):
        del row["id"]
        _add(db, 0, "lift register", row["lift"], row)


_DATA = (_move_actions, _move_series, _move_tables, _move_corrections)


def _sealed_queries() -> Iterator[str]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCHEMA)
        query = "SELECT type, name, tbl_name FROM sqlite_schema WHERE name != 'seal' ORDER BY name"
        for kind, name, table in db.execute(query):
            columns = rows.tables_of(SCHEMA)[table].items()
            cells = ", ".join(f"length({c})" if held == "BLOB" else c for c, held in columns)
            if kind == "table":
                yield f"SELECT {cells} FROM {table} NOT INDEXED"
            else:
                order = ", ".join(key for *_, key in db.execute(f"PRAGMA index_info({name})"))
                yield f"SELECT {cells} FROM {table} INDEXED BY {name} ORDER BY {order}"
