"""Ways to spoil a project file, and a reading of everything in one.

DAM_FUZZ multiplies the number of cases.
"""

import json
import os
import sqlite3
from contextlib import closing

import numpy as np

from dam_gui.project import Project, codec, integrity, records
from dam_gui.project.checksums import checked, with_checksum
from dam_gui.support.errors import InputError

ROUNDS = int(os.environ.get("DAM_FUZZ", 1))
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
        if reseal:
            integrity.seal(db)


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
    """(table, column, the condition that picks its row, its value); every column is as likely."""
    with closing(sqlite3.connect(path)) as db:
        filled = [t for (t,) in db.execute(_TABLES) if db.execute(f"SELECT 1 FROM {t}").fetchone()]
        table = rng.choice(filled)
        columns = db.execute(f"SELECT name, type FROM pragma_table_info('{table}')").fetchall()
        column = rng.choices(columns, [8 if kind == "BLOB" else 1 for _, kind in columns])[0][0]
        key = "name" if table == "setting" else "rowid"
        row, value = rng.choice(db.execute(f"SELECT {key}, {column} FROM {table}").fetchall())
    return table, column, f"{key} = {row!r}", value


def other_value(value, rng):
    if refused(lambda: checked(value)):  # a plain cell, or the logo
        return rng.choice([odd for odd in _ODD if odd != value])
    whole = bytes(checked(value))
    end = 8 + int.from_bytes(whole[:8], "little")
    if not 8 < end <= len(whole):  # a series: plain numbers
        return with_checksum(_spoil_numbers(whole, rng)[: rng.choice([None, None, -8, 0])])
    tree, arrays = [json.loads(whole[8:end])], whole[end:]
    if arrays and rng.random() < 0.3:
        arrays = _spoil_numbers(arrays, rng)
    else:
        _spoil_tree(tree, rng)
    return blob_of(tree[0], arrays)


def blob_of(tree, arrays=b""):
    text = json.dumps(tree).encode()
    return with_checksum(len(text).to_bytes(8, "little"), text, arrays)


def recode(path, table, column, kind, change):
    """Stores `change(value)` in place of the table's first value, with all checksums right."""
    with closing(sqlite3.connect(path)) as db:
        row, blob = db.execute(f"SELECT rowid, {column} FROM {table}").fetchone()
    blob = codec.encode(change(codec.decode(kind, blob)))
    run_sql(path, f"UPDATE {table} SET {column} = ? WHERE rowid = ?", blob, row, reseal=True)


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
