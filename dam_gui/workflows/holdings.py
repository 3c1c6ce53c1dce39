"""What a project holds, as the Data page lists it."""

from dataclasses import dataclass

import numpy as np

from dam_gui.presentation.exploring import Group
from dam_gui.project import (
    Project,
    history,
    records,
    register,
)
from dam_gui.project.history import Action
from dam_gui.project.point_names import retired
from dam_gui.project.register import Event, Instrument
from dam_gui.project.reviewed import Channel
from dam_gui.workflows.data_review import all_records
from dam_gui.workflows.exploring import groups_of


@dataclass(frozen=True)
class Listing:
    """One line of the list of records."""

    channel: Channel
    readings: int
    last: np.datetime64 | None
    queries: int


@dataclass(frozen=True)
class Holdings:
    """All that the Data page lists."""

    counts: dict[str, int]
    lifts: list[str]
    listings: list[Listing]
    instruments: list[Instrument]
    events: list[Event]
    actions: list[Action]
    retired: set[str]
    groups: list[Group]


def holdings(project: Project) -> Holdings:
    with project.read() as db:
        counts, lifts, actions = records.counts(db), records.lifts(db), history.actions(db)
        instruments, events = (
            [register.instrument(db, name) for name in records.every_point(db)],
            register.events(db),
        )
        gone = retired(db)
    groups = groups_of(project)
    listings = [
        Listing(
            record.channel,
            len(record.stamps),
            np.datetime64(int(record.stamps[-1]), "us") if len(record.stamps) else None,
            sum(proposal.accepted is None for proposal in record.proposals),
        )
        for record in all_records(project)
    ]
    return Holdings(counts, lifts, listings, instruments, events, actions, gone, groups)
