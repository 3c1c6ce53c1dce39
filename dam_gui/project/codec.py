"""Frozen dataclasses of plain values and arrays, to and from one blob that can run no code.

The blob is a NumPy .npz archive: the arrays, and one JSON text that describes the rest. The
reader builds only the classes that the expected type's own annotations name.
"""

import dataclasses
import enum
import functools
import io
import json
import types
import typing
import zipfile
from typing import Any, TypeVar, cast

import numpy as np

from dam_gui.errors import InputError
from dam_gui.language import tr

T = TypeVar("T")

_hints = functools.cache(typing.get_type_hints)


def encode(value: object) -> bytes:
    """Takes dataclasses, enums, arrays, tuples, lists, dicts with text keys, and JSON scalars."""
    pools: dict[str, list[np.ndarray[Any, Any]]] = {}
    sizes: dict[str, int] = {}

    def plain(item: object) -> object:
        if isinstance(item, np.ndarray):
            # One archive member a dtype: a model has hundreds of small arrays.
            dtype = item.dtype.str
            start = sizes.get(dtype, 0)
            pools.setdefault(dtype, []).append(item.ravel())
            sizes[dtype] = start + item.size
            return {"pool": list(pools).index(dtype), "start": start, "shape": item.shape}
        if isinstance(item, np.generic):
            return item.item()
        if isinstance(item, enum.Enum):
            return item.value
        if dataclasses.is_dataclass(item):
            fields = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
            return {"class": type(item).__name__, "fields": fields}
        raise TypeError(f"{type(item)} cannot be stored")

    text = json.dumps(value, default=plain).encode()
    blob = io.BytesIO()
    arrays = [np.concatenate(pool) for pool in pools.values()]
    np.savez(blob, *arrays, json=np.frombuffer(text, np.uint8), allow_pickle=False)
    return blob.getvalue()


def decode(kind: type[T], blob: bytes) -> T:
    """The value that `encode` stored, read as a `kind`."""
    try:
        with np.load(io.BytesIO(blob), allow_pickle=False) as archive:
            pools = dict(archive)
        return cast(T, _build(kind, json.loads(pools["json"].tobytes()), pools))
    except (ValueError, LookupError, TypeError, EOFError, OSError, zipfile.BadZipFile) as error:
        raise InputError(tr("A result stored in the project is damaged.")) from error


def _build(kind: Any, stored: Any, pools: dict[str, Any]) -> Any:
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        if stored is None:
            return None
        options = [option for option in arguments if option is not type(None)]
        if len(options) > 1 and isinstance(stored, dict):
            options = [option for option in options if option.__name__ == stored["class"]]
        return _build(options[0], stored, pools)
    if origin is np.ndarray:
        start, shape = stored["start"], stored["shape"]
        return pools[f"arr_{stored['pool']}"][start : start + int(np.prod(shape))].reshape(shape)
    if isinstance(origin, type) and dataclasses.is_dataclass(origin):
        hints = _hints(origin)
        fields = stored["fields"].items()
        return origin(**{name: _build(hints[name], item, pools) for name, item in fields})
    if origin is dict:
        return {key: _build(arguments[1], item, pools) for key, item in stored.items()}
    if origin is tuple and arguments[-1] is not Ellipsis:
        return tuple(_build(*pair, pools) for pair in zip(arguments, stored, strict=True))
    if origin in (tuple, list):
        return origin(_build(arguments[0], item, pools) for item in stored)
    return origin(stored) if isinstance(origin, enum.EnumMeta) else stored
