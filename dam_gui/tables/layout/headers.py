"""What the rows above the data say of each column: its labels, unit and place on the dam."""

import re
from collections.abc import Iterable
from itertools import pairwise

from dam_gui.tables.formats.sheet import Cells
from dam_gui.tables.kinds import common, instruments, readings
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.forms import form_of
from dam_gui.tables.layout.shape import MOST_HEADER_ROWS
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import Cell, Type, key_of, plain, text_of, type_of
from dam_gui.tables.parsing.stations import lengths_of

_POINT = readings.ROLES["point"].names[0]
_WHEN = re.compile("|".join(common.WHEN.names[:2]))
_ROW_LABELS = {
    "name": f"{_POINT}|monitoringpoint|name|p?id|code|编号|名称",
    **{name: instruments.ROLES[name].names[0] for name in instruments.FACTS},
    "unit": "units?|datascale|单位",
}
# What a Campbell logger writes under its column names: units, then how it sampled.
_LOGGER_WORDS = re.compile(
    r"ts|rn|smp|avg|tot|max|min|std|wvc|tmx|tmn|-+|\d+[sdn]|[ymdhs/:. -]{5,}", re.I
)
_PAIR = re.compile(r"([^\s:=,;+#][^:=,;]{0,20}?) ?[:=] ?([^\s(,;]+)")


def read_headers(layout: Layout) -> None:
    """A wide table's header rows may be labelled: name, chainage, elevation."""
    cells, columns, name_row = layout.sheet.cells, layout.columns, layout.options.name_row
    used = [c for c in columns if any(map(type_of, layout.sample[:, c.index]))] or columns
    margin = next((column for column in used if column.dated), used[0]).index + 1
    rows = _table_rows(layout, len(used), margin)
    if layout.sheet.origins:
        rows = [layout.first_row - 1]
    if 0 < name_row <= layout.first_row:
        rows = sorted({*rows, name_row - 1})
    table = [[text_of(cell)[:200] for cell in cells[row]] for row in rows]
    labelled = bool(layout.kind.value_role) and (len(rows) > 1 or layout.sheet.transposed)
    meanings = _meanings(table, margin, labelled)
    if name_row - 1 in rows:
        meanings = [meaning.replace("name", "other") for meaning in meanings]
        meanings[rows.index(name_row - 1)] = "name"
    for texts, meaning in zip(table, meanings, strict=True):
        if meaning == "unit":
            _take_units(columns, texts)
            continue
        if meaning in ("", "name") or (meaning == "elevation" and not layout.sheet.typed):
            texts = _spread(texts, table[-1], 1 if layout.kind.tests else margin)
        _take_row(columns, texts, meaning, margin)
    preamble = [row for row in range(min(layout.first_row, 100)) if row not in rows]
    layout.header_rows, layout.notes = rows, facts_in(cells[preamble, :40])


def place_of(facts: dict[str, str]) -> dict[str, float]:
    """Chainage, offset, elevation and fill height in metres. 坝左 and 坝上 count as negative."""
    place: dict[str, float] = {}
    for name in ("chainage", "offset", "elevation", "fill_height"):
        place |= lengths_of(facts.get(name, ""), name)
    return place


def entry_of(facts: dict[str, str]) -> dict[str, object]:
    """The register's fields, from what a sheet says of an instrument."""
    worded = {name: facts[name] for name in ("type", "section", "gauge_house") if facts.get(name)}
    return {**place_of(facts), **worded}


def _table_rows(layout: Layout, width: int, margin: int) -> list[int]:
    """The header rows without the titles and the preamble that touch them."""
    cells, rows = layout.sheet.cells, _header_rows(layout.sheet.cells[: layout.first_row])
    if len(rows) > 1 and plain(cells[rows[0], 0]) in ("TOA5", "TOACI1"):
        rows = rows[1:]

    def is_title(row: int) -> bool:
        said = [c for c in range(cells.shape[1]) if text_of(cells[row, c])]
        first = plain(cells[row, said[0]])
        if len({cells[row, c] for c in said}) == 1:
            return width > 1 and said[0] < margin and not _names_dates(first)
        if row != rows[-1] and _is_form([text_of(cells[row, c]) for c in said[:12]]):
            return True
        is_pair = len(said) == 2 < width and said[1] == said[0] + 1 <= margin
        # Over an empty corner, a ledger's two words are the upper half of its header.
        is_pair &= not layout.kind.tests or bool(text_of(cells[rows[-1], said[0]]))
        is_remark = first.startswith("#") or all(_PAIR.match(plain(cells[row, c])) for c in said)
        return row != rows[-1] and (is_remark or (is_pair and not _names_dates(first)))

    def is_stray(row: int) -> bool:
        """Numbers under a label that means nothing here, such as initial values."""
        label = _meaning([text_of(cell) for cell in cells[row, :margin]])
        return label == "other" and Type.TEXT not in map(type_of, cells[row, margin:])

    rows = [row for row in rows if not is_title(row)]
    last = max((row for row in rows if not is_stray(row)), default=len(cells))
    return [row for row in rows if row <= last or layout.sheet.transposed]


def _is_form(said: list[str]) -> bool:
    """A line of a form above the table: label, value, label, value."""
    return not _names_dates(*said) and any(
        _meaning([label]) not in ("", "other") and re.search(r"\d", value)
        for label, value in pairwise(list(dict.fromkeys(said))[2:])
    )


def _meanings(table: list[list[str]], margin: int, labelled: bool) -> list[str]:
    """For each header row: what its label says it holds, "other", or nothing if it has none."""
    meanings: list[str] = []
    for texts in table:
        meaning = "" if _names_dates(*texts[:margin]) else _meaning(texts[:margin])
        if meanings and _is_units_row(texts, margin):
            meaning = "unit"
        elif meaning == "other" and _names_forms(texts[margin:]):
            meaning = ""
        elif not any(texts[:margin]) and meanings[-1:] == ["chainage"]:
            meaning = "chainage" if Type.NUMBER in map(type_of, texts) else ""
        meanings.append(meaning if labelled or meaning == "unit" else "")
    return meanings if "name" in meanings else [m.replace("other", "") for m in meanings]


def _meaning(margin: list[str]) -> str:
    for text in margin:
        for meaning, pattern in _ROW_LABELS.items():
            if re.fullmatch(pattern, key_of(text)):
                return meaning
    return "other" if any(margin) and not _names_dates(*margin) else ""


def _names_forms(texts: list[str]) -> bool:
    """Whatever its label, a row of totals and increments says what each column holds."""
    said = [text for text in texts if text]
    return sum(bool(form_of(text)) for text in said) > len(said) / 2


def _names_dates(*labels: str) -> bool:
    return any(_WHEN.fullmatch(key_of(label)) for label in labels)


def _is_units_row(texts: list[str], margin: int) -> bool:
    said = [text for text in texts[margin:] if text]
    fitting = [
        text
        for text in said
        if units.known(text) or _LOGGER_WORDS.fullmatch(text) or _is_own_unit(text)
    ]
    return len(fitting) > len(said) / 2 or (bool(said) and texts[0] == "TS")


def _is_own_unit(text: str) -> bool:
    """Tonnes, or tenths of a unit, which only a column's quantity makes plain."""
    return text == "t" or (text[0] == "0" and bool(units.scaled(text)))


def _take_row(columns: list[SheetColumn], texts: list[str], meaning: str, margin: int) -> None:
    for index, (column, text) in enumerate(zip(columns, texts, strict=True)):
        pair = _PAIR.match(plain(text))
        if not text or (index < margin and meaning):
            continue
        if pair and re.fullmatch(_ROW_LABELS["name"], key_of(pair[1])):
            column.stated_name = pair[2]
        elif meaning == "name":
            column.stated_name = text
        elif meaning == "other":
            column.asides[:0] = [text] if type_of(text) == Type.TEXT else []
        elif meaning:
            column.facts[meaning] = text
        elif text not in column.labels:
            column.labels.append(text)


def _take_units(columns: list[SheetColumn], texts: list[str]) -> None:
    above = [column.title for column in columns]
    for index, (column, text) in enumerate(zip(columns, texts, strict=True)):
        column.unit = column.unit or units.known(text)
        if text and not (column.unit or _LOGGER_WORDS.fullmatch(text)):
            column.facts["unit"] = text
        # Beside the units may stand the lower half of a merged heading: X and Y under Position.
        if (
            text
            and not column.unit
            and above[max(0, index - 1) : index + 2].count(column.title) > 1
        ):
            column.labels.append(column.facts.pop("unit", text))


def _spread(texts: list[str], below: list[str], margin: int) -> list[str]:
    """A merged cell saved as text leaves its value in the first of its columns."""
    spread = list(texts)
    for index in range(margin + 1, len(texts)):
        if not texts[index] and below[index]:
            spread[index] = spread[index - 1]
    return spread


def facts_in(preamble: Iterable[Iterable[Cell]]) -> dict[str, str]:
    """What lines outside the table say of it, such as its point or section."""
    notes: dict[str, str] = {}
    for row in preamble:
        said = list(dict.fromkeys(filter(None, map(plain, row))))
        pairs = [pair for text in said for pair in _PAIR.findall(text[:300])]
        for label, value in [*pairs, *pairwise(said)]:
            meaning = _meaning([label.split()[-1]]) if " " in label else ""
            meaning = meaning if meaning == "unit" else _meaning([label])
            if meaning not in ("", "other") and not _PAIR.fullmatch(label):
                notes.setdefault(meaning, value)
    return notes


def _header_rows(above: Cells) -> list[int]:
    """The rows just above the data, up to an empty one."""
    rows: list[int] = []
    for row in range(len(above) - 1, -1, -1):
        said = {text for text in map(plain, above[row]) if text}
        if len(rows) == MOST_HEADER_ROWS or (not said and any(_wide(above[r]) for r in rows)):
            break
        if said:
            rows.append(row)
    return rows[::-1]


def _wide(row: Cells) -> bool:
    return len(set(map(plain, row)) - {""}) >= 2
