"""Dataclasses of plain values and arrays, to and from one blob that can run no code.

A blob is a JSON text, a zero byte, the arrays' bytes, and a CRC-32. It holds the names of fields
but of no class: the reader builds the type that it is asked for, and a field that the blob lacks
takes its default.
"""

import dataclasses
import enum
import json
import math
import zlib
from collections.abc import Buffer, Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache, partial
from typing import Any, get_args

import msgspec

from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.language import tr

_WORD, _CRC = 8, 4
_LONGEST_EMPTY_AXIS = 1_000_000
_ARRAY_TYPES = ("<f8", "<i8", "<i4", "<u8", "|b1", "<M8[us]")


def with_checksum(*parts: bytes | memoryview) -> bytes:
    crc = 0
    for part in parts:
        crc = zlib.crc32(part, crc)
    return b"".join([*parts, crc.to_bytes(_CRC, "little")])


def checked(blob: object, row: int = 0) -> memoryview:
    """What `with_checksum` was given, before it was `bound` to any `row`."""
    if isinstance(blob, bytes) and len(blob) >= _CRC:
        content = memoryview(blob)[:-_CRC]
        if zlib.crc32(content) == int.from_bytes(blob[-_CRC:], "little") ^ row % 2**32:
            return content
    raise damaged_content()


def damaged_content() -> DamagedError:
    return DamagedError(tr("Something stored in the project is damaged. Restore a backup."))


@contextmanager
def vetting() -> Iterator[None]:
    """Around the reading or trying of what a file holds, where any failure is the file's."""
    try:
        yield
    except (
        *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError),
        *(RecursionError, InputError),
    ) as error:
        raise damaged_content() from error


def encode(value: object) -> bytes:
    """Takes dataclasses, enums, dates, arrays, tuples, lists, dicts with text keys and scalars."""
    parts: list[bytes | memoryview] = []
    size = 0

    def plain(item: Any) -> object:
        nonlocal size
        if dataclasses.is_dataclass(item):
            return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
        if isinstance(item, enum.Enum | date | bytes):
            return item.isoformat() if isinstance(item, date) else msgspec.to_builtins(item)
        if not item.shape:
            return item.item()
        parts.extend([item.ravel().view("u1").data, bytes(-item.nbytes % _WORD)])
        at, size = size, size + item.nbytes + len(parts[-1])
        return {"dtype": item.dtype.str, "shape": item.shape, "at": at}

    return with_checksum(json.dumps(value, default=plain).encode(), b"\0", *parts)


def decode[T](kind: type[T], blob: bytes, row: int = 0) -> T:
    """The value that `encode` stored. Its types, bounds and `__post_init__` are all enforced."""
    content = checked(blob, row)
    with vetting():
        end = blob.index(0)
        array = partial(_array, cache(partial(_copied, content[end + 1 :])))
        return msgspec.convert(json.loads(blob[:end]), kind, dec_hook=array)


def _copied(content: memoryview) -> Buffer:
    """By numpy, which lets go of the GIL: a forest's copy would hold up the window."""
    import numpy as np

    return np.frombuffer(content, np.uint8).copy().data


def _array(content: Callable[[], Buffer], kind: Any, stored: dict[str, Any]) -> Any:
    import numpy as np  # which opening a project does without

    axes, numbers = (get_args(part) for part in get_args(kind))
    dtype, shape = np.dtype(stored["dtype"]), stored["shape"]
    wanted = dtype if numbers[0] is Any else numbers[0]
    if dtype.str not in _ARRAY_TYPES:
        raise TypeError(dtype)
    if len(shape) != len(axes) - (... in axes) or min(shape) < 0 or stored["at"] % _WORD:
        raise ValueError(shape)
    if not all(shape) and math.prod(filter(None, shape)) > _LONGEST_EMPTY_AXIS:
        raise ValueError(shape)
    array = np.frombuffer(content(), dtype, math.prod(shape), stored["at"]).reshape(shape)
    return array.astype(wanted, casting="safe", copy=False)
