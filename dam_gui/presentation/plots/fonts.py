"""The fonts of reports, and the window's for Chinese. A bundle has one in `resources/fonts`."""

import functools
from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase

FONT_FOLDER = Path(str(files("dam_gui.resources") / "fonts"))
_CHINESE_FAMILIES = ["Microsoft YaHei", "Noto Sans CJK SC", "WenQuanYi Micro Hei"]
FONT_FAMILIES = ["Arial", "Liberation Sans", *_CHINESE_FAMILIES, "DejaVu Sans"]


@functools.cache
def chinese_family() -> str:
    """The best font for Chinese, or "" if there is none. The bundle's loads only if needed."""
    if not any(map(QFontDatabase.hasFamily, _CHINESE_FAMILIES[:2])):
        for file in FONT_FOLDER.glob("*.ttf"):
            QFontDatabase.addApplicationFont(str(file))
    for family in filter(QFontDatabase.hasFamily, _CHINESE_FAMILIES):
        return family
    return next(iter(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)), "")


def report_font() -> QFont:
    """Only families that are installed, so that Qt measures the text that Typst prints."""
    chinese = chinese_family()
    return QFont([f for f in FONT_FAMILIES if f == chinese or QFontDatabase.hasFamily(f)], 9)
