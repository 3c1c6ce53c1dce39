"""What one cell is, and the spellings of numbers and of nothing."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.date_formats import date_fields

Cell = str | float
"""Text as it stands, or a workbook's number. A workbook's dates are ISO text."""


class Type(IntEnum):
    EMPTY = 0
    MISSING = 1
    NUMBER = 2
    DATE = 3
    TIME = 4
    TEXT = 5


_MISSING = re.compile(
    r"[-–—_/\\?*.×#]+|[-+]?(nan|inf(inity)?)|n[/.]?[adr]\.?|null|none|nil|nat|<na>|missing"
    r"|#[a-z/0]+[!?]?|not[ _]?(applicable|available)|no[ _]?data|unknown|无|空|缺|缺测|未测|缺失",
    re.IGNORECASE,
)
NO_READING = re.compile(
    r"[<>≤≥]=? ?-?[\d.,]+ ?\w{0,3}|no reading|not (read|measured)|dry|frozen"
    r"|\D*(无法|未|缺|损|坏|故障|停测|无水|无数|堵|淹|冻|遮挡|检修|维修|失效)\D*",
    re.IGNORECASE,
)
"""What an observer writes where the gauge could not be read."""
SUMMARY = re.compile(
    r"(\d{4} ?)?((sub|grand |annual |yearly |monthly )?(totals?|sum|max(imum)?|min(imum)?|mean"
    r"|average|avg|median|range|std\.? ?(dev)?|st\.? ?dev|standard deviation|count)"
    r"( value)?( \d{4})?|.{0,6}(合计|总计|小计|最大|最小|最高|最低|平均|均值|变幅|极差"
    r"|标准差|变化量|出现时间|出现日期)[值数]?)[.:]?",
    re.IGNORECASE,
)
DESIGN = re.compile(
    r"\D{0,4}(设计|规范|规定|标准|控制|目标|允许|技术|合格|验收)(值|指标|要求|标准|参数|干密度|[上下]限|率)+"
    r"|设计|规范|标准|(要求|指标|代表|[上下]?限)值?|[上下]包络?线|平均线|(变异|离差)系数"
    r"|(min|max|minimum|maximum|upper|lower|project)?(design|spec|specs|specification|specified"
    r"|required|requirements?|target|limits?|envelope|criteri(a|on)|acceptance)"
    r"(values?|min|max|limits?|requirements?|criteria|(dry)?density)?"
)
"""The `key_of` a label of what is required, rather than of what was measured."""
_NUMBER = re.compile(
    r"(?P<sign>[-+(])? ?(?P<digits>\d[\d., ']*?|[.,]\d+)(?P<power>[ed][-+]?\d{1,3})?"
    r"(?P<after>[-)])? ?(?P<unit>[^\d\s.,'-].{0,8})?",
    re.IGNORECASE,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<group>[., '])\d{3}((?P=group)\d{3})*(?P<rest>[.,]\d*)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d\d){0,3}(\.0)?")
_LONGEST_VALUE = 48
_ANNOTATED = re.compile(r"[*#~≈约]? ?([-+]?\d+(?:\.\d+)?) ?(?:[(\[].*[)\]]|[^\d.,+-]\D*)?")


def letter(column: int) -> str:
    return ("" if column < 26 else letter(column // 26 - 1)) + chr(65 + column % 26)


def text_of(cell: Cell) -> str:
    """A cell as a name: one space between words, and 12 for a workbook's 12.0."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    # Spreadsheets, and our own exports, guard text that looks like a formula with an apostrophe.
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def plain(cell: Cell) -> str:
    """`text_of` with full-width and typographic characters made ordinary."""
    text = unicodedata.normalize("NFKC", text_of(cell))
    return text.replace("−", "-").replace("–", "-").replace("。", ".").replace("’", "'")


def name_key(name: str) -> str:
    """The same for C-024, c24 and C 24, but not for S1-12 and S11-2."""
    parts = re.findall(r"\d+|[^\W\d_]+|['′+]", plain(name).casefold())
    return " ".join(part.lstrip("0") or "0" for part in parts) or name


def line_of(cells: Iterable[Cell]) -> str:
    """A row of cells as one line, in which a merged cell counts once."""
    return " ".join(dict.fromkeys(filter(None, map(plain, cells))))


@lru_cache(maxsize=20_000)
def key_of(label: str) -> str:
    """A header as the patterns of roles see it."""
    text = re.sub(r"\(.*?\)|\[.*?\]", "", plain(units.split(label[:200])[0]))
    return re.sub(r"[\W_]+", "", text).casefold()


@lru_cache(maxsize=50_000)
def type_of(cell: Cell) -> Type:
    text = plain(cell)
    if not text:
        return Type.EMPTY
    if len(text) > _LONGEST_VALUE:
        return Type.TEXT
    if _MISSING.fullmatch(text):
        return Type.MISSING
    if _COMPACT_DATE.fullmatch(text):
        return Type.DATE
    if number_of(cell, "point") is not None:
        return Type.NUMBER
    fields = date_fields(re.sub(r"\d", "0", text))
    return Type.DATE if "year" in fields else Type.TIME if fields else Type.TEXT


def is_missing(cell: Cell) -> bool:
    return not (text := plain(cell)) or bool(_MISSING.fullmatch(text))


def number_of(cell: Cell, decimal: str) -> tuple[float, str] | None:
    """The number and the unit typed after it. `decimal` settles only 1,234 and 1.234."""
    if isinstance(cell, float):
        return cell, ""
    found = _parts(cell)
    if found is None:
        return None
    digits, unit = found["digits"], units.known(found["unit"] or "")
    marks = (found["sign"] or "") + (found["after"] or "")
    if (found["unit"] and not unit) or marks not in ("", "+", "-", "()"):
        return None
    if _EITHER.fullmatch(digits):
        digits = digits.replace("." if decimal == "comma" else ",", "")
    elif (grouped := _GROUPED.fullmatch(digits)) and not (grouped["rest"] or "").startswith(
        grouped["group"]
    ):
        digits = digits.replace(grouped["group"], "")
    try:
        value = float(digits.replace(",", ".") + (found["power"] or "").lower().replace("d", "e"))
    except ValueError:
        return None
    return (-value if marks in ("-", "()") else value), unit


def annotated(cell: Cell) -> float | None:
    """The number of a cell such as 472.7(复测) or 12.5*."""
    found = _ANNOTATED.fullmatch(plain(cell)[:200])
    return float(found[1]) if found else None


def either_way(cell: Cell, mark: str) -> bool:
    """Whether `mark` in this cell could set off either decimals or thousands."""
    found = isinstance(cell, str) and mark in cell and _parts(cell)
    return bool(found and not found["power"] and _EITHER.fullmatch(found["digits"]))


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks, point or comma, that these cells prove."""
    marks = set()
    for cell in cells:
        found = _parts(cell) if isinstance(cell, str) and type_of(cell) == Type.NUMBER else None
        digits = found["digits"] if found else ""
        last = max(digits.rfind("."), digits.rfind(","))
        if last >= 0 and not _EITHER.fullmatch(digits):
            is_comma = (digits[last] == ",") == (digits.count(digits[last]) == 1)
            marks.add("comma" if is_comma else "point")
    return marks


def _parts(cell: str) -> re.Match[str] | None:
    # A full-width comma at either end is a separator typed with the wrong keyboard.
    text = plain(cell.strip().strip("，；")).lstrip("'")
    return _NUMBER.fullmatch(text) if len(text) <= _LONGEST_VALUE else None
