"""What a kind of table says of itself, to the reader and to the project."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from dam_gui.support.language import mark
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import DATE_PARTS, EXTRA, IGNORE, Role, by_name

if TYPE_CHECKING:
    import pandas as pd

ReadAs = Callable[[str], Layout | None]
"""The same sheet as another kind, if it has that kind's needed columns."""


@dataclass(frozen=True)
class Kind:
    name: str
    label: str
    roles: dict[str, Role]
    clock: str = ""
    """The role of the time that every row must have."""
    dated: bool = False
    """Stored as one series a column, along the clock. Other kinds are stored as rows."""
    name_role: str = ""
    """The role that says whose each row of a long table is: a point's, or a sample's."""
    value_role: str = ""
    """The role of the columns of a wide table, which are headed by those names."""
    quantity_words: str = "(?!)"
    """The pattern of what such a heading says besides the name."""
    tests: bool = False
    """The rows are test results, among which a ledger also writes what is required."""
    instruments: bool = False
    """The series are points of the instrument register."""
    register: bool = False
    """The rows are entries of the instrument register."""
    machine_log: bool = False
    """A machine adds rows in order of time, several a second, and may break off in mid-line."""
    missing_codes: bool = True
    """Numbers such as -9999 stand for no value."""
    extra_inputs: bool = False
    """Columns of the site's own are kept under their names."""

    identity: tuple[str, ...] = ()
    """Rows that agree in these columns are the same row."""
    named_by: str = ""
    """A row that is blank in this column is known only by all that it says."""
    keeps_repeats: bool = False
    """Rows of one file with the same identity are told apart by their order."""
    by_lift: bool = False
    """Every row has a lift, and lifts are stored apart."""
    replaced_whole: bool = False
    """A lift's rows are one thing, which a later import replaces."""

    axes: tuple[str, ...] = ()
    """The roles along x and y in a sketch of its rows; if none, its first two numbers."""
    style: Literal["dots", "map", "outline", "log"] = "dots"
    """How they are drawn. All but dots need both axes, and have a curve for each name or lift."""

    find_roles: Callable[[Layout], None] = by_name
    """Gives roles to the columns that are left once the dates have been found."""
    likely: Callable[[Layout, ReadAs], bool] = lambda layout, read_as: True
    """Whether a sheet with the needed columns is meant."""
    precedence: int = 50
    """Of the likely kinds, the wizard offers that with the lowest."""
    objection: Callable[[pd.DataFrame], str] = lambda frame: ""
    """Why a table that was read cannot be stored, if it cannot."""

    @property
    def time_role(self) -> str:
        return next((name for name, role in self.roles.items() if role.measure == "time"), "")

    @property
    def shared_roles(self) -> set[str]:
        """Those that several columns may have."""
        shared = {IGNORE, EXTRA, "date", "time_of_day", "side", self.value_role}
        return (
            shared
            | ({"point", "fill", "place"} if self.instruments else set())
            | ({self.clock} if self.dated else set())
        )

    @property
    def choices(self) -> dict[str, str]:
        """Every role that a column may be given, with its untranslated label."""
        roles = self.roles | (DATE_PARTS if self.time_role else {})
        extra = {EXTRA: mark("Other input")} if self.extra_inputs else {}
        return {IGNORE: mark("Ignore")} | extra | {name: role.label for name, role in roles.items()}
