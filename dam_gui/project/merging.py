"""What a table would add to the project and what it would change, and then doing so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dam_gui.project import blocks, history, pit_identity, series
from dam_gui.project.rows import Database
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.tables.kinds import KINDS

LISTED_CHANGES = 1000


@dataclass(frozen=True)
class Change:
    """One stored value that the table gives differently."""

    row: str
    column: str
    old: str
    new: str


@dataclass
class Difference:
    """Counts of values for readings, loads and weather, and of rows for the other kinds."""

    new: int = 0
    identical: int = 0
    changed: int = 0
    overruled: int = 0
    """Values that the table itself gives again, differently."""
    changes: list[Change] = field(default_factory=list)
    series: list[tuple[str, Ints, Floats, int]] = field(default_factory=list)
    blocks: list[tuple[str, pd.DataFrame, int]] = field(default_factory=list)
    kept: list[Change] = field(default_factory=list)
    """Corrections that the table would have reversed, and which stay."""
    by_hand: list[Change] = field(default_factory=list)
    """The changes that would overwrite what somebody typed."""
    held_series: list[tuple[str, list[tuple[int, int, int]]]] = field(default_factory=list)
    held_rows: list[tuple[str, pd.DataFrame]] = field(default_factory=list)
    changing: str = ""
    """The answer to `Options.changes`."""
    alike: str = "same"
    """The answer to `Options.alike`, for the `namesakes`."""
    namesakes: list[str] = field(default_factory=list)
    """Pits with a stored one's number and another result, and nothing else to tell them by."""
    protected: frozenset[int] = frozenset()
    """The actions whose values stay, whatever the table says."""
    typed: frozenset[int] = frozenset()

    def count(self, known: Mask, changed: Mask) -> int:
        new = int((~known).sum())
        self.new += new
        self.changed += int(changed.sum())
        self.identical += int((known & ~changed).sum())
        return new

    @property
    def room(self) -> int:
        return max(0, LISTED_CHANGES - len(self.changes))


def compare(
    db: Database,
    kind: str,
    frame: pd.DataFrame,
    changing: str = "replace",
    protected: frozenset[int] = frozenset(),
    alike: str = "same",
) -> Difference:
    """`frame` has canonical columns, or is long (point, date, value) for a dated kind.

    A blank in it never erases a stored value. Unless `changing` is "replace", nor does a value
    that was stored before and has been corrected since; with "keep", nothing does.
    """
    typed = frozenset(a.id for a in history.actions(db) if a.verb in history.BY_HAND)
    difference = Difference(changing=changing, protected=protected, typed=typed, alike=alike)
    if KINDS[kind].dated:
        for name, stamps, values in _series_of(frame):
            _compare_series(db, kind, name, stamps, values, difference)
    elif KINDS[kind].by_lift:
        for lift, rows in frame.groupby("lift", sort=False):
            _compare_rows(db, kind, str(lift), rows, difference)
    else:
        _compare_rows(db, kind, "", frame, difference)
    return difference


def write(db: Database, action: int, kind: str, difference: Difference) -> None:
    for name, stamps, values, added in difference.series:
        series.write(db, action, kind, name, stamps, values, added)
    for lift, frame, added in difference.blocks:
        blocks.write(db, action, kind, lift, frame, added)


def hold(db: Database, action: int, kind: str, difference: Difference) -> None:
    """So that undoing an earlier import leaves what this one holds too."""
    for name, runs in difference.held_series:
        series.hold(db, action, kind, name, runs)
    for lift, rows in difference.held_rows:
        blocks.hold(db, action, kind, lift, rows)


def _series_of(frame: pd.DataFrame) -> Iterator[tuple[str, Ints, Floats]]:
    stamps = frame["date"].to_numpy(series.STAMP).view(np.int64)
    values = frame["value"].to_numpy(np.float64)
    points = pd.Categorical(frame["point"])
    codes = points.codes
    if (codes[1:] < codes[:-1]).any():
        order = np.argsort(codes, kind="stable")
        codes, stamps, values = codes[order], stamps[order], values[order]
    for code in pd.unique(points.codes):
        rows = slice(np.searchsorted(codes, code), np.searchsorted(codes, code, "right"))
        yield str(points.categories[code]), stamps[rows], values[rows]


def _compare_series(
    db: Database, kind: str, name: str, stamps: Ints, values: Floats, difference: Difference
) -> None:
    if not (given := np.isfinite(values)).all():
        stamps, values = stamps[given], values[given]
    if not np.all(stamps[1:] > stamps[:-1]):
        stamps, latest, place = np.unique(stamps[::-1], return_index=True, return_inverse=True)
        difference.overruled += int((values[::-1][latest][place] != values[::-1]).sum())
        values = values[::-1][latest]
    versions = series.versions(db, kind, name)
    old_stamps, old_values, actions = series.latest(*versions)
    if len(stamps) and not (len(old_stamps) and old_stamps[-1] >= stamps[0]):
        difference.new += len(stamps)
        difference.series.append((name, stamps, values, len(stamps)))
        return
    place = np.searchsorted(old_stamps, stamps)
    known = np.append(old_stamps, np.iinfo(np.int64).min)[place] == stamps
    old = np.append(old_values, np.nan)[place]
    changed = known & ~_close(old, values)
    source = np.append(actions, 0)[place]

    def listed(rows: Mask) -> list[Change]:
        return [
            Change(_text(pd.Timestamp(stamps[i], unit="us")), name, _text(old[i]), _text(values[i]))
            for i in np.flatnonzero(rows)[: difference.room]
        ]

    if len(same := np.flatnonzero(known & ~changed)):
        cuts = np.flatnonzero((np.diff(place[same]) > 1) | (np.diff(source[same]) != 0))
        first, last = same[np.r_[0, cuts + 1]], same[np.r_[cuts, -1]]
        runs = zip(
            source[first].tolist(), stamps[first].tolist(), stamps[last].tolist(), strict=True
        )
        difference.held_series.append((name, list(runs)))
    stays = changed & (
        np.isin(source, list(difference.protected)) | (difference.changing == "keep")
    )
    if changed.any() and difference.changing != "replace":
        at = np.minimum(np.searchsorted(stamps, versions[0]), len(stamps) - 1)
        again = at[(stamps[at] == versions[0]) & _close(versions[1], values[at])]
        stays[again] |= changed[again]
    difference.kept += listed(stays)
    changed &= ~stays
    added = difference.count(known, changed)
    difference.identical -= int(stays.sum())
    difference.by_hand += listed(changed & np.isin(source, list(difference.typed)))
    difference.changes += listed(changed)
    if (wanted := changed | ~known).any():
        difference.series.append((name, stamps[wanted], values[wanted], added))


def _compare_rows(
    db: Database, kind: str, lift: str, frame: pd.DataFrame, difference: Difference
) -> None:
    versions = blocks.read(db, kind, lift, blocks.time_span(kind, frame), versions=True)
    stored = versions.drop_duplicates(blocks.KEY, keep="last").reset_index(drop=True)
    frame = frame.assign(**{blocks.KEY: _known_keys(kind, stored, frame, difference)})
    frame = frame.drop_duplicates(blocks.KEY, keep="last").reset_index(drop=True)
    place = pd.Index(stored[blocks.KEY]).get_indexer(pd.Index(frame[blocks.KEY]))
    known = place >= 0
    changed = np.zeros(len(frame), bool)
    if known.any():
        old = stored.take(place[known]).set_axis(frame.index[known])
        if difference.changing != "replace" and not KINDS[kind].replaced_whole:
            _keep_corrections(kind, versions, old, frame, difference)
        changed[known] = _changed_rows(kind, old, frame[known], difference)
        difference.held_rows.append((lift, old.loc[~changed[known], [blocks.KEY, blocks.ACTION]]))
        if changed.any():
            for name in old.columns.drop([blocks.KEY, blocks.ACTION]):
                frame[name] = frame[name].fillna(old[name]) if name in frame else old[name]
    if KINDS[kind].replaced_whole and len(stored) > len(frame):
        changed[-1] = True
    added = difference.count(known, changed)
    wanted = changed | ~known
    if wanted.any() and KINDS[kind].replaced_whole:
        difference.blocks.append((lift, frame, len(frame) - len(stored)))
    elif wanted.any():
        difference.blocks.append((lift, frame if wanted.all() else frame[wanted], added))


def _differs(old: pd.DataFrame, new: pd.DataFrame, name: str) -> Mask:
    given: Mask = new[name].notna().to_numpy()
    if name in old and new[name].dtype.kind == old[name].dtype.kind == "f":
        return given & ~_close(old[name].to_numpy(), new[name].to_numpy())
    return given & (old[name] != new[name]).to_numpy() if name in old else given


def _listed(kind: str, old: pd.DataFrame, new: pd.DataFrame, name: str, rows: Mask) -> list[Change]:
    naming = [column for column in KINDS[kind].identity if column in new]
    return [
        Change(
            " ".join(_text(new[column].iloc[i]) for column in naming).strip(),
            name,
            _text(old[name].iloc[i]) if name in old else "",
            _text(new[name].iloc[i]),
        )
        for i in np.flatnonzero(rows)[:LISTED_CHANGES]
    ]


def _keep_corrections(
    kind: str,
    versions: pd.DataFrame,
    old: pd.DataFrame,
    frame: pd.DataFrame,
    difference: Difference,
) -> None:
    """Blanks the cells of `frame` that would bring back what has been corrected."""
    new = frame.loc[old.index]
    for name in new.columns.intersection(old.columns).drop(blocks.KEY):
        if (differs := _differs(old, new, name)).any():
            before, pairs = (
                pd.MultiIndex.from_frame(f[[blocks.KEY, name]]) for f in (versions, new)
            )
            stays = differs & (pairs.isin(before.dropna()) | (difference.changing == "keep"))
            typed = old[blocks.ACTION].isin(difference.typed) & old[name].notna()
            difference.kept += _listed(kind, old, new, name, stays)
            difference.by_hand += _listed(kind, old, new, name, differs & ~stays & typed.to_numpy())
            frame.loc[new.index[stays], name] = None


def _changed_rows(kind: str, old: pd.DataFrame, new: pd.DataFrame, difference: Difference) -> Mask:
    changed = np.zeros(len(new), bool)
    for name in new.columns.drop(blocks.KEY):
        changed |= (differs := _differs(old, new, name))
        difference.changes += _listed(kind, old, new, name, differs)[: difference.room]
    return changed


def _known_keys(
    kind: str, stored: pd.DataFrame, frame: pd.DataFrame, difference: Difference
) -> NDArray[np.uint64]:
    """`_keys`, but a row that is a stored one in other words has that one's key."""
    keys, old = _keys(kind, frame).copy(), stored[blocks.KEY].to_numpy()
    if KINDS[kind].named_by in frame:
        named = frame[KINDS[kind].named_by].notna().to_numpy()
        keys[named] += _hashed(frame, ("x", "y", "dry_density"))[named]
        place = pit_identity.matches(stored, frame)
        unsure = pit_identity.by_number_alone(stored, frame, place)
        difference.namesakes += list(frame[KINDS[kind].named_by][unsure])
        place[unsure & (difference.alike == "new")] = -1
        while (taken := named & (place < 0) & np.isin(keys, old)).any():
            keys[taken] += np.uint64(2**20)
    elif KINDS[kind].machine_log and len(stored):
        # One fix, whether or not its file names the machine.
        fix = [name for name in KINDS[kind].identity if name != "machine"]
        known = pd.Series(np.arange(len(stored)), _hashed(stored, fix))
        known = known[~known.index.duplicated()]
        place = known.reindex(_hashed(frame, fix), fill_value=-1).to_numpy()
        before, now = (
            f.reindex(columns=["machine"])["machine"].astype("str").fillna("").to_numpy()
            for f in (stored, frame)
        )
        alike = (before[place] == "") | (now == "") | (before[place] == now)
        place = np.where(alike & ~np.isin(keys, old), place, -1)
    else:
        return keys
    keys[place >= 0] = old[place[place >= 0]]
    return keys


def _keys(kind: str, frame: pd.DataFrame) -> NDArray[np.uint64]:
    """A hash of what names a row. A column that is absent counts as one that is blank."""
    keys = _hashed(frame, KINDS[kind].identity)
    if naming := KINDS[kind].named_by:
        # A pit with no name is known only by all that it says.
        nameless = frame[naming].isna().to_numpy() if naming in frame else np.True_
        keys = np.where(nameless, _hashed(frame, list(frame.columns)), keys)
    if KINDS[kind].keeps_repeats:
        keys = (keys + pd.Series(keys).groupby(keys).cumcount().to_numpy(np.uint64)).astype(
            np.uint64
        )
    return keys


def _hashed(frame: pd.DataFrame, names: Sequence[str]) -> NDArray[np.uint64]:
    keys = np.zeros(len(frame), np.uint64)
    for name in names:
        if name in frame:
            column = frame[name].round(6) + 0.0 if frame[name].dtype.kind == "f" else frame[name]
            salt = pd.util.hash_array(np.array([name], object))
            part = pd.util.hash_pandas_object(column, index=False).to_numpy() ^ salt
            keys += pd.util.hash_array(part) * column.notna().to_numpy()
    return keys


def _close(old: Floats, new: Floats) -> Mask:
    """Equal but for the last digits, which a spreadsheet drops when it saves text."""
    return np.isclose(old, new, rtol=1e-11, atol=1e-9)


def _text(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.12g}"
    return str(value)
