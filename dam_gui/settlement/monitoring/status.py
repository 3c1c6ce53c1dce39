"""What a reading, or a point, is judged to be."""

from enum import Enum

from dam_gui.support.severity import Severity


class Status(Enum):
    """From the best to the worst."""

    NORMAL = "normal"
    UNJUDGED = "unjudged"
    WATCH = "watch"
    ALARM = "alarm"

    @property
    def severity(self) -> Severity:
        severities = {"normal": Severity.GOOD, "watch": Severity.WATCH, "alarm": Severity.BAD}
        return severities.get(self.value, Severity.NEUTRAL)

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {status: rank for rank, status in enumerate(Status)}
