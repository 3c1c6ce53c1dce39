"""The register's entries, and the rule for releasing a lift."""

from collections.abc import Sequence
from dataclasses import dataclass

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.support.bounds import Moment
from dam_gui.support.messages import Message, message

ACTIONS = ("assessed", "re-rolled", "retested", "released")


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

    def __post_init__(self) -> None:
        if self.action not in ACTIONS:
            raise ValueError(self.action)


def obstacles_to_release(
    assessment: Assessment | None,
    out_of_date: bool,
    entries: Sequence[Entry],
    specification: Specification,
    comment: str | None = None,
) -> list[Message]:
    """Empty where the lift may be released. `comment` is the signer's, once there is one."""
    if assessment is None:
        return [message("release.not_assessed")]
    work = [entry.action for entry in entries if entry.action in ("assessed", "re-rolled")]
    if out_of_date or work[-1:] == ["re-rolled"]:
        return [message("release.changed")]
    found = list(assessment.acceptance.blockers)
    if specification.target and specification != assessment.specification:
        found.append(message("release.other_limits"))
    if not (found or assessment.map_passes or comment is None or comment.strip()):
        found.append(message("release.needs_reason"))
    return found
