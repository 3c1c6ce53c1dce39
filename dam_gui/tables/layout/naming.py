"""The name of the point, sample or input that each column of numbers belongs to."""

import re
from collections import Counter
from pathlib import PurePath

from dam_gui.tables.formats.sheet import Sheet
from dam_gui.tables.kinds.readings import VALUE_NAMES
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.layout.forms import without_form
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import Type, key_of, letter, plain, type_of

_QUANTITY = re.compile(
    "|".join(
        (
            *VALUE_NAMES,
            "本[次期](沉降|位移|变形)[量值]?",
            "(percent)?(passing|finer)|.*百分[比数率]",
        )
    )
)
_CHANNEL = re.compile("[dδ][xyzhf]|[xyzh]方?向(位移)?|方向")
_UNNAMED_SHEET = re.compile(
    r"(sheet|tabelle|feuil|hoja|foglio|工作表|data|数据)? ?\d*|\d{4}.{0,4}", re.I
)


def owner(sheet: Sheet, notes: dict[str, str]) -> str:
    """Whom a sheet is about, where its columns do not say."""
    named = not _UNNAMED_SHEET.fullmatch(sheet.name.strip())
    return notes.get("name") or (sheet.name.strip() if named else PurePath(sheet.file).stem)


def name_points(
    columns: list[SheetColumn], whose: str, long: bool, forced: bool, quantity: str
) -> None:
    """In a `long` table, names are only what follows each row's own point name."""
    paths = [_path(column) for column in columns]
    bare = [[name for part in path if (name := _without(quantity, part))] for path in paths]
    paths = bare if len(set(map(tuple, bare))) == len(bare) else paths
    if len(columns) == 1 and (long or forced):
        columns[0].name = "" if long else whose
        return
    named = any(column.stated_name for column in columns)
    names = _beside_names(columns, paths) if named else _telling(paths)
    for column, name in zip(columns, names, strict=True):
        if not name and not column.title and len(columns) > 1:
            name = f"{whose} {letter(column.index)}"
        elif not long and (not name or _CHANNEL.fullmatch(key_of(name)) or forced):
            name = f"{whose} {name}".strip()
        column.name = name
    seen: Counter[str] = Counter()
    for column in columns:
        seen[column.name] += 1
        column.name += f" ({seen[column.name]})" if seen[column.name] > 1 else ""


def input_name(column: SheetColumn) -> str:
    """One spelling for a site's own input, however a file capitalises or spaces it."""
    label = units.split(column.labels[-1] if column.labels else column.shown)[0]
    return re.sub(r"[\s_-]+", "_", plain(label).casefold()).strip("_#") or letter(column.index)


def _without(quantity: str, label: str) -> str:
    """SK-1 of SK-1通过率, and nothing of 通过率."""
    if not re.search(quantity, label.lower()):
        return label
    found = re.search(r"([A-Za-z]+[-#]?)?\d[-#.\dA-Za-z]*", plain(label))
    return found[0] if found else ""


def _bare(label: str) -> str:
    return units.split(label, is_name=True)[0].strip()


def _path(column: SheetColumn) -> list[str]:
    labels = column.labels or ([] if column.stated_name else column.asides[:1])
    labels = [label for label in labels if type_of(label) == Type.TEXT] or labels[:1]
    # A lone letter is a name (points C, F and K) before it is a unit.
    bare = [_bare(label) for label in labels if len(label) == 1 or not units.known(label)]
    return [name for name in map(without_form, bare) if name] or bare


def _beside_names(columns: list[SheetColumn], paths: list[list[str]]) -> list[str]:
    sharing = Counter(column.stated_name for column in columns)
    names = []
    for column, path in zip(columns, paths, strict=True):
        name = _bare(column.stated_name)
        words = [part for part in path if type_of(part) == Type.TEXT and part != name]
        if name and sharing[column.stated_name] == 1:
            words = [word for word in words if _CHANNEL.fullmatch(key_of(word))]
        names.append(" ".join(filter(None, (name, *(words[-1:] if name else words)))))
    return names


def _telling(paths: list[list[str]]) -> list[str]:
    """The lowest header row that tells the columns apart, or else the rows together."""
    specific = [[part for part in path if not _QUANTITY.fullmatch(key_of(part))] for path in paths]
    lowest = [path[-1] if path else "" for path in specific]
    counts = Counter(lowest)
    shared = set.intersection(*map(set, specific)) if len(paths) > 1 else set()
    names = []
    for words, last in zip(specific, lowest, strict=True):
        if counts[last] == 1 and not _CHANNEL.fullmatch(key_of(last)):
            names.append(last)
        else:
            kept = [part for part in words if part not in shared or part == last or len(words) == 2]
            names.append(" ".join(kept))
    repeated = Counter(names)
    return [
        " ".join(path) if repeated[name] > 1 else name
        for name, path in zip(names, paths, strict=True)
    ]
