"""Where the program keeps what belongs to no project."""

import os
from pathlib import Path

import platformdirs

_FOLDERS = platformdirs.PlatformDirs("Dam Workbench", appauthor=False)


def backup_folder() -> Path:
    return Path(os.environ.get("DAM_BACKUPS") or _FOLDERS.user_data_path / "backups")


def cache_folder() -> Path:
    return _FOLDERS.user_cache_path


def log_folder() -> Path:
    return _FOLDERS.user_log_path
