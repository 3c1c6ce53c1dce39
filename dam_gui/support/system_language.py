"""The language in which the program starts. The command line loads no Qt, so QLocale cannot say."""

import ctypes
import locale
import os
import sys

from dam_gui.support.language import LANGUAGES

# In gettext's order.
_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def starting_language(chosen: str = "") -> str:
    """DAM_LANGUAGE, or else the user's choice, or else Chinese on any Chinese system."""
    for language in (os.environ.get("DAM_LANGUAGE", ""), chosen):
        if language in LANGUAGES:
            return language
    return "zh" if _system_locale().lower().startswith("zh") else "en"


def _system_locale() -> str:
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return next(filter(None, map(os.environ.get, _VARIABLES)), "")
