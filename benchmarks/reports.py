"""Each report's time and memory, beside the settlement report of an earlier checkout.

python -m benchmarks.reports [CHECKOUT]
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import command_cost, python_of

# Each checkout trains its own model, so that none is upgraded or trained again while it is timed.
_BUILD = """
import sys
from pathlib import Path
from benchmarks import sites
project = sites.Project.create(Path(sys.argv[1]))
sites.add_series(project, "environment", sites.ENVIRONMENT.series)
sites.add_series(project, "readings", {"P": sites.WEEKLY})
sites.fit_points(project)
sites.clone_points(project, "P", int(sys.argv[2]) - 1)
"""


def build(path: Path, points: int, checkout: Path | None = None) -> Path:
    subprocess.run([python_of(checkout), "-c", _BUILD, path, str(points)], cwd=checkout, check=True)
    return path


def main(earlier: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sides = {"now": None} | ({"earlier": earlier} if earlier else {})
        eights = {side: build(folder / f"{side}.damproj", 8, at) for side, at in sides.items()}
        runs = [
            (
                side,
                command_cost("report", eights[side], "settlement", folder / "r.pdf", checkout=at),
            )
            for _ in range(4)
            for side, at in sides.items()
        ]
        best = {side: min(cost.seconds for own, cost in runs if own == side) for side in sides}
        print(f"8 points, settlement: {best['now']:.2f} s")
        if earlier:
            print(f"  {best['earlier'] / best['now']:.2f} times as fast as {best['earlier']:.2f} s")
        large = build(folder / "large.damproj", 500)
        for suffix in (".pdf", ".docx"):
            for name, arguments in {
                "monthly": ("review", large),
                "yearly": ("report", large, "yearly"),
                "settlement": ("report", large, "settlement"),
            }.items():
                cost = command_cost(*arguments, folder / f"r{suffix}")
                print(f"500 points, {name}{suffix}: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
