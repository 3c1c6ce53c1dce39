"""Renaming, merging and removing points, without touching a stored reading.

Rows keep the name that they were stored under. The moves say which point shows them, so undoing a
move is hiding its entry, like any other.
"""

from dataclasses import dataclass, field

from dam_gui.project.rows import Database
from dam_gui.project.stores import Entries


@dataclass(frozen=True)
class Move:
    """`new` is empty for a removal. `alarms` are those that undoing a merge must put back."""

    old: str
    new: str
    merged: bool = False
    alarms: tuple[int, ...] = ()


MOVES = Entries("point move", Move)
RETIRED = Entries("point retired", bool)


@dataclass
class Names:
    _sources: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    _owners: dict[str, tuple[str, int]] = field(default_factory=dict)

    def sources(self, point: str) -> list[tuple[str, int]]:
        """The stored names that a point shows, each with the action after which its rows count."""
        return self._sources.get(point, [(point, 0)])

    def shown(self, stored: str, action: int) -> str:
        """Empty for a row of a removed point."""
        point, floor = self._owners.get(stored, (stored, 0))
        return point if action > floor else ""

    def current(self, name: str) -> str:
        """The point that a name stands for, which may be a former name."""
        return name if self.sources(name) else self._owners.get(name, (name, 0))[0]

    def home(self, name: str) -> str:
        """The name under which to store more."""
        return self.sources(self.current(name))[0][0]

    def was_removed(self, point: str) -> bool:
        return any(floor for _, floor in self.sources(point)[:1])

    def move(self, move: Move, action: int) -> None:
        old, new = self.sources(move.old), self.sources(move.new)
        if move.new:
            self._sources[move.new] = [*new, *old] if move.merged else [*old, *new]
        self._sources[move.old] = [] if move.new else [(name, action) for name, _ in old]
        self._owners |= {
            name: (point, floor) for point, own in self._sources.items() for name, floor in own
        }


def names_of(db: Database) -> Names:
    names = Names()
    for action, move in MOVES.read(db):
        names.move(move, action)
    return names


def retired(db: Database) -> set[str]:
    if not RETIRED.read(db):
        return set()
    names = names_of(db)
    stored = db.execute("SELECT DISTINCT name FROM entries WHERE kind = ?", (RETIRED.kind,))
    states = [(names.shown(n, a), n, on) for (n,) in stored for a, on in RETIRED.read(db, n)[-1:]]
    return {point for point, name, on in states if on and point and names.home(point) == name}
