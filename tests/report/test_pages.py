"""Where the pages break, and how tables are set."""

import io

import docx
import pytest
from pypdf import PdfReader

from dam_gui.presentation.table import Column, Table
from dam_gui.report import pdf
from dam_gui.report.document import Bullets, Document, Heading, Listing, Picture
from dam_gui.report.layout import FIRST_ROWS, LAST_ROWS
from dam_gui.workflows.publishing import Printing, printed


def listing(rows):
    return Listing("Rows", Table.of(Column("Head", [f"row{k}." for k in range(rows)])))


def written(project, body, ending):
    made = printed(project, Printing(lambda _: Document("Title", [], body), [ending]))
    return io.BytesIO(made[ending])


def pages(project, body):
    return [page.extract_text() for page in PdfReader(written(project, body, ".pdf")).pages]


def filler(height_mm):
    return Picture("Filler", lambda canvas: canvas.message(""), height_mm)


@pytest.mark.parametrize("above_mm", range(130, 190, 10))
def test_a_heading_keeps_its_first_lines_and_rows(project, above_mm):
    opening = [Heading("Point"), {"Fact": "one"}, Bullets(["First", "Second"])]
    for text in pages(project, [filler(above_mm), *opening, listing(60), filler(100)]):
        found = [words in text for words in ("Point", "Second", "row0.", f"row{FIRST_ROWS - 1}.")]
        assert all(found) or not any(found)


@pytest.mark.parametrize("rows", [36, 40, 44])
def test_the_last_page_has_many_rows(project, rows):
    assert pages(project, [listing(rows)])[-1].count("row") >= LAST_ROWS


def test_word_keeps_the_same_together(project):
    body = [Heading("Point"), "Lead", listing(40)]
    word = docx.Document(written(project, body, ".docx"))
    assert next(p for p in word.paragraphs if p.text == "Lead").paragraph_format.keep_with_next
    cells = word.tables[-1].columns[0].cells[1:]
    loose = [k for k, c in enumerate(cells) if not c.paragraphs[0].paragraph_format.keep_with_next]
    assert loose == [*range(FIRST_ROWS - 1, 40 - LAST_ROWS), 39]


def test_numbers_under_a_blank_cell_are_still_numbers():
    assert Column("Offset", [None, 1.5]).numeric and not Column("Note", [None, "a"]).numeric


def test_a_report_set_in_parts_is_numbered_and_bookmarked_as_one(project, monkeypatch):
    table = Table.of(Column("Value", [1.5, 2.5]))
    body = [
        block
        for number in range(1, 7)
        for block in (
            Heading(f"#P{number}", new_page=True),
            Picture(f"plot of P{number}", lambda canvas: canvas.message("drawn"), 40),
            Listing(f"values of P{number}", table),
        )
    ]

    def read():
        found = PdfReader(written(project, body, ".pdf"))
        marks = [(mark.title, found.get_destination_page_number(mark)) for mark in found.outline]
        return marks, [sorted(page.extract_text().split()) for page in found.pages]

    whole = read()
    monkeypatch.setattr(pdf, "_MOST_BLOCKS", 5)
    assert read() == whole and whole[0] == [(f"#P{number}", number) for number in range(1, 7)]
