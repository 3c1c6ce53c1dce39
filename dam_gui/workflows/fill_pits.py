"""The stored pits and sieve curves, as the compaction code takes them."""

import numpy as np
import pandas as pd

from dam_gui.compaction.pits.gradation import Grading, SieveConvention, grade
from dam_gui.compaction.pits.table import MATERIAL, MEASURED_BY_CELL, Pits
from dam_gui.support.arrays import Floats

_NOT_INPUTS = {"x", "y", "latitude", "longitude", "dry_density"}


def numbers(frame: pd.DataFrame, name: str) -> Floats:
    """A column as floats, and times as seconds since 1970; all NaN if it is absent."""
    if name not in frame:
        return np.full(len(frame), np.nan)
    if frame[name].dtype.kind == "M":
        return np.asarray((frame[name].to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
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
    lifts = texts(frame, "lift")
    names, retest_of = _unique_names(texts(frame, "pit"), lifts, texts(frame, "retest_of"))
    measured = (numbers(frame, name) for name in ("x", "y", "date", "dry_density"))
    x, y, time, density = measured
    vibrating = inputs["passes"] - inputs["static_passes"]
    return Pits(names, tuple(lifts), retest_of, x, y, time, density, vibrating, inputs)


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
