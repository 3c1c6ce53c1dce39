"""Which stored fixes make up each lift, after it has been renamed, split, merged or removed.

The imported blocks are never rewritten: a regrouping is an entry that the history can undo.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dam_gui.project import blocks, records, series
from dam_gui.project.codec import damaged_content
from dam_gui.project.rows import LIVE, Database
from dam_gui.project.stores import Entries
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.bounds import Metres, Moment
from dam_gui.support.clock import DAY_SECONDS, Day

_TICK = 1e-4 / DAY_SECONDS


@dataclass(frozen=True)
class Part:
    """A lift that a regrouping makes."""

    lift: str
    zone: str | None = None
    periods: dict[str, tuple[tuple[Day, Day], ...]] | None = None
    """Each roller's spells on it, in order; None takes all."""
    outline: tuple[tuple[Metres, Metres], ...] = ()
    """Of its zone."""

    def __post_init__(self) -> None:
        if len(self.outline) in (1, 2) or not all((self.periods or {}).values()):
            raise ValueError("an outline needs three corners, and a roller a spell")

    def takes(self, days: Floats, machines: pd.Series[str]) -> Mask:
        taken = np.full(len(days), self.periods is None)
        for machine, spells in (self.periods or {}).items():
            edges = (np.array(spells) + np.array([-_TICK, _TICK])).ravel()
            taken |= (machines == machine).to_numpy() & (np.searchsorted(edges, days) % 2 == 1)
        return taken


@dataclass(frozen=True)
class Regrouping:
    sources: tuple[str, ...]
    parts: tuple[Part, ...]
    time: Moment
    until: Day | None = None
    """What a followed log gains after this day stays where it was."""


@dataclass(frozen=True)
class Piece:
    """A stored block, or as much of it as the `cuts` leave."""

    kind: str
    stored: str
    action: int
    version: str
    first: float
    last: float
    cuts: tuple[Part, ...] = ()
    after: float = -np.inf

    def cut(self, part: Part, mark: str) -> Piece | None:
        if part.periods is None or self.kind != "roller":
            return self
        spells = np.concatenate([np.empty((0, 2)), *part.periods.values()])
        spells = spells[(spells[:, 0] <= self.last + _TICK) & (spells[:, 1] >= self.first - _TICK)]
        if not len(spells):
            return None
        first, last = max(self.first, spells.min()), min(self.last, spells.max())
        version = f"{self.version}/{mark}"
        return replace(self, version=version, first=first, last=last, cuts=(*self.cuts, part))


REGROUPINGS = Entries("lift regrouping", Regrouping)


class LiftLogs:
    def __init__(self, db: Database) -> None:
        self.regroupings = REGROUPINGS.read(db)
        self._pieces: dict[str, list[Piece]] = {}
        self._actions: dict[tuple[str, str], set[int]] = {}
        steps: list[tuple[int, Piece | Regrouping]] = [*_stored(db), *self.regroupings]
        for action, step in sorted(steps, key=lambda step: step[0]):
            if isinstance(step, Regrouping):
                self._regroup(action, step)
                continue
            self._actions.setdefault((step.kind, step.stored), set()).add(action)
            kept = self._pieces.setdefault(step.stored, [])
            if step.kind == "boundary":
                kept[:] = [piece for piece in kept if piece.kind == "roller"]
            kept.append(step)
        logs = {lift: own for lift in self._pieces if (own := self._of(lift, "roller"))}
        spans = {
            n: (min(p.first for p in own), max(p.last for p in own)) for n, own in logs.items()
        }
        self.spans = dict(sorted(spans.items(), key=lambda item: item[1][0]))
        """The first and last day of each logged lift, in the order in which they were begun."""
        self.versions = {n: ",".join(p.version for p in own) for n, own in self._pieces.items()}
        """A text that changes with a lift's log or boundary."""

    def heirs(self, lift: str, since: Moment | None = None, after: int = 0) -> list[str]:
        """What has become of a lift: through every regrouping, or those after a time or action."""
        names = [lift]
        for step in (step for action, step in self.regroupings if action > after):
            if step.parts and set(names) & set(step.sources) and (not since or step.time >= since):
                names = [n for n in names if n not in step.sources] + [p.lift for p in step.parts]
        return list(dict.fromkeys(names))

    def fixes(self, db: Database, lift: str) -> pd.DataFrame:
        """In order of time."""
        alike: dict[tuple[str, str, float], list[Piece]] = {}
        for piece in self._of(lift, "roller"):
            alike.setdefault(
                (piece.stored, piece.version.partition("/")[2], piece.after), []
            ).append(piece)
        frames = []
        for first, *rest in alike.values():
            frame = self._read(db, first, {piece.action for piece in (first, *rest)})
            if first.cuts or np.isfinite(first.after):
                days = (frame["time"].to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D")
                machines = frame.get("machine", pd.Series("", frame.index)).fillna("")
                taken = [days > first.after + _TICK, *(c.takes(days, machines) for c in first.cuts)]
                frame = frame[np.all(taken, axis=0)]
            frames.append(frame)
        whole = frames[0] if len(frames) == 1 else pd.concat(frames)
        return (
            whole
            if whole["time"].is_monotonic_increasing
            else whole.sort_values("time", kind="stable")
        )

    def boundaries(self, db: Database, lift: str) -> tuple[Floats, ...]:
        frames = [self._read(db, piece, {piece.action}) for piece in self._of(lift, "boundary")]
        return tuple(frame[["x", "y"]].to_numpy(np.float64) for frame in frames if len(frame))

    def zone_outlines(self, lift: str) -> tuple[Floats, ...]:
        """Those that all of its log was cut to."""
        each = [{cut.outline for cut in piece.cuts} - {()} for piece in self._of(lift, "roller")]
        return tuple(map(np.array, set.intersection(*each))) if each else ()

    def zone(self, lift: str) -> str | None:
        zones = [cut.zone for piece in self._of(lift, "roller") for cut in piece.cuts if cut.zone]
        return zones[-1] if zones else None

    def _of(self, lift: str, kind: str) -> list[Piece]:
        return [piece for piece in self._pieces.get(lift, ()) if piece.kind == kind]

    def _read(self, db: Database, piece: Piece, actions: set[int]) -> pd.DataFrame:
        if actions == self._actions[piece.kind, piece.stored]:
            return records.load(db, piece.kind, piece.stored)
        return blocks.read(db, piece.kind, piece.stored, actions=actions)

    def _regroup(self, action: int, step: Regrouping) -> None:
        pieces = [piece for lift in step.sources for piece in self._pieces.pop(lift, ())]
        for number, part in enumerate(step.parts):
            cut = (piece.cut(part, f"{action}.{number}") for piece in pieces)
            self._pieces.setdefault(part.lift, []).extend(piece for piece in cut if piece)
        for piece in pieces if (until := step.until) is not None else ():
            if until is not None and piece.last > until + _TICK:
                rest = replace(piece, first=max(piece.first, until), after=until)
                self._pieces.setdefault(step.sources[0], []).append(rest)


def _stored(db: Database) -> list[tuple[int, Piece]]:
    found = []
    for action, crc, kind, lift, *stamps in db.execute(
        "SELECT action, checksum, kind, name, first, last FROM table_blocks "
        f"WHERE kind IN ('roller', 'boundary') AND {LIVE} ORDER BY id"
    ):
        if kind == "roller" and not series.are_possible(np.array(stamps)):
            raise damaged_content()
        first, last = (stamp / (DAY_SECONDS * 10**6) * (kind == "roller") for stamp in stamps)
        found.append((action, Piece(kind, lift, action, str(crc), first, last)))
    return found
