"""Ways to spoil a project file, and a reading of everything in one.

DAM_FUZZ multiplies the number of cases, and DAM_FUZZ_SEED draws others.
"""

import json
import os
import sqlite3
import zlib
from contextlib import closing

import numpy as np

from dam_gui.project import Project, records, rows
from dam_gui.project.codec import checked, with_checksum
from dam_gui.project.migrations import format_of, from_1
from dam_gui.support.errors import InputError

ROUNDS = int(os.environ.get("DAM_FUZZ", 1))
SEED = int(os.environ.get("DAM_FUZZ_SEED", 4))
PAGE = 4096


def content(path):
    """Every row of every table, as any SQLite program would read it."""
    with closing(sqlite3.connect(path)) as db:
        tables = [name for (name,) in db.execute(_TABLES)]
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in tables}


def values(project, point="P"):
    with Project.open(project.path).read() as db:
        return records.load_point(db, point)["value"].tolist()


def run_sql(path, script, *parameters, reseal=False):
    """With `reseal`, as someone would who has read the format's description."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute(script, parameters) if parameters else db.executescript(script)
        if reseal and format_of(db) == 1:
            db.execute("UPDATE seal SET digest = ?", (from_1.seal_of(db),))
        elif reseal:
            for table, columns in rows.tables_of(rows.SCHEMA).items():
                cells = ", ".join(f"length({c})" if t == "BLOB" else c for c, t in columns.items())
                for row, _, *rest in db.execute(f"SELECT {cells} FROM {table}").fetchall():
                    crc = zlib.crc32(json.dumps([row, *rest]).encode())
                    db.execute(f"UPDATE {table} SET checksum = ? WHERE id = ?", (crc, row))


def flip(path, place, bit=0):
    with path.open("r+b") as file:
        file.seek(place)
        byte = file.read(1)[0]
        file.seek(place)
        file.write(bytes([byte ^ 1 << bit]))


def telling_places(data):
    """The bytes in use on the pages that hold the header, the schema, the rows and the indexes."""
    pages = np.frombuffer(data, np.uint8).reshape(-1, PAGE)
    trees = np.isin(pages[:, 0], (2, 5, 10, 13))
    trees[0] = True
    return np.flatnonzero((pages != 0) & trees[:, None])


def random_cell(path, rng):
    """(table, column, the condition that picks its row, its value, its kind). Each kind of
    content is as likely as another, and a blob likelier than a plain cell."""
    with closing(sqlite3.connect(path)) as db:
        places = []
        for (table,) in db.execute(_TABLES).fetchall():
            columns = db.execute(f"SELECT name, type FROM pragma_table_info('{table}')").fetchall()
            kind = "kind" if ("kind", "TEXT") in columns and table != "actions" else "''"
            kinds = db.execute(f"SELECT DISTINCT {kind} FROM {table}").fetchall()
            places += [(table, columns, kind, each) for (each,) in kinds]
        table, columns, kind, each = rng.choice(places)
        column = rng.choices(columns, [12 if held == "BLOB" else 1 for _, held in columns])[0][0]
        key = "name" if table == "setting" else "rowid"
        query = f"SELECT {key}, {column} FROM {table} WHERE {kind} = ?"
        row, value = rng.choice(db.execute(query, (each,)).fetchall())
        if isinstance(value, bytes) and format_of(db) > 1:
            value = rows.bound(row, value)
    return table, column, f"{key} = {row!r}", value, each


def craft(path, table, column, row, value):
    """Stores a cell as `random_cell` names it, with every checksum right."""
    with closing(sqlite3.connect(path)) as db:
        if isinstance(value, bytes) and format_of(db) > 1:
            value = rows.bound(int(row.split()[-1]), value)
    run_sql(path, f"UPDATE {table} SET {column} = ? WHERE {row}", value, reseal=True)


def other_value(value, rng):
    if refused(lambda: checked(value)):  # a plain cell, or the logo
        return rng.choice([odd for odd in _ODD if odd != value])
    whole = bytes(checked(value))
    length = int.from_bytes(whole[:8], "little")
    older = 0 < length < len(whole) and whole[8] in b"{["
    text, _, arrays = whole.partition(b"\0")
    text, arrays = (whole[8 : 8 + length], whole[8 + length :]) if older else (text, arrays)
    if text[:2] not in (b'{"', b"[{", b"[[", b'["'):  # a series: plain numbers
        return with_checksum(_spoil_numbers(whole, rng)[: rng.choice([None, None, -8, 0])])
    tree = [json.loads(text)]
    if arrays and rng.random() < 0.3:
        arrays = _spoil_numbers(arrays, rng)
    else:
        _spoil_tree(tree, rng)
    text = json.dumps(tree[0]).encode()
    head = (len(text).to_bytes(8, "little"), text) if older else (text, b"\0")
    return with_checksum(*head, arrays)


def blob_of(tree, arrays=b""):
    return with_checksum(json.dumps(tree).encode(), b"\0", arrays)


def recode(path, table, kind, field, change):
    """Changes one stored field, named by its path, with all checksums right."""
    with closing(sqlite3.connect(path)) as db:
        row, blob = db.execute(f"SELECT id, value FROM {table} WHERE kind = ?", (kind,)).fetchone()
    text, _, arrays = bytes(checked(rows.bound(row, blob))).partition(b"\0")
    node = tree = json.loads(text)
    *parents, last = (int(key) if key.isdigit() else key for key in field.split("."))
    for key in parents:
        node = node[key]
    if isinstance(old := node[last], dict):
        size = int(np.prod(old["shape"]))
        new = change(np.frombuffer(arrays, old["dtype"], size, old["at"]).reshape(old["shape"]))
        node[last] = {"dtype": new.dtype.str, "shape": new.shape, "at": len(arrays)}
        arrays += new.tobytes()
    else:
        node[last] = change(old)
    craft(path, table, "value", f"id = {row}", blob_of(tree, arrays))


def refused(work):
    try:
        work()
    except InputError:
        return True
    return False


_TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'seal'"
_ODD = [-1, 0, 7, 2**62, 1e12, -1e300, float("inf"), "", "{x:999999999999}", "2" * 999]


def _spoil_numbers(data, rng):
    words = np.frombuffer(data, np.int64).copy()
    odd = np.array([np.nan, np.inf, 1e300, -1e9, 0]).view(np.int64).tolist()
    start = rng.randrange(len(words))
    words[start : start + rng.choice([1, 1, 500])] = rng.choice([*odd, -1, 2**31 - 1, 2**62])
    return words.tobytes()


def _spoil_tree(tree, rng):
    def places(node):
        for key in node if isinstance(node, dict) else range(min(len(node), 4)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    node, key = rng.choice([place for place in places(tree) if place[1] != "class"])
    old = node[key]
    if key == "shape":  # the same bytes, so that the arrays after it still decode
        node[key] = rng.choice([old[::-1], [*old, 1], [1, *old], [int(np.prod(old))], [10**12, 0]])
    elif key == "dtype":
        node[key] = rng.choice(["<i8", "<f8", "<u4", "<f4", "<M8[us]", "|O", ">f8"])
    elif isinstance(old, int | float):
        node[key] = rng.choice([-1, 0, old + 1, old * 2, 10**9, -(10**9), 1e-12, float("nan")])
    else:
        node[key] = rng.choice([None, [], {}, *_ODD])
