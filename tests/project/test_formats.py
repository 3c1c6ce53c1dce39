import io
import json
import shutil

import pandas as pd
import pytest
from pypdf import PdfReader

from dam_gui.project import Project
from dam_gui.project.file import FORMAT_VERSION
from tests.project.formats.printing import FOLDER, printed

FORMATS = range(1, FORMAT_VERSION + 1)


def opened(number, tmp_path):
    return Project.open(shutil.copy(FOLDER / f"{number}.damproj", tmp_path / "old.damproj"))


def table(lines):
    return pd.read_csv(io.StringIO("\n".join(lines)))


@pytest.mark.parametrize("number", FORMATS)
def test_a_project_of_each_format_gives_the_numbers_that_it_gave(number, tmp_path):
    now = printed(opened(number, tmp_path).path)
    for command, then in json.loads((FOLDER / f"{number}.json").read_text("utf-8")).items():
        expected = table(then["sample"])
        assert now[command]["rows"] == then["rows"] > 0, command
        found = table(now[command]["sample"])[expected.columns]
        pd.testing.assert_frame_equal(found, expected, atol=1e-4, obj=command)


@pytest.mark.parametrize("number", FORMATS)
@pytest.mark.parametrize(
    ("report", "words"),
    [
        (["settlement"], "IMF1"),
        (["compaction"], "IFA-RF"),
        (["compaction", "--lift", "A"], "second lane"),
    ],
)
def test_its_stored_results_still_print(number, report, words, cli, tmp_path):
    pdf = tmp_path / "report.pdf"
    assert cli("report", opened(number, tmp_path).path, report[0], pdf, *report[1:])[0] == 0
    pages = PdfReader(pdf).pages
    assert "示例" in pages[0].extract_text() and len(pages[0].images) >= 1
    assert words in "".join(page.extract_text() for page in pages)


def test_the_newest_sample_has_something_in_every_table(tmp_path):
    with opened(FORMAT_VERSION, tmp_path).read() as db:
        tables = [
            name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        ]
        assert [name for name in tables if not db.execute(f"SELECT 1 FROM {name}").fetchone()] == []
