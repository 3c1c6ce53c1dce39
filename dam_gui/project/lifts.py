"""What is stated, found and signed about lifts."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from dam_gui import __version__
from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.measures import Measures
from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.specification import LiftSetup, Revision, Specification
from dam_gui.compaction.acceptance.verdicts import CAUSE_CODES, Verdict
from dam_gui.project.codec import vetting
from dam_gui.project.rows import Database
from dam_gui.project.stores import Caches, Entries, Records
from dam_gui.support.bounds import Moment
from dam_gui.support.clock import now


@dataclass(frozen=True)
class Grounds:
    """What a verdict rests on. The rules are kept as values, so that a field added to them later
    puts no lift out of date."""

    fingerprint: str
    """Of the lift's log, pits and weather."""
    setup: LiftSetup
    specification: Specification
    retests: dict[str, str]
    algorithm: int = 1
    pits: str = ""
    """A fingerprint of all the pits that bear on it, by name or by place."""
    drums: dict[str, float | None] = field(default_factory=dict)
    """The widths on record for its rollers."""


@dataclass(frozen=True)
class LiftSummary:
    """Lists an assessment without reading its cells."""

    zone: str
    time: Moment
    version: str
    data_hash: str
    """As the report prints it."""
    grounds: Grounds
    result: Literal["fail", "unknown", "doubtful", "pass"]
    passing: float
    """% of the area."""
    logged: bool = True
    zone_pits: str | None = None
    """A fingerprint of the pits behind its map; None where no density was to be mapped."""

    @property
    def verdict(self) -> Verdict:
        return Verdict[self.result.upper()]


@dataclass(frozen=True)
class Findings:
    """What a report on many lifts needs of an assessment, so that it reads no cells."""

    time: Moment
    """Its summary's. An earlier release assesses a lift again without renewing these."""
    measures: Measures
    rule: Specification
    set_aside: dict[str, PitState]

    @classmethod
    def of(cls, result: Assessment, time: Moment) -> Findings:
        states = zip(result.acceptance.pits.names, result.acceptance.states, strict=True)
        apart = {PitState.RETESTED, PitState.ELSEWHERE}
        aside: dict[str, PitState] = {name: state for name, state in states if state in apart}
        return cls(time, result.measures, result.specification, aside)


SPECIFICATIONS = Records("specification", Specification)
"""By zone: the latest."""
REVISIONS = Entries("specification revision", tuple[str, Revision])
"""With its zone."""
DRUMS = Records("drum widths", dict[str, float])
ASSIGNMENTS = Entries("pit assignment", tuple[str, str])
"""A pit, and the lift that the engineer says it belongs to."""
SETUPS = Records("lift setup", LiftSetup)
SUMMARIES = Records("lift summary", LiftSummary)
REGISTER = Entries("lift register", Entry)
"""Under action 0, so that nothing can undo it."""
ASSESSMENTS = Records("assessment", tuple[Assessment, dict[str, int]])
"""With the number that stood for each cause."""
_FINDINGS = Caches("lift findings", Findings)


def revise_specification(db: Database, zone: str, rule: Specification, since: float | None) -> None:
    if (undated := SPECIFICATIONS.get(db, zone)) and not REVISIONS.read(db, zone):
        REVISIONS.add(db, 0, zone, (zone, Revision(undated)))
    REVISIONS.add(db, 0, zone, (zone, Revision(rule, now(), since)))
    SPECIFICATIONS.put(db, zone, rule)


def revisions(db: Database) -> dict[str, list[Revision]]:
    found: dict[str, list[Revision]] = {}
    for _, (zone, revision) in REVISIONS.read(db):
        found.setdefault(zone, []).append(revision)
    return {zone: [Revision(rule)] for zone, rule in SPECIFICATIONS.all(db).items()} | found


def store_assessment(
    db: Database, result: Assessment, grounds: Grounds, zone_pits: str | None
) -> None:
    verdict: Any = result.verdict.name.lower()
    made = (
        now(),
        __version__,
        grounds.fingerprint[:16],
        replace(grounds, algorithm=result.algorithm),
    )
    passing = float(result.shares[Verdict.PASS])
    SUMMARIES.put(
        db,
        result.lift,
        LiftSummary(result.zone, *made, verdict, passing, len(result.cells) > 0, zone_pits),
    )
    _FINDINGS.put(db, result.lift, Findings.of(result, made[0]))
    store_map(db, result)


def load_findings(db: Database, lift: str, summary: LiftSummary) -> Findings | None:
    if (kept := _FINDINGS.get(db, lift)) and kept.time == summary.time:
        return kept
    result = load_assessment(db, lift)
    return Findings.of(result, summary.time) if result else None


def store_map(db: Database, result: Assessment, withdrawal: int | None = None) -> None:
    """A withdrawn release is kept apart, by its place in the register: it was signed once."""
    name = result.lift if withdrawal is None else f"{result.lift}\nwithdrawn {withdrawal}"
    ASSESSMENTS.put(db, name, (result, CAUSE_CODES))


def load_assessment(db: Database, lift: str) -> Assessment | None:
    if (stored := ASSESSMENTS.get(db, lift)) is None:
        return None
    result, legend = stored
    with vetting():
        today = {code: CAUSE_CODES[name] for name, code in legend.items()}
        codes, cells = np.unique(result.causes, return_inverse=True)
        return replace(
            result,
            causes=np.array([today[code] for code in codes], np.int64)[cells],
            patches=tuple(replace(patch, cause=today[patch.cause]) for patch in result.patches),
        )
