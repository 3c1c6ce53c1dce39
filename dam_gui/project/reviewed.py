"""One record under review: its raw and corrected values, and what is proposed for it."""

from dataclasses import dataclass

from dam_gui.project.register import Event
from dam_gui.project.series import Proposal
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS

EXCLUSION = "exclusion"


@dataclass(frozen=True)
class Channel:
    """A point, or one quantity of the loads or the weather."""

    kind: str
    name: str

    @property
    def title(self) -> str:
        if self.kind == "readings":
            return self.name
        kind = KINDS[self.kind]
        quantity = self.name if kind.name_role else tr(kind.roles[self.name].label)
        return tr("{quantity} ({kind})", quantity=quantity, kind=tr(kind.label))


@dataclass(frozen=True)
class Record:
    """`raw` is as imported; `raw_drawn` is the same with the register's sign and zero."""

    channel: Channel
    unit: str
    raw_stamps: Ints
    raw: Floats
    raw_drawn: Floats
    stamps: Ints
    values: Floats
    proposals: list[Proposal]
    events: list[Event]
    quantity: str = ""
    """What a point measures; empty for a load."""
