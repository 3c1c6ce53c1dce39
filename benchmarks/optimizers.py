"""The three optimisers: what they reach on the paper's functions, and their speed beside peers.

mealpy pins an old NumPy, so the peers are installed apart and without their dependencies:

    pip install --no-deps --target peers niapy mealpy opfunu tqdm matplotlib pillow cycler \\
        kiwisolver pyparsing fonttools contourpy
    PYTHONPATH=peers python -m benchmarks.optimizers
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from benchmarks.harness import cpu_seconds
from dam_gui.optimize import firefly, harris_hawks, improved_firefly
from tests.optimize.functions import BOX, FUNCTIONS, SHIFT, TABLE_1

POPULATION, ITERATIONS = 50, 300


def moved(name: str, optimum: Any, x: Any) -> Any:
    return FUNCTIONS[name](x - optimum)


def niapy_run(algorithm: str, f: Callable[[Any], Any]) -> None:
    problem: Any = import_module("niapy.problems").Problem
    bound = type("Bound", (problem,), {"_evaluate": lambda _, x: f(x)})(len(BOX), *BOX[0])
    task = import_module("niapy.task").Task(problem=bound, max_iters=ITERATIONS)
    kind = getattr(import_module("niapy.algorithms.basic"), algorithm)
    kind(population_size=POPULATION, seed=0).run(task)


def mealpy_run(module: str, algorithm: str, f: Callable[[Any], Any]) -> None:
    mealpy = import_module("mealpy")
    bounds = mealpy.FloatVar(*zip(*BOX, strict=True))
    problem = {"obj_func": f, "bounds": bounds, "minmax": "min", "log_to": None}
    getattr(getattr(mealpy, module), algorithm)(ITERATIONS, POPULATION).solve(problem, seed=0)


def main() -> None:
    print("Median of 25 seeds, optimum at the centre / moved")
    for name in FUNCTIONS:
        line = f"{name:10} paper's IFA {TABLE_1[name]:.2e}"
        for optimize in (improved_firefly, firefly, harris_hawks):
            medians = [
                np.median(
                    [
                        optimize(partial(moved, name, at), BOX, POPULATION, ITERATIONS, s).fun
                        for s in range(25)
                    ]
                )
                for at in (0, SHIFT)
            ]
            line += f"  {optimize.__name__} {medians[0]:.1e} / {medians[1]:.1e}"
        print(line)
    if not (find_spec("niapy") and find_spec("mealpy")):
        print("Speed is skipped: niapy and mealpy are not on the path.")
        return
    f = partial(moved, "Rastrigin", SHIFT)
    fireflies = {
        "niapy": cpu_seconds(partial(niapy_run, "FireflyAlgorithm", f), 1),
        "mealpy": cpu_seconds(partial(mealpy_run, "FFA", "OriginalFFA", f), 1),
    }
    hawks = {
        "niapy": cpu_seconds(partial(niapy_run, "HarrisHawksOptimization", f), 3),
        "mealpy": cpu_seconds(partial(mealpy_run, "HHO", "OriginalHHO", f), 3),
    }
    for optimize, peers in (
        (firefly, fireflies),
        (improved_firefly, fireflies),
        (harris_hawks, hawks),
    ):
        ours = cpu_seconds(partial(optimize, f, BOX, POPULATION, ITERATIONS), 9)
        ratios = ", ".join(f"{theirs / ours:.0f} times {peer}" for peer, theirs in peers.items())
        print(f"{optimize.__name__}: {1000 * ours:.1f} ms, {ratios}")


if __name__ == "__main__":
    main()
