import csv
import io
from datetime import date, datetime
from functools import partial

import docx
import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader

from dam_gui.presentation.table import Column, Table
from dam_gui.project.reports import Paperwork, Subject
from dam_gui.report.document import Callout, Document, Heading, Listing, Picture
from dam_gui.report.spreadsheet import export_table
from dam_gui.support.errors import InputError
from dam_gui.workflows.publishing import Printing, printed, write_report

NAMES = ["=1+1", "#set page()", "<b>x", "@沉降"]
TABLE = Table(
    [
        Column("=point", NAMES),
        Column(
            "date",
            np.array(["2024-01-02", "2024-01-03T08:30", "NaT", "2024-01-05"], "datetime64[s]"),
        ),
        Column("value", np.array([1.23456, np.nan, -2, 0]), 1),
    ]
)


def test_xlsx_keeps_text_as_text_and_every_digit(tmp_path):
    export_table(TABLE, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (n, "s") for n in ["=point", *NAMES]
    ]
    assert [cell.value for cell in sheet["B"][1:4]] == [
        datetime(2024, 1, 2),
        datetime(2024, 1, 3, 8, 30),
        None,
    ]
    assert [cell.value for cell in sheet["C"][1:]] == [1.23456, None, -2, 0]


def test_csv_marks_what_a_spreadsheet_would_run(tmp_path):
    export_table(TABLE, tmp_path / "t.csv")
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows] == ["'=point", "'=1+1", "#set page()", "<b>x", "'@沉降"]
    assert rows[1][1:] == [str(date(2024, 1, 2)), "1.23456"]
    assert rows[3][2] == "-2.0"


def draw(name, canvas):
    plot = canvas.plot(title=name, y=name)
    plot.dots([3459271.1, 3459271.4], [1, 2], canvas.theme.ink, name)


def compose(project):
    blocks = [
        block for name in NAMES for block in (Heading(name), Picture(name, partial(draw, name), 45))
    ]
    return Document("Title", [Callout(NAMES[1])], [*blocks, Listing("Table", TABLE)])


def test_the_pdf_is_a4_with_vector_figures_and_prints_text_as_it_is(project):
    pages = PdfReader(io.BytesIO(printed(project, Printing(compose, [".pdf"]))[".pdf"])).pages
    text = "".join(page.extract_text() for page in pages)
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {
        (595, 842)
    }
    assert not any(len(page.images) for page in pages)
    assert all(text.count(name) >= 6 for name in NAMES[:3])
    assert all(words in text for words in ("沉降", "3459271.2", "Checked by", f"2 / {len(pages)}"))


def test_word_has_real_headings_and_tables_and_keeps_text_as_it_is(project):
    odd = Paperwork("</w:t>&\x0b7", signers=("{ PAGE }", "监理"))
    word = docx.Document(
        io.BytesIO(printed(project, Printing(compose, [".docx"], None, odd))[".docx"])
    )
    assert [p.text for p in word.paragraphs if p.style.name == "Heading 1"] == NAMES
    signatures, table = word.tables
    assert [cell.text for cell in signatures.rows[0].cells] == ["", "{ PAGE }", "监理"]
    assert [cell.text for cell in table.columns[0].cells] == ["=point", *NAMES]
    assert [cell.text for cell in table.columns[2].cells] == ["value", "1.2", "", "-2.0", "0.0"]
    assert len(word.inline_shapes) == 4 and word.paragraphs[1].text == "Title\tNo. </w:t>&7"
    assert set(word.element.xpath("//@w:instr")) == {"SEQ Figure", "SEQ Table"}


def test_a_report_that_fails_leaves_the_old_file(project, tmp_path):
    (target := tmp_path / "r.pdf").write_bytes(b"old")
    with pytest.raises(InputError, match="no compaction model"):
        write_report(project, Subject("model"), target)
    assert target.read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r.pdf", "site.damproj"]
