"""Every text that a user reads passes through here.

The catalogue is plain gettext rather than Qt Linguist, because messages also come from the
numeric packages and the command line, which load no Qt.
"""

import ctypes
import functools
import locale
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from importlib.resources import files

LANGUAGES = {"en": "English", "zh": "简体中文"}

_CHINESE_MARKS = {", ": "、", "; ": "；", ": ": "：", " ": ""}
# In gettext's order.
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_program_language = "en"
_chosen: ContextVar[str | None] = ContextVar("language", default=None)


def current_language() -> str:
    return _chosen.get() or _program_language


def starting_language(chosen: str = "") -> str:
    """DAM_LANGUAGE, or else the user's choice, or else Chinese on any Chinese system."""
    for language in (os.environ.get("DAM_LANGUAGE", ""), chosen):
        if language in LANGUAGES:
            return language
    return "zh" if _system_locale().lower().startswith("zh") else "en"


def _system_locale() -> str:
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "")


def set_language(language: str) -> None:
    """Sets the language of the whole program."""
    global _program_language
    _program_language = language


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Another language for this thread alone, as for one report."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def for_scripts() -> AbstractContextManager[None]:
    """For what goes to stdout, which scripts read: it is the same on every PC."""
    return speaking("en")


def tr(text: str, /, **values: object) -> str:
    """`text` in the user's language, with its {named} fields filled in."""
    text = _catalogue(current_language()).get(text, text)
    return text.format(**values) if values else text


def mark(text: str) -> str:
    """Marks a constant for translation; `tr` translates it where it is shown."""
    return text


def listed(names: Iterable[object]) -> str:
    return _joined(", ", names)


def some(names: Iterable[object], most: int = 12) -> str:
    """As `listed`, with the rest counted."""
    every = list(names)
    rest = tr("and {count:,} more", count=len(every) - most)
    return listed([*every[:most], rest] if len(every) > most else every)


def clauses(parts: Iterable[object]) -> str:
    return _joined("; ", parts)


def prose(sentences: Iterable[object]) -> str:
    return _joined(" ", sentences)


def captioned(subject: object, text: object) -> str:
    return _joined(": ", (subject, text))


def _joined(separator: str, parts: Iterable[object]) -> str:
    chinese = current_language() == "zh"
    return (_CHINESE_MARKS[separator] if chinese else separator).join(map(str, parts))


@functools.cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    import polib

    source = files("dam_gui.resources") / "languages" / f"{language}.po"
    entries = polib.pofile(source.read_text("utf-8")).translated_entries()
    return {entry.msgid: entry.msgstr for entry in entries}
