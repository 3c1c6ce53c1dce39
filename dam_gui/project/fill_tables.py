"""The stored pits, sieve curves, weather and choices, as the compaction code takes them."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.specification import LiftSetup, Revision, Specification, in_force
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import Grading, SieveConvention, grade
from dam_gui.compaction.pits.table import MATERIAL, RESPONSE, ROLLING, WEATHER, Pits
from dam_gui.compaction.roller.rolling import Weather
from dam_gui.project import blocks, density_models, history, lifts, records
from dam_gui.project.lift_logs import LiftLogs
from dam_gui.project.rows import Database
from dam_gui.project.site import SIEVE_CONVENTION
from dam_gui.support.arrays import Floats
from dam_gui.support.hashing import fingerprint

_NOT_INPUTS = {"x", "y", "latitude", "longitude", "dry_density"}
_RESULTS = ["dry_density", "moisture", "p5"]
_POSITION = "z|el|rl|elev(ation)?|chainage|station|offset|.*(高程|标高|桩号|轴距|坐标)"
"""Earlier releases stored these among a pit's own columns."""
_KNOWN_COLUMNS = {
    "cmv": "cmv|ccv|evib|压实[计测]?值",
    "frequency": "freq(uency)?|(振动)?频率",
    "amplitude": "amp(litude)?|振幅",
    "optimum_moisture": "omc|w_?op|optimum.?(moisture|water).*|最[优佳]含水[率量]",
    "settlement": "(surface.?)?settlement|(累计)?沉降量?",
}


class FillTables:
    """All that is small enough to read at once, which leaves out the roller logs."""

    def __init__(self, db: Database) -> None:
        frame, sieves, weather = (records.load(db, kind) for kind in ("pits", "sieves", "weather"))
        self.logs, self.summaries = LiftLogs(db), lifts.SUMMARIES.all(db)
        self.spans, self.versions = self.logs.spans, self.logs.versions
        self.lifts = list(self.spans)
        self.register: dict[str, list[Entry]] = {}
        for _, entry in lifts.REGISTER.read(db):
            # A release stays with the lift that was signed, even if a regrouping is redone.
            signed = entry.action in ("released", "withdrawn")
            for lift in {entry.lift} if signed else self.logs.heirs(entry.lift, entry.time):
                self.register.setdefault(lift, []).append(entry)
        self.convention = SIEVE_CONVENTION.get(db) or SieveConvention()
        self._setups, self.revisions = lifts.SETUPS.all(db), lifts.revisions(db)
        self._settings, self.drums = density_models.SETTINGS.all(db), lifts.DRUMS.get(db) or {}
        self.gradings = gradings_of(sieves, self.convention)
        self.sample_key = sample_key(frame, self.gradings, self.convention)
        self.weather = Weather(numbers(weather, "time"), {n: numbers(weather, n) for n in WEATHER})
        versions = blocks.read(db, "pits", versions=True)
        earlier, heirs = _replaced_results(db, versions, frame)
        former, regraded = _replaced_curves(db, sieves, self.convention), {}
        for row, sample in enumerate(texts(frame, self.sample_key) if former else ()):
            for curve in former.get(sample, ()):
                regraded[len(frame) + len(heirs)] = curve
                earlier, heirs = pd.concat([earlier, frame.take([row])]), [*heirs, row]
        self.successors = dict(enumerate(heirs, len(frame)))
        """The rows that are results which an import replaced, each with its pit's present row.
        They come last, and count only against a lift."""
        frame = pd.concat([frame, earlier], ignore_index=True) if heirs else frame
        self.all_pits = _named_apart(
            pits_of(frame, self.gradings, self.sample_key), self.successors
        )
        """As stored; `table` is without the columns that only say where a pit lies."""
        self.table = replace(self.all_pits, inputs=_true_inputs(self.all_pits))
        self.named_zones, self._given = texts(frame, "zone"), texts(frame, "pit")
        curves = {grading.sample: grading for grading in self.gradings if grading.sample}
        samples = zip(self.all_pits.names, texts(frame, self.sample_key), strict=True)
        self.curves = {pit: curves[sample] for pit, sample in samples if sample in curves}
        self.curves |= {self.all_pits.names[row]: curve for row, curve in regraded.items()}
        named_at = _naming_actions(versions)
        self.named = list(zip(self.all_pits.lifts[: len(named_at)], named_at, strict=True))
        """Each pit's lift as typed or assigned, and by which action: a name may pass to another."""
        moved = {pit: (lift, action) for action, (pit, lift) in lifts.ASSIGNMENTS.read(db)}
        self.assigned = set[int]()
        self.named += [self.named[heir] for heir in heirs]
        for row, name in enumerate(self.all_pits.names):
            if to := moved.get(name) or moved.get(
                self.all_pits.names[self.successors.get(row, row)]
            ):
                self.named[row] = to
                self.assigned.add(row)
        self._typed: dict[str, list[int]] = {}
        for row, lift in enumerate(self.all_pits.lifts[: len(frame) - len(heirs)]):
            self._typed.setdefault(lift, []).append(row)

    def setup(self, lift: str) -> LiftSetup:
        return self._setups.get(lift, LiftSetup())

    def settings(self, zone: str) -> Settings:
        return self._settings.get(zone, Settings())

    def revision(self, zone: str, lift: str | None = None) -> Revision:
        """The one for that lift, or else the latest."""
        days = [
            *self.spans.get(lift or "", ()),
            *self.all_pits.days[self._typed.get(lift or "", [])],
        ]
        return self.revision_on(zone, next((d for d in days if lift and np.isfinite(d)), np.inf))

    def revision_on(self, zone: str, day: float) -> Revision:
        return in_force(self.revisions_of(zone), day) or Revision(Specification())

    def revisions_of(self, zone: str) -> list[Revision]:
        """What was specified before the site named its zones holds until a zone has its own; and
        a site's only zone is that of pits with none."""
        sole = [*self.revisions] if not zone and len(self.revisions) == 1 else [""]
        dated = [revision for revision in self.revisions.get(sole[0], ()) if revision.made]
        return [*dated, *self.revisions.get(zone, ())]

    def specification(self, zone: str, lift: str | None = None) -> Specification:
        return self.revision(zone, lift).specification

    def retests(self, lift: str) -> dict[str, str]:
        return {entry.pit: entry.retest for entry in self.register.get(lift, ()) if entry.pit}

    def repeated(self, rows: list[int]) -> frozenset[str]:
        """The pits that a later row gives again: one density, at one place or under one name."""
        pits, latest = self.all_pits, {}
        rows = [row for row in rows if row not in self.successors]
        for row in rows:
            place = pits.x[row].round(1), pits.y[row].round(1)
            latest[
                pits.density[row], place if np.isfinite(place).all() else self._given[row] or row
            ] = row
        return frozenset(pits.names[row] for row in set(rows) - set(latest.values()))

    def evidence(self, lift: str) -> tuple[list[str], Pits, dict[str, Floats]]:
        """The lifts whose logs bear on this one, the pits typed under its very name, and the
        weather as it was rolled."""
        place = self.lifts.index(lift) if lift in self.spans else -1
        own = self.all_pits.take(np.array(self._typed.get(lift, []), dtype=np.int64))
        logs = self.lifts[max(place - 1, 0) : place + 1] or [lift]
        return logs, own.measured(), self.weather.at(np.array(self.spans.get(lift, ())))

    def grounds(self, lift: str, zone: str) -> lifts.Grounds:
        """Other lifts' new pits do not change them."""
        logs, own, weather = self.evidence(lift)
        versions = [self.versions.get(name, "") for name in logs]
        made_from = _digest(own, versions, np.r_[weather["temperature"], weather["humidity"]])
        rule = self.specification(zone, lift)
        return lifts.Grounds(made_from, self.setup(lift), rule, self.retests(lift))

    def digest(self, rows: list[int], about: object) -> str:
        """Of these pits, their zones and their sieve curves."""
        pits = self.all_pits.take(np.array(rows, dtype=np.int64)).measured()
        curves = [self.curves[name].passing for name in pits.names if name in self.curves]
        zones = [self.named_zones[row] for row in rows]
        return _digest(pits, [about, zones], np.concatenate([[], *curves]))


def _naming_actions(versions: pd.DataFrame) -> list[int]:
    """For each pit, the action that gave it the name of its lift."""
    if not len(versions):
        return []
    pits, on = pd.factorize(versions[blocks.KEY])[0], pd.Series(texts(versions, "lift"))
    renamed = (on != on.groupby(pits).shift()).to_numpy()
    return versions[blocks.ACTION][renamed].groupby(pits[renamed]).last().tolist()


def _replaced_results(
    db: Database, versions: pd.DataFrame, frame: pd.DataFrame
) -> tuple[pd.DataFrame, list[int]]:
    """The results that gave way to others with no signed correction, and the row of `frame` that
    has each one's pit. Laboratories enter a retest under the number of the pit that failed."""
    if len(versions) == len(frame):
        return frame[:0], []
    signed = {action.id for action in history.actions(db) if action.verb == "corrected"}
    results = versions.reindex(columns=_RESULTS).to_numpy(np.float64)
    pits, actions = pd.factorize(versions[blocks.KEY])[0], versions[blocks.ACTION].to_numpy()

    def stands(old: int, new: int) -> bool:
        return bool((np.isclose(results[old], results[new]) | np.isnan(results[old])).all())

    found: list[int] = []
    for pit in np.flatnonzero(np.bincount(pits) > 1):
        own = np.flatnonzero(pits == pit).tolist()
        kept = own[-1:]
        for old, new in pairwise(own):
            if actions[new] not in signed and not any(stands(old, k) for k in (new, *kept)):
                kept.append(old)
        found += kept[1:]
    heirs = pits[found].tolist()
    earlier = frame.take(heirs).reset_index(drop=True)
    for name in frame.columns.intersection([*_RESULTS, "x", "y"]):
        then = versions[name].take(found).reset_index(drop=True)
        earlier[name] = then.fillna(earlier[name])
    return earlier, heirs


def _replaced_curves(
    db: Database, sieves: pd.DataFrame, convention: SieveConvention
) -> dict[str, list[Grading]]:
    """By sample, each curve as it stood before an import changed it."""
    versions, found = blocks.read(db, "sieves", versions=True), dict[str, list[Grading]]()
    if len(versions) > len(sieves) and "sample" in versions:
        changes = versions[versions.duplicated(blocks.KEY)][["sample", blocks.ACTION]]
        for sample, action in changes.dropna().drop_duplicates().itertuples(index=False):
            before = versions[(versions["sample"] == sample) & (versions[blocks.ACTION] < action)]
            curve = gradings_of(before.drop_duplicates(blocks.KEY, keep="last"), convention)
            found.setdefault(sample, []).extend(curve)
    return found


def _named_apart(pits: Pits, successors: dict[int, int]) -> Pits:
    """A replaced result is known by its pit and its density."""
    names = list(pits.names)
    for row, heir in successors.items():
        name = f"{names[heir]} [{pits.density[row]:g}]"
        while name in names:
            name += "'"
        names[row] = name
    return replace(pits, names=tuple(names))


def _digest(pits: Pits, about: object, more: Floats) -> str:
    names = json.dumps([about, pits.names, pits.retest_of, *sorted(pits.inputs)])
    # Rounded, because the last digits of a logarithm depend on the processor.
    known = np.r_[pits.numbers().ravel(), more].round(6)
    return fingerprint(names, np.nan_to_num(known, nan=-1e30) + 0.0)


def known_name(column: str) -> str:
    """The program's name for one of the site's own columns, where it has one."""
    return next((name for name, spelt in _KNOWN_COLUMNS.items() if _is(column, spelt)), column)


def _is(column: str, spelt: str) -> bool:
    return bool(re.fullmatch(rf"(?:{spelt})[ _]*([(（].*|mm?|hz)?", column.strip(), re.IGNORECASE))


def _true_inputs(pits: Pits) -> dict[str, Floats]:
    inputs = {known_name(n): column for n, column in pits.inputs.items() if not _is(n, _POSITION)}
    return inputs | {name: np.full(len(pits), np.nan) for name in RESPONSE if name not in inputs}


def numbers(frame: pd.DataFrame, name: str) -> Floats:
    """A column as floats, and times as days; all NaN if it is absent."""
    if name not in frame:
        return np.full(len(frame), np.nan)
    if frame[name].dtype.kind == "M":
        return np.asarray((frame[name].to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
    return frame[name].to_numpy(np.float64, copy=True)


def texts(frame: pd.DataFrame, name: str) -> list[str]:
    return frame[name].fillna("").tolist() if name in frame else [""] * len(frame)


def gradings_of(sieves: pd.DataFrame, convention: SieveConvention) -> tuple[Grading, ...]:
    sizes, passing = numbers(sieves, "size_mm"), numbers(sieves, "passing_pct")
    rows: dict[str, list[int]] = {}
    for row, sample in enumerate(texts(sieves, "sample")):
        rows.setdefault(sample, []).append(row)
    return tuple(
        grade(name, sizes[at], passing[at], convention.p5_coarser) for name, at in rows.items()
    )


def sample_key(
    frame: pd.DataFrame, gradings: tuple[Grading, ...], convention: SieveConvention
) -> str:
    """The column, pit or lift, whose names are most like the samples' names."""
    samples = {grading.sample for grading in gradings}

    def likeness(column: str) -> float:
        names = set(texts(frame, column)) - {""}
        return len(names & samples) / max(len(names | samples), 1)

    return convention.names or max(("pit", "lift"), key=likeness)


def pits_of(frame: pd.DataFrame, gradings: tuple[Grading, ...], key: str) -> Pits:
    """What the table gives comes first; sieve curves fill in the rest."""
    own = [n for n in frame.columns if frame[n].dtype.kind == "f" and n not in _NOT_INPUTS]
    inputs = {name: numbers(frame, name) for name in (*MATERIAL, *ROLLING, *WEATHER, *own)}
    curves = {grading.sample: grading for grading in gradings if grading.sample}
    for row, sample in enumerate(texts(frame, key)):
        for name in ("p5", "cu", "cc") if sample in curves else ():
            if np.isnan(inputs[name][row]):
                inputs[name][row] = getattr(curves[sample], name)
    on = texts(frame, "lift")
    names, retest_of = _unique_names(texts(frame, "pit"), on, texts(frame, "retest_of"))
    measured = (numbers(frame, name) for name in ("x", "y", "date", "dry_density"))
    x, y, days, density = measured
    vibrating = inputs["passes"] - inputs["static_passes"]
    return Pits(names, tuple(on), retest_of, x, y, days, density, vibrating, inputs)


def _unique_names(
    given: list[str], lifts: list[str], retest_of: list[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Sites number pits afresh on each lift. The first keeps its name, so names never change."""
    names: dict[str, None] = {}
    first: dict[tuple[str, str], str] = {}
    for row, (pit, lift) in enumerate(zip(given, lifts, strict=True), 1):
        options = pit, f"{pit} ({lift})" if pit and lift else "", f"{pit}#{row}"
        name = next(
            (option for option in options if option and option not in names), options[2] + "'"
        )
        names[name] = None
        first.setdefault((lift, pit), name)
    pairs = zip(lifts, retest_of, strict=True)
    return tuple(names), tuple(first.get(pair, "") if pair[1] else "" for pair in pairs)
