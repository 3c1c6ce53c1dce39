"""The log of unexpected errors, and the diagnostic file made from it.

An error's own message can quote a reading, a point's name or a path. So the log, which stays
on the PC, has it in full, and the diagnostic file has only the error's kind and its place.
"""

import logging
import os
import platform
import re
import sys
import traceback
from contextlib import closing, suppress
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path, PureWindowsPath

from dam_gui import __version__
from dam_gui.support.errors import InputError
from dam_gui.support.files import replacing
from dam_gui.support.folders import log_folder
from dam_gui.support.language import current_language, tr

_LOG_BYTES, _OLD_LOGS = 500_000, 2
_LIBRARIES = ("PySide6", "numba", "numpy", "pandas", "pyqtgraph", "scipy", "sklearn")
_FRAME = re.compile(r'^[ |]*File "(.+)", line (\d+), in ([\w<>.]+)$', re.MULTILINE)
_KIND = re.compile(r"^[\w.]*(?:Error|Exception)(?=: |$)", re.MULTILINE)


def log_file() -> Path:
    return log_folder() / "errors.log"


def log_error(error: BaseException) -> None:
    """Never fails: a full disk must not hide the error that is being reported."""
    text = "".join(traceback.format_exception(error))
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S} Dam Workbench {__version__}"
    _append(log_file(), f"{heading}\n{text}")
    _append(_outline_file(), f"{heading}\n{_outline(error, text)}\n")


def describe_system() -> str:
    loaded = {name: getattr(sys.modules.get(name), "__version__", "") for name in _LIBRARIES}
    lines = [
        f"Dam Workbench {__version__}{', bundled' if getattr(sys, 'frozen', False) else ''}",
        f"{platform.platform()}, {os.cpu_count()} cores, language {current_language()}",
        f"Python {platform.python_version()}",
        *(f"{name} {version}" for name, version in loaded.items() if version),
    ]
    return "\n".join(lines)


def save_diagnostics(target: Path) -> None:
    if target.suffix.lower() != ".txt":
        raise InputError(tr("The file's name must end in .txt, unlike {file}.", file=target))
    errors = ""
    with suppress(OSError):
        errors = _outline_file().read_text("utf-8", "replace")
    with replacing(target) as draft:
        draft.write_text(f"{describe_system()}\n\n{errors}", "utf-8")


def _outline_file() -> Path:
    return log_folder() / "error-places.log"


def _outline(error: BaseException, text: str) -> str:
    """Taken from the text, which also holds the traceback of a failed worker process."""
    frames = [
        f"  {'/'.join(PureWindowsPath(file).parts[-2:])}:{line} {function}"
        for file, line, function in _FRAME.findall(text)
    ]
    kinds = dict.fromkeys([type(error).__name__, *_KIND.findall(text)])
    return "\n".join([", ".join(kinds), *frames])


def _append(file: Path, text: str) -> None:
    """Open only for the moment, as Windows cannot rotate a log that another window holds."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        log = RotatingFileHandler(file, "a", _LOG_BYTES, _OLD_LOGS, "utf-8", errors="replace")
        with closing(log):
            log.emit(logging.makeLogRecord({"msg": text}))
