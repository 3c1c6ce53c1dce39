"""Writing a file so that a failure leaves the old one whole."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dam_gui.support import locks
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr

_DRAFT = ".dam-draft"
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 1.6)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a path beside `target`, which takes its place once the block has succeeded."""
    draft = target.parent / f".{target.name}{_DRAFT}"
    with writing(target):
        # A rename asks only the folder's leave, but a signed report is made read-only to keep it.
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(tr("{file} is read-only. Choose another name.", file=target))
        _sweep(target.parent)
        with closing(locks.Lock(draft)):
            try:
                draft.write_bytes(b"")
                yield draft
                # Or a power cut could leave the new name with nothing in it.
                with patiently(lambda: draft.open("ab")) as file:
                    os.fsync(file.fileno())
                patiently(lambda: draft.replace(target))
            finally:
                _discard(draft)


def patiently[T](action: Callable[[], T]) -> T:
    """Tries for five seconds: on Windows, antivirus and OneDrive hold a new file for a moment."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turns the system's refusals into words for the user."""
    try:
        yield
    except BlockingIOError as error:
        raise InputError(
            tr("{file} is in use by another window or command. Nothing was changed.", file=target)
        ) from error
    except OSError as error:
        raise InputError(
            tr(
                "{file} cannot be written: {cause}. Check that its folder exists and has room, "
                "and that no other program has it open.",
                file=target,
                cause=error.strerror,
            )
        ) from error


def target_of(path: Path) -> Path:
    """The name that the user knows, where `path` is a draft."""
    return path.with_name(path.stem[1:]) if path.suffix == _DRAFT else path


def journal_of(database: Path) -> Path:
    """Where SQLite keeps what undoes a change that is under way."""
    return database.with_name(f"{database.name}-journal")


def _sweep(folder: Path) -> None:
    """Removes the drafts of programs that were killed."""
    for lock in folder.glob(f".*{_DRAFT}{locks.SUFFIX}"):
        with suppress(OSError), closing(locks.Lock(draft := lock.with_suffix(""))):
            _discard(draft)


def _discard(draft: Path) -> None:
    for file in (journal_of(draft), draft):
        with suppress(OSError):
            file.unlink()
