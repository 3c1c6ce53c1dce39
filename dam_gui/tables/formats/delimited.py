"""Text files and pasted text: the separator, and rows in blocks."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

import chardet
import numpy as np

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.formats.sheet import BLOCK_CELLS, MAX_COLUMNS, Block, Cells, Sheet, check_size
from dam_gui.tables.options import SEPARATORS
from dam_gui.tables.parsing.cells import Type, type_of
from dam_gui.tables.parsing.sieve_sizes import size_of

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_detect = partial(chardet.detect, include_encodings=ENCODINGS, prefer_superset=True)
HEAD_CELLS = 120_000
_MARKS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "wide-comma": "，"}
_FIELDS = {
    "gaps": re.compile(r"\S+(?: \S+)*"),
    "spaces": re.compile(r'"[^"]*"|\S+'),
    "spaces-but-time": re.compile(r'"[^"]*"|\S+(?: \d\d?:\d\d\S*)?'),
}
_VALUES = (Type.NUMBER, Type.DATE, Type.TIME)
_SNIFFED_LINES = 300
_CHUNK = 10 * BLOCK_CELLS
_LONGEST_LINE = 1_000_000


def read_text(file: str, data: bytes, separator: str = "", encoding: str = "") -> Sheet:
    encoding = encoding or _detect(data, max_bytes=len(data))["encoding"] or ""
    if not encoding:
        raise InputError(tr("{file} is neither a text table nor a workbook.", file=file))
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")
    separator = separator or _separator(_lines(stream))
    unfinished = not data[-4:].rstrip(b"\0").endswith((b"\n", b"\r"))
    sheet = partial(Sheet, file, "", unfinished=unfinished, separator=separator, encoding=encoding)
    stream.seek(0)
    top: list[list[str]] = []
    width = 1
    for row in _rows(file, _lines(stream), separator):
        top.append(row)
        width = max(width, len(row))
        check_size(file, len(top), width)
        if len(top) * width > HEAD_CELLS and len(top) >= 40:
            break
    else:
        return sheet(_block(0, top, width, 1.0))
    check_size(file, max(data.count(b"\n"), data.count(b"\r")), width)
    head = _block(0, top, width, stream.buffer.tell() / len(data))
    return sheet(head, partial(_rest, file, data, encoding, separator, len(top), width))


def _rest(
    file: str, data: bytes, encoding: str, separator: str, start: int, width: int
) -> Iterator[Block]:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")

    def done() -> float:
        return stream.buffer.tell() / len(data)

    if separator in _MARKS and b'"' not in data:
        taken = start
        for text in _chunks(stream, _CHUNK):
            if taken:
                *head, text = text.split("\n", taken)
                taken -= len(head)
            if taken or not text:
                continue
            if (cells := _even_rows(text, _MARKS[separator], width)) is None:
                yield from _blocks(_rows(file, io.StringIO(text), separator), start, width, done)
            else:
                yield Block(start, cells, np.full(len(cells), width), done())
            start += text.count("\n") if cells is None else len(cells)
        return
    later = islice(_rows(file, _lines(stream), separator), start, None)
    yield from _blocks(later, start, width, done)


def _blocks(
    later: Iterator[list[str]], start: int, width: int, done: Callable[[], float]
) -> Iterator[Block]:
    while rows := list(islice(later, max(20, BLOCK_CELLS // width))):
        yield _block(start, rows, width, done())
        start += len(rows)


def _even_rows(text: str, mark: str, width: int) -> Cells | None:
    """Twice as quick as the csv module, for unquoted lines that all have `width` fields."""
    fields, count = text.replace("\n", f"{mark}\n{mark}").split(mark), text.count("\n")
    if len(fields) != count * (width + 1) + 1 or not text.endswith("\n"):
        return None
    cells = np.fromiter(fields, object, len(fields) - 1).reshape(count, width + 1)
    return cells[:, :-1] if (cells[:, -1] == "\n").all() else None


def _lines(stream: io.TextIOWrapper) -> Iterator[str]:
    for text in _chunks(stream, _LONGEST_LINE // 4):
        yield from io.StringIO(text)


def _chunks(stream: io.TextIOWrapper, size: int) -> Iterator[str]:
    """Whole lines."""
    while text := stream.read(size):
        text += stream.readline(_LONGEST_LINE)
        # Loggers pad with NUL, DOS ends with Ctrl-Z, and joined files repeat their BOM.
        yield text.replace("\0", "").replace("\x1a", "").replace("\ufeff", "")


def _rows(file: str, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator in _FIELDS:
        fields = _FIELDS[separator].findall
        yield from ([cell.strip('"') for cell in fields(line)] for line in lines)
        return
    mark = _MARKS[separator]
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            if reader.line_num > line + 1:
                _check_quotes(row, mark)
            line = reader.line_num
            yield row
    except csv.Error as error:
        raise InputError(
            tr(
                "{file}, row {row}: a quotation mark is not closed, or a cell is far too long.",
                file=file,
                row=line + 1,
            )
        ) from error


def _check_quotes(row: list[str], mark: str) -> None:
    """A cell may hold a line break, but not whole rows that a stray quote has swallowed."""
    for cell in row:
        for line in cell.split("\n")[1:]:
            fields = line.split(mark)
            if sum(type_of(field) in _VALUES for field in fields[:20]) >= 2:
                raise csv.Error


def _separator(lines: Iterator[str]) -> str:
    """The one under which most of the text falls into cells that are numbers or dates."""
    sample = [line[:400] for line in islice(lines, _SNIFFED_LINES) if line.strip()]
    sample = sample[:10] + sample[10:][-30:]

    def score(separator: str) -> float:
        rows = [next(_rows("", [line], separator), []) for line in sample]
        rows = [row for row in rows if len(row) > 1]
        values = (cell for row in rows for cell in row if type_of(cell) in _VALUES or size_of(cell))
        total = 0.1 * len(rows) + sum(len(cell.strip()) + 1 for cell in values)
        ragged = len(set(map(len, rows))) > 1
        return total * (0.9 if separator.startswith("spaces") else 1) - 0.01 * ragged

    return max(SEPARATORS, key=score)


def _block(start: int, rows: list[list[str]], width: int, done: float) -> Block:
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    for index in np.flatnonzero(lengths != width):
        row = rows[index][:MAX_COLUMNS]
        if not "".join(row[width:]).strip():
            lengths[index] = min(width, len(row))
        rows[index] = row[:width] + [""] * (width - len(row))
    return Block(start, np.array(rows, object).reshape(len(rows), width), lengths, done)
