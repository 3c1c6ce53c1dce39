"""The fonts of reports. An installer adds one for Chinese to `resources/fonts`."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase

FONT_FOLDER = Path(str(files("dam_gui.resources") / "fonts"))
FONT_FAMILIES = [
    "Arial",
    "Liberation Sans",
    "Microsoft YaHei",
    "WenQuanYi Micro Hei",
    "Noto Sans CJK SC",
    "DejaVu Sans",
]


def load_bundled_fonts() -> None:
    for file in FONT_FOLDER.glob("*.tt[fc]"):
        QFontDatabase.addApplicationFont(str(file))


def report_font() -> QFont:
    """Only families that are installed, so that Qt measures the text that Typst prints."""
    load_bundled_fonts()
    installed = QFontDatabase.families()
    return QFont([family for family in FONT_FAMILIES if family in installed], 9)
