"""The one way in which hot loops are compiled."""

import functools
import hashlib
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import cast

import numba
from numba.core import caching

from dam_gui.support.folders import cache_folder

# Sums may be reordered, which lets loops vectorise, but NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def compiled[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compiles on first use, caches on disk, and lets go of the GIL while it runs."""
    # A loop that is called rather than inlined has two copies, which order their sums differently.
    # A first run would use one and later runs the other, and train different models.
    jit = numba.njit(
        cache=True, nogil=True, error_model="numpy", fastmath=_FAST_MATH, forceinline=True
    )
    return cast(Callable[P, R], jit(function))


class _CheckedCache(caching.IndexDataCacheFile):
    """Ends each file in a digest, so that one that a power cut has damaged counts as missing.

    Catching errors would not do: zeros amid the machine code load well, and then crash.
    """

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + hashlib.sha256(content.getvalue()).digest())

    def _load_index(self) -> object:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> object:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None


def _is_whole(path: str) -> bool:
    with suppress(OSError):
        content = Path(path).read_bytes()
        return hashlib.sha256(content[:-32]).digest() == content[-32:]
    return False


class BundleCache(caching.UserWideCacheLocator):
    """An installed bundle's machine code: in the user's cache folder, a folder for each build.

    Frozen, numba would stamp the code with the running program's file. The window and the
    command line would then undo each other's work, and an upgrade could go unnoticed.
    """

    def get_source_stamp(self) -> str:
        return _build()

    def get_cache_path(self) -> str:
        return str(cache_folder() / _build() / Path(self._py_file).parent.name)


@functools.cache
def _build() -> str:
    """A digest of the bundle's source and libraries."""
    return (files("dam_gui.resources") / "build.txt").read_text()


caching.IndexDataCacheFile = _CheckedCache
if getattr(sys, "frozen", False):
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{BundleCache.__name__}"
