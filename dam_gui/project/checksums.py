"""Every blob ends in the CRC-32 of the rest, which is checked whenever the blob is read."""

import zlib

from dam_gui.support.errors import DamagedError
from dam_gui.support.language import tr

_BYTES = 4


def with_checksum(*parts: bytes | memoryview) -> bytes:
    crc = 0
    for part in parts:
        crc = zlib.crc32(part, crc)
    return b"".join([*parts, crc.to_bytes(_BYTES, "little")])


def checked(blob: object) -> memoryview:
    """What `with_checksum` was given."""
    if isinstance(blob, bytes) and len(blob) >= _BYTES:
        content = memoryview(blob)[:-_BYTES]
        if zlib.crc32(content) == int.from_bytes(blob[-_BYTES:], "little"):
            return content
    raise damaged_content()


def damaged_content() -> DamagedError:
    return DamagedError(tr("Something stored in the project is damaged. Restore a backup."))
