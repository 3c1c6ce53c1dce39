"""The one callback through which long work reports, and through which it is cancelled."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Step:
    """How far the work has come. `detail` carries whatever a live plot draws."""

    fraction: float
    message: str = ""
    detail: object = None


type Progress = Callable[[Step], None]
"""Called at least a few times a second; it raises `CancelledError` to stop the work."""


def silent(step: Step) -> None:
    """The callback for work that nobody watches."""


def span(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a part of the work that takes it from `start` to `end`."""
    return lambda step: progress(replace(step, fraction=start + (end - start) * step.fraction))
