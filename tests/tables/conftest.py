import textwrap

import openpyxl
import pytest

from dam_gui.tables.options import Options
from dam_gui.workflows.importing import read_file


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes, or a list of rows saved as a workbook, and returns the table."""

    def run(content, kind="readings", name="site", merges=(), **options):
        path = tmp_path / f"{name}.{'xlsx' if isinstance(content, list) else 'csv'}"
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            for cells in merges:
                book.active.merge_cells(cells)
            book.save(path)
        elif isinstance(content, str):
            path.write_text(textwrap.dedent(content).lstrip("\n"), "utf-8")
        else:
            path.write_bytes(content)
        return read_file(None, kind, path, Options(**options)).tables[0]

    return run


@pytest.fixture
def series(read):
    """The same, as {point: {ISO date: value}}."""

    def run(*arguments, **options):
        found = {}
        for point, date, value in read(*arguments, **options).frame.itertuples(index=False):
            found.setdefault(point, {})[str(date).removesuffix(" 00:00:00")] = value
        return found

    return run
