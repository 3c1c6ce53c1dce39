"""The compaction paper's test functions, and the results of its Table 1."""

from collections.abc import Callable
from typing import Any

import numpy as np

BOX = [(-5.0, 5.0)] * 5
SHIFT = np.array([1.3, -2.1, 0.7, 3.2, -1.7])
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "Sphere": lambda x: (x**2).sum(-1),
    "Rastrigin": lambda x: (x**2 - 10 * np.cos(2 * np.pi * x) + 10).sum(-1),
    "Ackley": lambda x: (
        20
        - 20 * np.exp(-0.2 * np.sqrt((x**2).mean(-1)))
        + np.e
        - np.exp(np.cos(2 * np.pi * x).mean(-1))
    ),
    "Griewank": lambda x: 1 + (x**2).sum(-1) / 4000 - np.cos(x / np.sqrt(np.arange(1, 6))).prod(-1),
}
TABLE_1 = {"Sphere": 2.04e-15, "Rastrigin": 0.997, "Ackley": 4.23e-8, "Griewank": 1.13e-3}
