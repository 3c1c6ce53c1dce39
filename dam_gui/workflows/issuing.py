"""The register of issued reports, and whether the data behind each has changed since."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from dam_gui import __version__
from dam_gui.presentation.report_kinds import REPORTS
from dam_gui.project import Database, Project, register, series
from dam_gui.project.codec import damaged_content
from dam_gui.project.reports import FILES, ISSUED, Issued, Paperwork, Subject
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import now
from dam_gui.support.errors import InputError
from dam_gui.support.hashing import fingerprint
from dam_gui.support.language import tr
from dam_gui.workflows import points
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.fill_quality import fill_quality
from dam_gui.workflows.lift_pits import grounds_now, zone_digest
from dam_gui.workflows.lift_register import status_of


@dataclass(frozen=True)
class Registered:
    issued: Issued
    changed: list[str]
    """The records, lifts or pits that are no longer as they were when it was issued."""


def prepare(
    project: Project, subject: Subject, paperwork: Paperwork, language: str, by: str
) -> Issued:
    """Before the report is made, so that a change meanwhile shows as one."""
    project.require_writable()
    if not (paperwork.number.strip() and by.strip()):
        raise InputError(tr("To be issued, a report needs its number and your name."))
    with project.read() as db:
        _require_unused(db, paperwork.number)
    basis = _Data(project).basis(subject)
    return Issued(subject, paperwork, language, by.strip(), now(), __version__, basis)


def store(project: Project, issued: Issued, files: Mapping[str, bytes]) -> None:
    with project.write() as db:
        _require_unused(db, number := issued.paperwork.number)
        ISSUED.add(db, 0, number, issued)
        for suffix, content in files.items():
            FILES.put(db, number + suffix, content)


def register_of(project: Project) -> list[Registered]:
    """The newest first."""
    with project.read() as db:
        entries = [issued for _, issued in reversed(ISSUED.read(db))]
    data, found = _Data(project), []
    for issued in entries:
        then, present = issued.basis, data.basis(issued.subject)
        changed = [name for name in then | present if then.get(name) != present.get(name)]
        found.append(Registered(issued, changed))
    return found


def is_issued(project: Project, number: str) -> bool:
    with project.read() as db:
        return bool(ISSUED.read(db, number))


def find(project: Project, number: str) -> Issued:
    with project.read() as db:
        for _, issued in ISSUED.read(db, number):
            return issued
    raise InputError(tr("No report was issued with the number {number}.", number=number))


def file_of(project: Project, number: str, suffix: str) -> bytes:
    with project.read() as db:
        if (content := FILES.get(db, number + suffix)) is None:
            raise damaged_content()
    return content


def _require_unused(db: Database, number: str) -> None:
    if ISSUED.read(db, number):
        raise InputError(
            tr(
                "Report {number} has been issued. Give a revision a number of its own.",
                number=number,
            )
        )


@dataclass
class _Data:
    """Read once for the whole register."""

    project: Project

    def basis(self, subject: Subject) -> dict[str, str]:
        if REPORTS[subject.kind].monitoring:
            return self._of_readings(subject)
        if subject.kind == "fill":
            with suppress(InputError):  # all that it held has been undone
                return fill_quality(self.project, subject.span).fingerprints()
            return {}
        if subject.lift:
            return {subject.lift: self._of_lift(subject.lift)}
        return {zone or "*": zone_digest(self._fill, zone) for zone in self._fill.zones}

    def _of_readings(self, subject: Subject) -> dict[str, str]:
        """Later readings, loads and events are no change."""
        last, found = subject.period.last, {}
        for name, channels in self._channels.items():
            cut = [part for own in channels for part in vars(own.until(last)).values()]
            if len(cut[0]) and (not subject.points or name in (*subject.points, *LOADS)):
                found[name] = fingerprint(
                    self._units.get(name, ""), *(part.round(6) for part in cut)
                )[:16]
        return found

    def _of_lift(self, lift: str) -> str:
        fill = self._fill
        if (summary := fill.summaries.get(lift)) is None:
            return ""
        grounds = grounds_now(fill, lift, summary.zone, [], summary.grounds.specification)
        stated, stale = sorted(grounds.setup.stated.items()), status_of(fill, lift).out_of_date
        about = summary.result, stale, round(summary.passing, 1), stated
        return fingerprint(grounds.fingerprint, grounds.pits, json.dumps(about))[:16]

    @cached_property
    def _channels(self) -> dict[str, list[Series]]:
        with self.project.read() as db:
            found = points.load_records(db, series.names(db, "readings"), Environment())
            loads = {name: [points.load_series(db, name, "environment")] for name in LOADS}
        return loads | {
            name: [own.readings, Series(own.resets, own.resets), *own.environment.series.values()]
            for name, own in found.items()
        }

    @cached_property
    def _units(self) -> dict[str, str]:
        with self.project.read() as db:
            return {n: register.instrument(db, n).unit for n in series.names(db, "readings")}

    @cached_property
    def _fill(self) -> Fill:
        return Fill(self.project)
