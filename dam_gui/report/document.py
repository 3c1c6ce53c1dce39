"""What a report consists of. All its text is plain: none of it is ever read as markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dam_gui.presentation.plots.canvas import Figure
from dam_gui.presentation.table import Table
from dam_gui.support.severity import Severity


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False
    section: str = ""
    """The key by which the engineer leaves out all from here to the next heading of its level."""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Callout:
    """A verdict that must not be missed."""

    title: str
    text: str = ""
    severity: Severity = Severity.NEUTRAL


@dataclass(frozen=True)
class Listing:
    caption: str
    table: Table


@dataclass(frozen=True)
class Picture:
    caption: str
    figure: Figure
    height_mm: int = 70
    """The width is always that of the text, 170 mm."""


type Block = str | dict[str, str] | Heading | Bullets | Callout | Listing | Picture
"""A text is a paragraph, and a dict is facts by their names."""


@dataclass(frozen=True)
class Document:
    """The title, `cover`, the signature lines and `body`, in that order."""

    title: str
    cover: Sequence[Block]
    body: Sequence[Block]
    signers: Sequence[str] = ()
    """The roles that sign it, unless the site sets its own; with none, those of a report."""
    compact: bool = False
    """Set small and close, as a form."""
    sheets: Mapping[str, Table] = field(default_factory=dict)
    """Those of its workbook, if it has one."""
