"""The register's entries, and the rule for releasing a lift."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields

from dam_gui.compaction.acceptance.assessment import ALGORITHM, Assessment
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.pits.placing import lift_key
from dam_gui.support.bounds import Moment
from dam_gui.support.messages import Message, message

ACTIONS = ("assessed", "re-rolled", "retested", "released", "withdrawn")
_LEAST_LETTERS, _LEAST_DISTINCT = 8, 4


@dataclass(frozen=True)
class Entry:
    """A line of the register."""

    lift: str
    action: str
    person: str
    time: Moment
    comment: str = ""
    pit: str = ""
    retest: str = ""
    second: str = ""
    """Who else signs a release against the map."""

    def __post_init__(self) -> None:
        if self.action not in ACTIONS:
            raise ValueError(self.action)


def is_released(entries: Sequence[Entry]) -> bool:
    """Nothing but a withdrawal may follow a release."""
    return bool(entries) and entries[-1].action == "released"


def is_reason(text: str) -> bool:
    """Whether it is words, and not a mark made to get past the form. A Chinese one counts twice."""
    letters = [letter for letter in text.casefold() if letter.isalpha()]
    length = sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in letters)
    return length >= _LEAST_LETTERS and len(set(letters)) >= _LEAST_DISTINCT


def has_other_limits(used: Specification, specification: Specification) -> bool:
    """An assessment may add a limit to the zone's, but change none."""
    stated = [f.name for f in fields(specification) if getattr(specification, f.name) is not None]
    return any(getattr(specification, name) != getattr(used, name) for name in stated)


def obstacles_to_release(
    assessment: Assessment | None,
    out_of_date: bool,
    entries: Sequence[Entry],
    specification: Specification,
    model_changed: bool,
    signature: Entry | None = None,
) -> list[Message]:
    """Empty where the lift may be released. `signature` is the release, once there is one."""
    if assessment is None:
        return [message("release.not_assessed")]
    work = [e.action for e in entries if e.action in ("assessed", "re-rolled", "withdrawn")]
    if out_of_date or work[-1:] not in ([], ["assessed"]):
        return [message("release.changed")]
    if assessment.algorithm < ALGORITHM:
        return [message("release.older_rules")]
    if model_changed:
        return [message("release.model_changed")]
    found, used = list(assessment.acceptance.blockers), assessment.specification
    if used.target is None:
        found.append(message("release.no_limit"))
    if has_other_limits(used, specification):
        found.append(message("release.other_limits"))
    if signature and not (found or assessment.map_passes):
        if not is_reason(signature.comment):
            found.append(message("release.needs_reason"))
        names = [
            sorted(lift_key(name).replace(" ", "")) for name in (signature.second, signature.person)
        ]
        if not any(map(str.isalpha, names[0])) or names[0] == names[1]:
            found.append(message("release.needs_second"))
    return found
