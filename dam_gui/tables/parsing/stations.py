"""Chainages and offsets as the site writes them: 0+123.4, 坝下0+012, U/S 12."""

import re

from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import number_of, plain

STATIONED = ("chainage", "offset", "z", "elevation")
"""The roles whose cells may be written so."""
STATION = re.compile(r"\d ?\+ ?\d\d")
_SIDE = r"[左右上下]|(?<![a-z])[ud]/?s(?![a-z])|(?:up|down)stream"
_STATION = re.compile(
    rf"({_SIDE}|-)?[游横纵a-z. ]{{0,5}}?(\d+) *([+-]) *(\d+\.?\d*)(?: ?m)?(?: ?({_SIDE})$)?"
)
_SIDED = re.compile(rf"[坝轴线]*({_SIDE})?游?[ :]*(.*?) ?({_SIDE})?游?")
_PREFIX = re.compile(r"^(el|rl|ch|▽|∇)\.? ?")
_SIDES = {
    "offset": (
        r"[坝轴]?(轴线)?上游?[侧区]?|u/?s|upstream",
        r"[坝轴]?(轴线)?下游?[侧区]?|d/?s|downstream",
    ),
    "chainage": ("坝左", "坝右"),
    "latitude": ("s|south|南纬?", "n|north|北纬?"),
    "longitude": ("w|west|西经?", "e|east|东经?"),
}


def side_of(word: str, name: str) -> int:
    """The sign that a word such as 坝上 or W gives to this coordinate; 0 if it gives none."""
    sides = zip((-1, 1), _SIDES.get(name, ()), strict=False)
    return next((sign for sign, words in sides if re.fullmatch(words, plain(word).casefold())), 0)


def lengths_of(text: str, name: str) -> dict[str, float]:
    """Metres, under `name`; or under "offset" for a station that says up- or downstream.

    Left and upstream count as negative. A range such as 0+100~0+150 is no place.
    """
    text, found = plain(text).casefold(), dict[str, float]()
    for before, whole, sign, part, after in _STATION.findall(text):
        side = before or after
        own = "offset" if side[:1] in ("上", "下", "u", "d") else name
        if own in found:
            return {}
        # Chainages count kilometres before the plus: 1+250 is 1,250 m.
        found[own] = _signed(float(whole[:6]) * 1000 + float(sign + part[:12]), side)
    sided = _SIDED.fullmatch(_PREFIX.sub("", text))
    if not found and sided and (number := number_of(sided[2], "point")):
        scale = units.conversion(number[1], "m") or (1.0,)
        found[name] = _signed(number[0] * scale[0], sided[1] or sided[3] or "")
    return found


def _signed(length: float, side: str) -> float:
    return -abs(length) if side[:1] in ("左", "上", "u", "-") else length
