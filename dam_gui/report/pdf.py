"""A `Document` as an A4 PDF, set by Typst."""

import json
from collections.abc import Sequence
from importlib.resources import files
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import typst

from dam_gui.presentation.plots.fonts import FONT_FAMILIES, FONT_FOLDER
from dam_gui.presentation.plots.render import to_svg
from dam_gui.report.document import Block, Callout, Document, Heading, Listing, Picture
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

_MOST_BLOCKS = 600
"""About so many are set at once: Typst needs over a megabyte for each page."""


def to_pdf(document: Document, frame: Frame, progress: Progress) -> bytes:
    """Needs Qt's GUI thread, which draws the figures."""
    body, stuck = document.body, sticking(document.body)
    blocks = map(_describe, counted([*document.cover, *body], span(progress, 0, 0.9)))
    content = vars(frame) | {
        "title": document.title,
        "site": frame.site.name,
        "logo": list(frame.site.logo),
        "language": current_language(),
        "fonts": FONT_FAMILIES,
        "compact": document.compact,
        "first_rows": FIRST_ROWS,
        "short": SHORT_TABLE,
        "last_rows": LAST_ROWS,
    }
    fonts, starts = typst.Fonts(font_paths=[FONT_FOLDER]), _starts(body, stuck)
    with TemporaryDirectory() as folder:
        # As a file, since a template given as bytes serves one query or one compilation only.
        template = Path(folder, "report.typ")
        template.write_bytes((files("dam_gui.resources") / template.name).read_bytes())

        def compiler(**own: object) -> typst.Compiler:
            inputs = {"content": json.dumps(content | own)}
            return typst.Compiler(template, font_paths=fonts, sys_inputs=inputs)

        def part(first: int, end: int) -> typst.Compiler:
            return compiler(
                framed=len(starts) == 1,
                cover=None if first else list(islice(blocks, len(document.cover))),
                body=list(islice(blocks, end - first)),
                sticking=[place - first for place in sorted(stuck) if first <= place < end],
                figures=sum(isinstance(block, Picture) for block in body[:first]),
                tables=sum(isinstance(block, Listing) for block in body[:first]),
            )

        if len(starts) == 1:
            whole = part(0, len(body))
        else:
            spans = pairwise([*starts, len(body)])
            parts = [_set(part(a, b), Path(folder, f"{a}.pdf"), fonts) for a, b in spans]
            whole = compiler(framed=True, parts=parts)
        with speaking(None):
            progress(Step(0.9, tr("Setting the pages")))
        return cast(bytes, whole.compile())


def _set(part: typst.Compiler, file: Path, fonts: typst.Fonts) -> dict[str, object]:
    part.compile(output=file)
    pages = json.loads(part.query("<pages>", field="value", one=True))
    # Typst keeps what it has worked out for ten more compilations, and has no call to drop it.
    for _ in range(11):
        typst.compile(b"", font_paths=fonts)
    return {"file": file.name, "pages": pages}


def _starts(body: Sequence[Block], stuck: set[int]) -> list[int]:
    """Where the parts of a long report begin: each at a heading, and none a mere remnant."""
    starts = [0]
    for place, block in enumerate(body):
        ample = place - starts[-1] >= _MOST_BLOCKS and len(body) - place >= _MOST_BLOCKS / 10
        if ample and isinstance(block, Heading) and place - 1 not in stuck:
            starts.append(place)
    return starts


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
