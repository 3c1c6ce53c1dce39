"""What the PDF and Word writers share: the words around a document, and how it is arranged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from unicodedata import east_asian_width

from dam_gui import __version__
from dam_gui.presentation.table import Table
from dam_gui.project.reports import Paperwork
from dam_gui.project.site import Site
from dam_gui.report.document import Block, Bullets, Document, Heading, Listing, Picture
from dam_gui.support.language import speaking, tr
from dam_gui.support.progress import Progress, Step

TEXT_WIDTH_MM = 170
_PIXELS_PER_MM = 4.6
# In characters: what a row holds, in small type too, and from where on a cell may wrap.
ROW_ROOM, SMALL_ROW_ROOM, _PROSE = 112, 126, 26
FIRST_ROWS, SHORT_TABLE, LAST_ROWS = 3, 14, 24
"""So many rows stay on one page: at a table's start, at its end, and at the report's end."""
_WIDE_SIGNS = "…●▲■○"
_SHORT_FACT = 40


@dataclass(frozen=True)
class Frame:
    """The head, foot and signature lines."""

    site: Site
    number: str
    footer: str
    signers: Sequence[str]
    signature: Sequence[str]

    @classmethod
    def of(cls, document: Document, site: Site, paperwork: Paperwork) -> Self:
        usual = document.signers or [tr("Prepared by"), tr("Checked by"), tr("Approved by")]
        return cls(
            site,
            paperwork.number and tr("No. {number}", number=paperwork.number),
            tr("Dam Workbench {version}, {date}", version=__version__, date=date.today()),
            paperwork.signers or usual,
            [tr("Name"), tr("Signature"), tr("Date")],
        )


@dataclass(frozen=True)
class Grid:
    """A table as it is printed."""

    heads: list[str]
    numeric: list[bool]
    rows: list[tuple[str, ...]]
    shares: list[int]
    """Of the width: heads wrap before cells do."""
    crowded: bool

    @classmethod
    def of(cls, table: Table) -> Self:
        """Without the columns in which nothing stands."""
        columns = table.without_blanks().columns or table.columns
        cells = [[column.text(row) for row in range(len(table))] for column in columns]
        heads = [column.title for column in columns]
        widest = [max(map(width, column), default=0) for column in cells]
        shares = [max(pair) + 2 for pair in zip(widest, map(width, heads), strict=True)]
        if crowded := sum(shares) > ROW_ROOM:
            parts = (head.replace("（", " （").split() for head in heads)
            words = [min(max(map(width, own), default=0), 10) for own in parts]
            shares = [max(pair) + 3 for pair in zip(widest, words, strict=True)]
            short = [share for share in shares if share <= _PROSE]
            room = (SMALL_ROW_ROOM - sum(short)) // max(len(shares) - len(short), 1)
            shares = [min(share, max(room, _PROSE)) for share in shares]
        else:  # Word breaks a bold head of one word that only just fits
            shares = [
                max(s, len(h) + 3 * (" " not in h)) for s, h in zip(shares, heads, strict=True)
            ]
        rows = list(zip(*cells, strict=True))
        return cls(heads, [column.numeric for column in columns], rows, shares, crowded)

    @property
    def small(self) -> bool:
        return self.crowded or len(self.heads) > 7


def is_paired(facts: dict[str, str]) -> bool:
    """Whether they are set in two columns."""
    return len(facts) > 3 and max(map(width, facts.values())) <= _SHORT_FACT


def pixels_of(picture: Picture) -> tuple[int, int]:
    return round(TEXT_WIDTH_MM * _PIXELS_PER_MM), round(picture.height_mm * _PIXELS_PER_MM)


def arranged(
    document: Document,
    paperwork: Paperwork,
    holds: Callable[[str], bool],
    views: Sequence[Picture] = (),
) -> Document:
    """With the engineer's own words above the signatures, and only the chosen sections."""
    own: list[Block] = []
    for title, text in (
        (tr("The engineer's conclusions"), paperwork.conclusions),
        (tr("Inspection notes"), paperwork.notes),
    ):
        if lines := [line for line in text.splitlines() if line.strip()]:
            own += [Heading(title, 2), *lines]
    body = [*_chosen(document.body, holds), *[Heading(tr("Further plots"))] * bool(views), *views]
    return replace(document, cover=[*_chosen(document.cover, holds), *own], body=body)


def counted(blocks: Sequence[Block], progress: Progress) -> Iterator[Block]:
    with speaking(None):  # progress is in the program's language, not the report's
        drawing = tr("Drawing the figures")
    for done, block in enumerate(blocks):
        progress(Step(done / len(blocks), drawing))
        yield block


def _chosen(blocks: Iterable[Block], holds: Callable[[str], bool]) -> Iterator[Block]:
    hidden = 0
    for block in blocks:
        if isinstance(block, Heading) and not 0 < hidden < block.level:
            hidden = block.level if block.section and not holds(block.section) else 0
        rows = block.table if isinstance(block, Listing) else None
        empty = (rows is not None and not len(rows)) or block in ("", {})
        if not (hidden or empty or (isinstance(block, Bullets) and not block.items)):
            yield block


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(c) in "WF" or c in _WIDE_SIGNS) for c in text)
