"""The stored pits, sieve curves, weather and choices, as the compaction code takes them."""

import json

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import Grading, SieveConvention, grade
from dam_gui.compaction.pits.table import MATERIAL, MEASURED_BY_CELL, WEATHER, Pits
from dam_gui.compaction.roller.rolling import Weather
from dam_gui.project import density_models, lifts, records, series
from dam_gui.project.codec import damaged_content
from dam_gui.project.rows import LIVE, Database
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import DAY_SECONDS
from dam_gui.support.hashing import fingerprint

_NOT_INPUTS = {"x", "y", "z", "latitude", "longitude", "dry_density"}


class FillTables:
    """All that is small enough to read at once, which leaves out the roller logs."""

    def __init__(self, db: Database) -> None:
        frame, sieves, weather = (records.load(db, kind) for kind in ("pits", "sieves", "weather"))
        self.lifts, self.summaries = records.lifts(db), lifts.SUMMARIES.all(db)
        self.spans, self.versions = _logs(db)
        self.register: dict[str, list[Entry]] = {}
        for _, entry in lifts.REGISTER.read(db):
            self.register.setdefault(entry.lift, []).append(entry)
        self.convention = lifts.SIEVE_CONVENTION.get(db) or SieveConvention()
        self._setups, self._specifications = lifts.SETUPS.all(db), lifts.SPECIFICATIONS.all(db)
        self._settings = density_models.SETTINGS.all(db)
        self.gradings = gradings_of(sieves, self.convention)
        self.sample_key = sample_key(frame, self.gradings, self.convention)
        self.weather = Weather(numbers(weather, "time"), {n: numbers(weather, n) for n in WEATHER})
        self.all_pits = pits_of(frame, self.gradings, self.sample_key)
        self.named_zones = texts(frame, "zone")
        self.pit_rows: dict[str, list[int]] = {}
        for row, lift in enumerate(self.all_pits.lifts):
            self.pit_rows.setdefault(lift, []).append(row)

    def setup(self, lift: str) -> LiftSetup:
        return self._setups.get(lift, LiftSetup())

    def settings(self, zone: str) -> Settings:
        return self._settings.get(zone, Settings())

    def specification(self, zone: str) -> Specification:
        return self._specifications.get(zone, Specification())

    def retests(self, lift: str) -> dict[str, str]:
        return {entry.pit: entry.retest for entry in self.register.get(lift, ()) if entry.pit}

    def evidence(self, lift: str) -> tuple[list[str], Pits, dict[str, Floats]]:
        """The lifts whose logs bear on this one, its pits, and the weather as it was rolled."""
        place = self.lifts.index(lift)
        own = self.all_pits.take(np.array(self.pit_rows.get(lift, []), dtype=np.int64))
        logs = self.lifts[max(place - 1, 0) : place + 1]
        return logs, own.measured(), self.weather.at(np.array(self.spans[lift]))

    def grounds(self, lift: str, zone: str) -> lifts.Grounds:
        """Other lifts' new pits do not change them."""
        logs, own, weather = self.evidence(lift)
        names = json.dumps(
            [[self.versions[n] for n in logs], own.names, own.retest_of, *sorted(own.inputs)]
        )
        # Rounded, because the last digits of a logarithm depend on the processor.
        known = np.r_[own.numbers().ravel(), weather["temperature"], weather["humidity"]].round(6)
        made_from = fingerprint(names, np.nan_to_num(known, nan=-1e30) + 0.0)
        return lifts.Grounds(
            made_from, self.setup(lift), self.specification(zone), self.retests(lift)
        )


def _logs(db: Database) -> tuple[dict[str, tuple[float, float]], dict[str, str]]:
    """By lift: the first and last day of its log, and a text that changes with log or boundary."""
    spans: dict[str, tuple[float, float]] = {}
    versions: dict[str, str] = {}
    for crc, kind, lift, *stamps in db.execute(
        "SELECT checksum, kind, name, first, last FROM table_blocks "
        f"WHERE kind IN ('roller', 'boundary') AND {LIVE} ORDER BY id"
    ):
        versions[lift] = f"{versions.get(lift, '')}{crc},"
        if kind == "roller":
            if not series.are_possible(np.array(stamps)):
                raise damaged_content()
            days = [*spans.get(lift, ()), *(stamp / (DAY_SECONDS * 10**6) for stamp in stamps)]
            spans[lift] = min(days), max(days)
    return spans, versions


def numbers(frame: pd.DataFrame, name: str) -> Floats:
    """A column as floats, and times as days; all NaN if it is absent."""
    if name not in frame:
        return np.full(len(frame), np.nan)
    if frame[name].dtype.kind == "M":
        return np.asarray((frame[name].to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D"))
    return frame[name].to_numpy(np.float64, copy=True)


def texts(frame: pd.DataFrame, name: str) -> list[str]:
    return list(frame[name].fillna("")) if name in frame else [""] * len(frame)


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
    inputs = {name: numbers(frame, name) for name in (*MATERIAL, *MEASURED_BY_CELL, *own)}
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
