"""The three ways in which a value is kept. Each kind is declared once, beside the code using it.

`kind` and the names of the type's fields are the file format; nothing else in Python is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from dam_gui.project import codec, rows
from dam_gui.project.rows import LIVE, Database
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.language import tr

if TYPE_CHECKING:
    from dam_gui.support.arrays import Floats


@dataclass(frozen=True)
class Records[T]:
    """One value a name."""

    kind: str
    type: type[T]
    table: ClassVar[str] = "records"

    def all(self, db: Database) -> dict[str, T]:
        """In the order in which they were stored."""
        query = f"SELECT name, id, value FROM {self.table} WHERE kind = ? ORDER BY id"
        return {name: _value(self.type, *row) for name, *row in db.execute(query, (self.kind,))}

    def get(self, db: Database, name: str = "") -> T | None:
        query = f"SELECT id, value FROM {self.table} WHERE kind = ? AND name = ?"
        row = db.execute(query, (self.kind, name)).fetchone()
        return _value(self.type, *row) if row else None

    def put(self, db: Database, name: str, value: T) -> None:
        self.remove(db, name)
        rows.insert(db, self.table, self.kind, name, _blob(self.type, value))

    def remove(self, db: Database, name: str) -> None:
        db.execute(f"DELETE FROM {self.table} WHERE kind = ? AND name = ?", (self.kind, name))


@dataclass(frozen=True)
class Entries[T]:
    """Only ever added to. Undoing an entry's action hides it."""

    kind: str
    type: type[T]

    def add(self, db: Database, action: int, name: str, value: T) -> None:
        rows.insert(db, "entries", action, self.kind, name, _blob(self.type, value))

    def read(self, db: Database, name: str | None = None) -> list[tuple[int, T]]:
        """Each with its action, oldest first."""
        named = (self.kind,) if name is None else (self.kind, name)
        where = "kind = ?" if name is None else "kind = ? AND name = ?"
        query = f"SELECT action, id, value FROM entries WHERE {where} AND {LIVE} ORDER BY id"
        return [(action, _value(self.type, *row)) for action, *row in db.execute(query, named)]


class Caches[T](Records[T]):
    table = "caches"


@dataclass(frozen=True)
class ModelCaches[T]:
    """A model's internals, each kept with what it answered to a fixed question, its `probe`.

    The question is put again on loading. A model that cannot answer is damaged. One that answers
    otherwise is not used: the code has changed, even if nobody raised its algorithm's number.
    """

    kind: str
    type: type[T]

    def put(self, db: Database, name: str, model: T, probe: Callable[[T], Floats]) -> None:
        self._caches.put(db, name, (model, probe(model).tolist()))

    def remove(self, db: Database, name: str) -> None:
        self._caches.remove(db, name)

    def get(self, db: Database, name: str, probe: Callable[[T], Floats]) -> T | None:
        import numpy as np

        if (stored := self._caches.get(db, name)) is None:
            return None
        with codec.vetting(), np.errstate(all="ignore"):
            answer = np.asarray_chkfinite(probe(stored[0]))
        same = len(answer) == len(stored[1]) and np.allclose(answer, stored[1], 1e-6, 1e-6)
        return stored[0] if same else None

    @property
    def _caches(self) -> Caches[tuple[T, list[float]]]:
        pair: Any = tuple
        return Caches(self.kind, pair[self.type, list[float]])


def _value[T](kind: type[T], row: int, blob: bytes) -> T:
    return codec.decode(kind, blob, row)


def _blob[T](kind: type[T], value: T) -> bytes:
    """Nothing is stored that would be refused on reading."""
    try:
        codec.decode(kind, blob := codec.encode(value))
    except DamagedError as error:
        raise InputError(tr("This cannot be stored: {cause}", cause=error.__cause__)) from error
    return blob
