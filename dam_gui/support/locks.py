"""A claim on a file that the operating system drops when its program ends, however it ends."""

import os
import sys
from contextlib import suppress
from pathlib import Path

SUFFIX = ".lock"


class Lock:
    """Raises `BlockingIOError` where `target` is claimed already, by this program or another.

    The lock file is empty, so one that was left behind or copied along claims nothing.
    """

    def __init__(self, target: Path) -> None:
        self._path = target.with_name(target.name + SUFFIX)
        self._file = self._path.open("ab")
        try:
            _claim(self._file.fileno())
            # Its last holder may have removed the file between the two steps above.
            if not os.path.samestat(os.fstat(self._file.fileno()), self._path.stat()):
                raise BlockingIOError
        except (BlockingIOError, PermissionError, FileNotFoundError) as error:
            self._file.close()
            raise BlockingIOError from error
        except OSError:
            pass  # a file system without locks must still be usable

    def close(self) -> None:
        if self._file.closed:
            return
        if sys.platform == "win32":  # which removes no file that anyone has open
            self._file.close()
        with suppress(OSError):
            self._path.unlink()
        self._file.close()


def _claim(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
