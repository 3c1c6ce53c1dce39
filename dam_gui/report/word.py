"""A `Document` as a Word file, with real headings, lists and tables."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import parse_xml
from docx.oxml.shape import CT_Inline
from docx.parts.image import ImagePart
from docx.shared import Emu, Mm, Pt, RGBColor

from dam_gui.presentation.plots.render import to_png
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.report.layout import (
    FIRST_ROWS,
    LAST_ROWS,
    SHORT_TABLE,
    TEXT_WIDTH_MM,
    Frame,
    Grid,
    counted,
    is_paired,
    pixels_of,
)
from dam_gui.report.room import sticking
from dam_gui.support.language import captioned, current_language, tr
from dam_gui.support.progress import Progress

_ACCENT, _QUIET, _INK = "1F5F99", "5A646E", "000000"
_TWIPS = round(TEXT_WIDTH_MM * 1440 / 25.4)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_word(document: Document, frame: Frame, progress: Progress) -> bytes:
    """Needs Qt's GUI thread, which draws the figures."""
    writer, blocks = _Writer(document, frame), [*document.cover, *document.body]
    kept = {len(document.cover) + place for place in sticking(document.body)}
    for done, block in enumerate(counted(blocks, progress)):
        writer.sticks, writer.ends = done in kept, done == len(blocks) - 1
        if done == len(document.cover):
            writer.sign(frame)
        writer.add(block)
    if not document.body:
        writer.sign(frame)
    writer.file.save(written := io.BytesIO())
    return written.getvalue()


class _Writer:
    """Paragraphs and tables are written as XML, since python-docx is slow on a large report.
    Every text passes through `_run`."""

    def __init__(self, document: Document, frame: Frame) -> None:
        self.file: Any = docx.Document()
        self._end, self._pictures, self._tables = self.file.element.body[-1], 0, 0
        self.sticks = self.ends = False
        """Whether the block being added stays with the next, and whether it is the last."""
        self._set_styles(document.compact)
        self._set_page(document.title, frame)
        self._put(_paragraph(frame.site.name, "Subtitle"))
        if frame.site.logo:
            run = self.file.paragraphs[-1].add_run("\t")
            picture = run.add_picture(io.BytesIO(frame.site.logo), height=Mm(14))
            shrink = min(Mm(50) / picture.width, 1)
            picture.width, picture.height = Emu(int(picture.width * shrink)), Mm(14 * shrink)
        number = _run("\t" + frame.number, f'<w:b w:val="0"/><w:color w:val="{_INK}"/>{_size(10)}')
        self._put(_paragraph(document.title, "Title", more=number * bool(frame.number)))

    @property
    def _keep(self) -> str:
        return "<w:keepNext/>" * self.sticks

    def add(self, block: Block) -> None:
        if isinstance(block, str):
            self._put(_paragraph(block, "", self._keep))
        elif isinstance(block, dict):
            self._add_facts(block)
        elif isinstance(block, Heading):
            anew = "<w:pageBreakBefore/>" * block.new_page
            self._put(_paragraph(block.text, f"Heading{block.level}", anew))
        elif isinstance(block, Bullets):
            self._put(*(_paragraph(item, "ListBullet", self._keep) for item in block.items))
        elif isinstance(block, Callout):
            self._add_callout(block)
        elif isinstance(block, Listing):
            self._add_listing(block)
        else:
            self._add_picture(block)

    def sign(self, frame: Frame) -> None:
        rows = [
            ("", *frame.signers),
            *((name, *[""] * len(frame.signers)) for name in frame.signature),
        ]
        cells = [[_paragraph(text, "Cell", "<w:keepNext/>") for text in row] for row in rows]
        lines = _lines("top left bottom right insideH insideV", "969696")
        shares = [2 * len(frame.signers), *[11] * len(frame.signers)]
        self._put_table(cells, shares, lines, '<w:trHeight w:val="400"/>')

    def _add_facts(self, facts: dict[str, str]) -> None:
        across = 4 if is_paired(facts) else 2
        cells = [
            cell
            for name, value in facts.items()
            for cell in (_paragraph(name, "Fact", self._keep), _paragraph(value, "Cell"))
        ]
        cells += [_paragraph("", "Cell")] * (-len(cells) % across)
        rows = [cells[start : start + across] for start in range(0, len(cells), across)]
        self._put_table(rows, [1] * 4 if across == 4 else [9, 25], "")

    def _add_callout(self, block: Callout) -> None:
        colour = block.severity.colour[1:]
        pale = bytes(round(255 - 0.12 * (255 - part)) for part in bytes.fromhex(colour)).hex()
        box = (
            f'<w:keepLines/><w:pBdr><w:left w:val="single" w:sz="24" w:space="6" '
            f'w:color="{colour}"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="{pale}"/>'
            '<w:ind w:left="170"/>'
        )
        title = _run(f"{block.severity.sign} {block.title}", f"<w:b/>{_size(11.5)}")
        self._put(_paragraph("", "", box, title + _run("\n" + block.text) * bool(block.text)))

    def _add_listing(self, block: Listing) -> None:
        grid = Grid.of(block.table)
        together, count = LAST_ROWS if self.ends else SHORT_TABLE, len(grid.rows)
        style = "SmallCell" if grid.small else "Cell"
        sides = ['<w:jc w:val="right"/>' * numeric for numeric in grid.numeric]
        heads = [
            _paragraph("", style, f"<w:keepNext/>{side}", _run(head, "<w:b/>"))
            for head, side in zip(grid.heads, sides, strict=True)
        ]
        rows = [
            [_paragraph(text, style, keep + side) for text, side in zip(row, sides, strict=True)]
            for number, row in enumerate(grid.rows, 1)
            for keep in [
                "<w:keepNext/>" * (number < FIRST_ROWS or count - number < together)
                if number < count
                else self._keep
            ]
        ]
        self._tables += 1
        self._put(_caption(tr("Table"), "Table", self._tables, block.caption, "<w:keepNext/>"))
        self._put_table(
            [heads, *rows], grid.shares, _lines("bottom insideH", "CDCDCD"), headed=True
        )

    def _add_picture(self, block: Picture) -> None:
        # python-docx's own way compares each picture with all before it.
        self._pictures += 1
        name = f"figure{self._pictures}.png"
        png = to_png(block.figure, *pixels_of(block))
        part = ImagePart(PackURI(f"/word/media/{name}"), CONTENT_TYPE.PNG, png)
        link = self.file.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
        size = Mm(TEXT_WIDTH_MM), Mm(block.height_mm)
        self._put(_paragraph("", "Cell", "<w:keepNext/>", "<w:r/>"))
        inline = CT_Inline.new_pic_inline(1000 + self._pictures, link, name, *size)
        inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice moves it 3 mm right
        self._end.getprevious()[-1].add_drawing(inline)
        self._put(_caption(tr("Figure"), "Figure", self._pictures, block.caption, self._keep))

    def _put_table(
        self,
        rows: Iterable[Sequence[str]],
        shares: Sequence[int],
        lines: str,
        row_style: str = "",
        headed: bool = False,
    ) -> None:
        widths = [_TWIPS * share // sum(shares) for share in shares]
        starts = [
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>'
            for width in widths
        ]
        written = "".join(
            f"<w:tr><w:trPr><w:cantSplit/>{row_style}"
            + "<w:tblHeader/>" * (headed and not number)
            + "</w:trPr>"
            + "".join(f"{start}{cell}</w:tc>" for start, cell in zip(starts, row, strict=True))
            + "</w:tr>"
            for number, row in enumerate(rows)
        )
        margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
        columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        self._put(
            f'<w:tbl><w:tblPr><w:tblW w:w="{_TWIPS}" w:type="dxa"/>{lines}'
            f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
            f"<w:tblGrid>{columns}</w:tblGrid>{written}</w:tbl>",
            # Word joins two tables that have nothing between them.
            _paragraph(
                "",
                "",
                self._keep
                + '<w:spacing w:before="0" w:after="0" w:line="120" w:lineRule="exact"/>',
            ),
        )

    def _put(self, *parts: str) -> None:
        for element in list(parse_xml(f"<w:body {nsdecls('w')}>{''.join(parts)}</w:body>")):
            self._end.addprevious(element)

    def _set_styles(self, compact: bool) -> None:
        styles, less = self.file.styles, float(compact)
        for name in ("Cell", "SmallCell", "Fact"):
            styles.add_style(name, 1).base_style = styles["Normal"]
        for name, (size, colour, before, after) in {
            "Normal": (9.5 - less, _INK, 0, 5),
            "List Bullet": (9.5 - less, _INK, 0, 5),
            "Title": (20 - 4 * less, _ACCENT, 0, 8),
            "Subtitle": (14, _QUIET, 0, 4),
            "Heading 1": (13 - less, _ACCENT, 14 - 6 * less, 5),
            "Heading 2": (11 - less, _ACCENT, 10 - 4 * less, 4),
            "Heading 3": (10, _ACCENT, 8, 3),
            "Caption": (8.5, _QUIET, 2, 4),
            "Cell": (8.5, _INK, 1.5 - less, 1.5 - less),
            "Fact": (8.5, _QUIET, 1.5 - less, 1.5 - less),
            "SmallCell": (7.5, _INK, 1.5 - less, 1.5 - less),
            "Header": (8, _QUIET, 0, 0),
            "Footer": (8, _QUIET, 0, 0),
        }.items():
            font, spacing = styles[name].font, styles[name].paragraph_format
            styles[name].element.get_or_add_rPr().clear()
            font.name, font.size, font.color.rgb = "Arial", Pt(size), RGBColor.from_string(colour)
            font.bold = colour == _ACCENT
            styles[name].element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
            spacing.space_before, spacing.space_after, spacing.line_spacing = (
                Pt(before),
                Pt(after),
                1,
            )
            if name in ("Title", "Subtitle", "Header", "Footer"):
                spacing.tab_stops.clear_all()
                spacing.tab_stops.add_tab_stop(Mm(TEXT_WIDTH_MM), WD_TAB_ALIGNMENT.RIGHT)
        styles["Caption"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        for language in styles.element.xpath("w:docDefaults//w:lang"):
            language.set(qn("w:eastAsia"), "zh-CN")

    def _set_page(self, title: str, frame: Frame) -> None:
        page, about = self.file.sections[0], self.file.core_properties
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.bottom_margin = Mm(20)
        page.top_margin, page.different_first_page_header_footer = Mm(22), True
        page.header.paragraphs[0].text = _NOT_XML.sub(
            "", f"{frame.site.name}\t{title} {frame.number}"
        )
        pages = _run(" / ").join(
            f'<w:fldSimple w:instr="{field}">{_run("1")}</w:fldSimple>'
            for field in ("PAGE", "NUMPAGES")
        )
        foot = _paragraph(frame.footer + "\t", "Footer", more=pages)
        for footer in (page.footer, page.first_page_footer):
            old = footer.paragraphs[0]._element
            old.getparent().replace(old, parse_xml(f"<w:ftr {nsdecls('w')}>{foot}</w:ftr>")[0])
        about.title, about.language = _NOT_XML.sub("", title)[:255], current_language()
        about.author = about.comments = ""


def _paragraph(text: str, style: str = "", settings: str = "", more: str = "") -> str:
    named = f'<w:pStyle w:val="{style}"/>' * bool(style)
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{_run(text) * bool(text)}{more}</w:p>"


def _caption(word: str, series: str, number: int, text: str, settings: str) -> str:
    """Word numbers it again if the engineer adds another."""
    field = f'<w:fldSimple w:instr="SEQ {series}">{_run(str(number))}</w:fldSimple>'
    return _paragraph(word + " ", "Caption", settings, field + _run(captioned("", text)))


def _run(text: str, settings: str = "") -> str:
    start = '<w:t xml:space="preserve">'
    marks = {"\n": f"</w:t><w:br/>{start}", "\t": f"</w:t><w:tab/>{start}"}
    styled = f"<w:rPr>{settings}</w:rPr>" * bool(settings)
    return f"<w:r>{styled}{start}{escape(_NOT_XML.sub('', text), marks)}</w:t></w:r>"


def _size(points: float) -> str:
    return f'<w:sz w:val="{round(2 * points)}"/>'


def _lines(sides: str, colour: str) -> str:
    each = (f'<w:{side} w:val="single" w:sz="4" w:color="{colour}"/>' for side in sides.split())
    return f"<w:tblBorders>{''.join(each)}</w:tblBorders>"
