"""What the engineer writes on a report, and the reports that were issued."""

from dataclasses import astuple, dataclass, field
from typing import Self

from dam_gui.compaction.quality.span import Span
from dam_gui.project.stores import Entries, Records
from dam_gui.support.bounds import Moment
from dam_gui.support.clock import ALL_TIME, Period


@dataclass(frozen=True)
class Subject:
    """Which report, and of what. Each kind reads the fields that concern it."""

    kind: str
    """A key of `report_kinds.REPORTS`."""
    period: Period = ALL_TIME
    """Of a construction or settlement report, only the last day counts."""
    latest: bool = True
    """Whether it is of the dam as it stands, and its period was found from the newest data."""
    points: tuple[str, ...] = ()
    lift: str = ""
    section: str = ""
    plan: str = ""
    constant_load: tuple[float, float] | None = None
    lowest: float | None = None
    highest: float | None = None

    @classmethod
    def of_fill(cls, span: Span) -> Self:
        first, last = ALL_TIME.first, ALL_TIME.last
        period = Period(
            first if span.since is None else span.since, last if span.until is None else span.until
        )
        return cls("fill", period, False, lowest=span.lowest, highest=span.highest)

    @property
    def span(self) -> Span:
        ends = zip(astuple(self.period), astuple(ALL_TIME), strict=True)
        since, until = (None if end == unbounded else end for end, unbounded in ends)
        return Span(since, until, self.lowest, self.highest)

    @property
    def key(self) -> str:
        about = (
            *map(float, astuple(self.period)),
            *self.points,
            self.lift,
            self.section,
            self.lowest,
            self.highest,
        )
        return "\n".join(map(str, (self.kind, *about)))


@dataclass(frozen=True)
class Paperwork:
    number: str = ""
    conclusions: str = ""
    notes: str = ""
    """Of the inspection."""
    signers: tuple[str, ...] = ()
    """Their roles; none leaves the report's own."""
    sections: dict[str, bool] = field(default_factory=dict)
    """Those put in or left out against the usual."""
    views: tuple[str, ...] = ()


@dataclass(frozen=True)
class Issued:
    subject: Subject
    paperwork: Paperwork
    language: str
    by: str
    time: Moment
    version: str
    basis: dict[str, str]
    """A fingerprint of each record or lift that it rests on, up to the end of its period."""


PAPERWORK = Records("report paperwork", Paperwork)
"""By `Subject.key`; and under its kind alone, what the next report of that kind starts from."""
ISSUED = Entries("issued report", Issued)
"""Under action 0, so that nothing can undo it."""
FILES = Records("issued file", bytes)
"""By the report's number and the file's suffix."""
