"""A `Document` as an A4 PDF, set by Typst."""

import json
from importlib.resources import files

import typst

from dam_gui.presentation.plots.fonts import FONT_FAMILIES, FONT_FOLDER
from dam_gui.presentation.plots.render import to_svg
from dam_gui.report.document import Block, Callout, Document, Listing, Picture
from dam_gui.report.layout import (
    FIRST_ROWS,
    LAST_ROWS,
    SHORT_TABLE,
    Frame,
    Grid,
    counted,
    is_paired,
    pixels_of,
)
from dam_gui.report.room import sticking
from dam_gui.support.language import current_language, speaking, tr
from dam_gui.support.progress import Progress, Step, span


def to_pdf(document: Document, frame: Frame, progress: Progress) -> bytes:
    """Needs Qt's GUI thread, which draws the figures."""
    blocks = counted([*document.cover, *document.body], span(progress, 0, 0.8))
    described = list(map(_describe, blocks))
    with speaking(None):
        progress(Step(0.8, tr("Setting the pages")))
    content = vars(frame) | {
        "title": document.title,
        "site": frame.site.name,
        "logo": list(frame.site.logo),
        "language": current_language(),
        "fonts": FONT_FAMILIES,
        "compact": document.compact,
        "sticking": sorted(sticking(document.body)),
        "first_rows": FIRST_ROWS,
        "short": SHORT_TABLE,
        "last_rows": LAST_ROWS,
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
        return {"kind": "Facts", "pairs": list(block.items()), "paired": is_paired(block)}
    kind = {"kind": type(block).__name__}
    if isinstance(block, Picture):
        svg = to_svg(block.figure, *pixels_of(block)).decode()
        return {**kind, "caption": block.caption, "svg": svg}
    if isinstance(block, Listing):
        grid = Grid.of(block.table)
        return {**kind, **vars(grid), "caption": block.caption, "small": grid.small}
    if isinstance(block, Callout):
        title = f"{block.severity.sign} {block.title}"
        return {**kind, "title": title, "text": block.text, "colour": block.severity.colour}
    return {**kind, **vars(block)}
