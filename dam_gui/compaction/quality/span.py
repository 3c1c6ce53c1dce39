"""A stretch of the fill, by dates and elevations."""

from dataclasses import dataclass

from dam_gui.support.clock import Day


@dataclass(frozen=True)
class Span:
    """None sets no bound. An unknown day or elevation, NaN, lies within no bound."""

    since: Day | None = None
    until: Day | None = None
    """The last day, the whole of it."""
    lowest: float | None = None
    highest: float | None = None

    def holds_day(self, day: float) -> bool:
        return _within(day // 1, self.since and self.since // 1, self.until)

    def holds_elevation(self, elevation: float) -> bool:
        """To the centimetre, as elevations are printed."""
        return _within(round(elevation, 2), self.lowest, self.highest)


def _within(value: float, least: float | None, most: float | None) -> bool:
    return (least is None or value >= least) and (most is None or value <= most)
