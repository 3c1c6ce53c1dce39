"""Where the program keeps what belongs to no project."""

from pathlib import Path

import platformdirs

_FOLDERS = platformdirs.PlatformDirs("Dam Workbench", appauthor=False)


def cache_folder() -> Path:
    return _FOLDERS.user_cache_path


def log_folder() -> Path:
    return _FOLDERS.user_log_path
