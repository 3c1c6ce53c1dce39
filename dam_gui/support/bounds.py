"""Bounds on a class's numbers, stated once for its form and for reading it from a file."""

from collections.abc import Sized
from datetime import datetime
from typing import Annotated, get_type_hints

from msgspec import Meta

type Seed = Annotated[int, Meta(ge=0, le=2**31 - 1)]
type Moment = Annotated[datetime, Meta(tz=False)]
"""On the site's clock."""
type Metres = Annotated[float, Meta(ge=-1e12, le=1e12)]
type Positive = Annotated[float, Meta(gt=0, le=1e300)]


def require_alike(*columns: Sized) -> None:
    if len({len(column) for column in columns}) > 1:
        raise ValueError("columns that belong together differ in length")


def bounds_of(kind: type) -> dict[str, tuple[float, float]]:
    """The least and the most of each field that states them."""
    return {
        name: (bound.ge, bound.le)
        for name, hint in get_type_hints(kind, include_extras=True).items()
        # An alias keeps its bounds in its value.
        for bound in getattr(getattr(hint, "__value__", hint), "__metadata__", ())
    }
