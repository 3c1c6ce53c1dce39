"""A `Document` as an A4 PDF, set by Typst."""

import json
from dataclasses import asdict
from datetime import date
from importlib.resources import files
from unicodedata import east_asian_width

import typst

from dam_gui import __version__
from dam_gui.presentation.plots.fonts import FONT_FAMILIES, FONT_FOLDER
from dam_gui.presentation.plots.render import to_svg
from dam_gui.project.site import Site
from dam_gui.report.document import Block, Callout, Document, Listing, Picture
from dam_gui.support.language import current_language, speaking, tr
from dam_gui.support.progress import Progress, Step

_TEXT_WIDTH_MM = 170
_PIXELS_PER_MM = 4.6
# In characters: what a table's row holds, and from where on a cell is prose that may wrap.
_ROW_ROOM, _PROSE = 112, 46


def to_pdf(document: Document, site: Site, progress: Progress) -> bytes:
    """Needs Qt's GUI thread, which draws the figures."""
    blocks = [*document.cover, *document.body]
    described: list[dict[str, object]] = []
    with speaking(None):  # progress is in the program's language, not the report's
        drawing, setting = tr("Drawing the figures"), tr("Setting the pages")
    for block in blocks:
        progress(Step(0.8 * len(described) / len(blocks), drawing))
        described.append(_describe(block))
    progress(Step(0.8, setting))
    content = {
        "title": document.title,
        "site": site.name,
        "logo": list(site.logo),
        "language": current_language(),
        "fonts": FONT_FAMILIES,
        "footer": tr("Dam Workbench {version}, {date}", version=__version__, date=date.today()),
        "compact": document.compact,
        "signers": list(document.signers)
        or [tr("Prepared by"), tr("Checked by"), tr("Approved by")],
        "signature": [tr("Name"), tr("Signature"), tr("Date")],
        "cover": described[: len(document.cover)],
        "body": described[len(document.cover) :],
    }
    return typst.compile(
        (files("dam_gui.resources") / "report.typ").read_bytes(),
        font_paths=typst.Fonts(font_paths=[FONT_FOLDER]),
        sys_inputs={"content": json.dumps(content)},
    )


def _describe(block: Block) -> dict[str, object]:
    if isinstance(block, str):
        return {"kind": "Paragraph", "text": block}
    if isinstance(block, dict):
        return {
            "kind": "Facts",
            "pairs": list(block.items()),
            "paired": len(block) > 3 and max(map(_width, block.values())) <= 40,
        }
    kind = {"kind": type(block).__name__}
    if isinstance(block, Picture):
        size = (round(length * _PIXELS_PER_MM) for length in (_TEXT_WIDTH_MM, block.height_mm))
        return {**kind, "caption": block.caption, "svg": to_svg(block.figure, *size).decode()}
    if isinstance(block, Listing):
        columns = block.table.columns
        cells = [[column.text(row) for row in range(len(block.table))] for column in columns]
        return {
            **kind,
            "caption": block.caption,
            "heads": [column.title for column in columns],
            "numeric": [column.numeric for column in columns],
            "rows": list(zip(*cells, strict=True)),
            "shares": _shares([column.title for column in columns], cells),
        }
    if isinstance(block, Callout):
        title = f"{block.severity.sign} {block.title}"
        return {**kind, "title": title, "text": block.text, "colour": block.severity.colour}
    return {**kind, **asdict(block)}


def _shares(heads: list[str], cells: list[list[str]]) -> list[int] | None:
    """Column widths for a table too wide to set as it is, in which heads wrap before cells do."""
    widest = [max(map(_width, column), default=0) for column in cells]
    if sum(max(pair) + 2 for pair in zip(widest, map(_width, heads), strict=True)) <= _ROW_ROOM:
        return None
    words = [min(max(map(_width, head.split()), default=0), 10) for head in heads]
    return [max(min(cell, _PROSE), word) + 3 for cell, word in zip(widest, words, strict=True)]


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)
