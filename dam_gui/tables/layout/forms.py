"""The form in which a heading gives an instrument's movement: total, increment or elevation."""

import re

from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.parsing.cells import key_of

_MOVES = "沉降|沉陷|下沉|位移|变形|变化|settlements?|displacements?|deformation|movement|change"
_TOTAL = "累[计积]|总|cumulative|accumulated|total"
_STEP = "本[次期月周]|单次|当[次期]|间隔|阶段|incremental"
_HEIGHT = "高程|标高|elevation|elev|reducedlevel"
FORMS = {
    "rate": f".*(速率|速度|velocity)|.*(?<![a-z])rate|.*({_MOVES})rate|rateof.*"
    f"|[^a-z]*日均?({_MOVES})量?",
    "total": f".*({_TOTAL}).*",
    "increment": f".*({_STEP})(水平|垂直|竖向)?({_MOVES})[量值]?|本[次期]|.*(增量|increments?)"
    f"|.*({_MOVES})since(the)?(last|prev).*",
    "unclear": f".*(月|周|daily|weekly|monthly)({_MOVES})量?"
    f"|.*(变化[量值]|沉降差|本[次期])|({_MOVES})?change",
    "elevation": f"(?!.*(水|water|piezo|head)).*({_HEIGHT})值?|rl|height",
    "plain": f".*({_MOVES})[量值]?",
}
"""Of those that fit, the first holds."""
_PREFERRED = ("total", "plain", "", "elevation", "increment", "unclear")
_WORDS = re.compile(
    f"({_STEP}|{_TOTAL}|{_MOVES}|{_HEIGHT}|增量|increments?|月|周|daily|weekly|monthly|观测|实测"
    "|测点|垂直|竖向|vertical|^rl$|^height$)[量值]?"
)
_SUFFIX = re.compile(
    f"(?i)[ _-]*(本[次期]|观测|实测)?(({_STEP}) ?({_MOVES})|{_HEIGHT}|增量)[量值]?$"
)


def form_of(*labels: str) -> str:
    """By the lowest of the labels that says any."""
    keys = map(key_of, reversed(labels))
    return next((form for key in keys for form in FORMS if re.fullmatch(FORMS[form], key)), "")


def preferred(columns: list[SheetColumn]) -> list[SheetColumn]:
    """Of one instrument's columns, those in the most direct form."""
    rank = min(_PREFERRED.index(column.form) for column in columns)
    return [column for column in columns if column.form in ("", _PREFERRED[rank])]


def stem(column: SheetColumn) -> str:
    """What a heading says besides the form, which is whose readings they are."""
    return "".join(_WORDS.sub("", key_of(part)) for part in dict.fromkeys(column.parts))


def without_form(name: str) -> str:
    """LD1高程 and LD1本次沉降 are stored as the settlement of LD1."""
    name = re.sub("(?<=[^ _-])[ _-]*本[次期]$", "", name)
    return _SUFFIX.sub("", name) if form_of(name) in ("elevation", "increment") else name
