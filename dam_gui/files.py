"""Writing a file so that a failure leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dam_gui.errors import InputError
from dam_gui.language import tr


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields a path beside `target`, which takes its place once the block has succeeded."""
    draft = target.with_name(f".{target.stem}.{os.getpid()}.part{target.suffix}")
    try:
        draft.write_bytes(b"")
        yield draft
        draft.replace(target)
    except OSError as error:
        raise InputError(
            tr(
                "{file} cannot be written: {cause}. Check that its folder exists and has room, "
                "and that no other program has it open.",
                file=target,
                cause=error.strerror,
            )
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
