"""The one hash by which a result is found to be out of date."""

import hashlib

import numpy as np
from numpy.typing import ArrayLike


def fingerprint(*parts: str | ArrayLike) -> str:
    """Of texts and numbers only, so that no class's name or fields can enter it."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() if isinstance(part, str) else np.asarray(part, "<f8").tobytes())
    return digest.hexdigest()
