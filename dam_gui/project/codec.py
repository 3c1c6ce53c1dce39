"""Frozen dataclasses of plain values and arrays, to and from one blob that can run no code.

A blob is the length of a JSON text, that text, the arrays' bytes, and a checksum. The reader
builds only the classes that the expected type's own annotations name, and its arrays together
are never larger than the blob.
"""

import dataclasses
import enum
import functools
import json
import math
import types
import typing
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from dam_gui.project.checksums import checked, damaged_content, with_checksum

T = TypeVar("T")

_hints = functools.cache(typing.get_type_hints)
_WORD = 8
_ARRAY_KINDS = "biufMU"
_LONGEST_EMPTY_AXIS = 1_000_000
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
_NUMBER = (int, float)
_SCALARS: dict[Any, tuple[type, ...]] = {str: (str,), float: _NUMBER, int: _NUMBER, bool: _NUMBER}


def encode(value: object) -> bytes:
    """Takes dataclasses, enums, arrays, tuples, lists, dicts with text keys, and JSON scalars."""
    parts: list[bytes | memoryview] = []

    def plain(item: object) -> object:
        if isinstance(item, np.ndarray) and item.dtype.kind in _ARRAY_KINDS:
            parts.extend([item.ravel().view(np.uint8).data, bytes(-item.nbytes % _WORD)])
            return {"dtype": item.dtype.str, "shape": item.shape}
        if isinstance(item, np.generic):
            return item.item()
        if isinstance(item, enum.Enum):
            return item.value
        if dataclasses.is_dataclass(item):
            fields = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
            return {"class": type(item).__name__, "fields": fields}
        raise TypeError(f"{type(item)} cannot be stored")

    text = json.dumps(value, default=plain).encode()
    return with_checksum(len(text).to_bytes(_WORD, "little"), text, *parts)


def decode(kind: type[T], blob: bytes) -> T:
    """The value that `encode` stored, read as a `kind`."""
    content = checked(blob)
    end = _WORD + int.from_bytes(content[:_WORD], "little")
    try:
        return cast(T, _build(kind, json.loads(bytes(content[_WORD:end])), _Arrays(content[end:])))
    except _MALFORMED as error:
        raise damaged_content() from error


class _Arrays:
    """Hands out the arrays in the order in which the text names them."""

    def __init__(self, content: memoryview) -> None:
        self._left = np.frombuffer(content, np.uint8).copy()

    def take(self, dtype: str, shape: list[int]) -> NDArray[Any]:
        kind = np.dtype(dtype)
        size = math.prod(map(int, shape)) * kind.itemsize
        if kind.kind not in _ARRAY_KINDS or not kind.isnative or min(shape, default=0) < 0:
            raise ValueError(dtype, shape)
        if not size and math.prod(filter(None, shape)) > _LONGEST_EMPTY_AXIS:
            raise ValueError(shape)
        taken, self._left = self._left[:size], self._left[size + -size % _WORD :]
        return taken.view(kind).reshape(shape)


def _build(kind: Any, stored: Any, arrays: _Arrays) -> Any:
    if kind in _SCALARS:
        if not isinstance(stored, _SCALARS[kind]):
            raise TypeError(kind)
        return stored
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        if stored is None and type(None) in arguments:
            return None
        return _build(_meant(arguments, stored), stored, arrays)
    if origin is np.ndarray:
        return arrays.take(**stored)
    if isinstance(origin, type) and dataclasses.is_dataclass(origin):
        hints = _hints(origin)
        fields = stored["fields"].items()
        return origin(**{name: _build(hints[name], item, arrays) for name, item in fields})
    if origin is dict:
        return {key: _build(arguments[1], item, arrays) for key, item in stored.items()}
    if origin is tuple and arguments[-1] is not Ellipsis:
        return tuple(_build(*pair, arrays) for pair in zip(arguments, stored, strict=True))
    if origin in (tuple, list):
        return origin(_build(arguments[0], item, arrays) for item in stored)
    return origin(stored) if isinstance(origin, enum.EnumMeta) else stored


def _meant(union: tuple[Any, ...], stored: Any) -> Any:
    options = [option for option in union if option is not type(None)]
    if len(options) > 1 and isinstance(stored, dict):
        options = [option for option in options if option.__name__ == stored["class"]]
    return next((o for o in options if isinstance(stored, _SCALARS.get(o, ()))), options[0])
