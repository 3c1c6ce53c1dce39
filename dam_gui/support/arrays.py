"""Array types. In a stored class, an array has one axis unless its type says otherwise."""

from typing import Any

import numpy as np

type Floats = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
type Singles = np.ndarray[tuple[Any, ...], np.dtype[np.float32]]
type Ints = np.ndarray[tuple[Any, ...], np.dtype[np.int64]]
type Mask = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]
type Matrix = np.ndarray[tuple[int, int], np.dtype[np.float64]]
type Cube = np.ndarray[tuple[int, int, int], np.dtype[np.float64]]
