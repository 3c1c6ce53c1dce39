"""Projects of any size for the benchmarks."""

from benchmarks.harness import add_series
from dam_gui.project import Project
from dam_gui.workflows.forecasting import list_points


def clone_points(project: Project, source: str, count: int) -> None:
    """More points with the readings and the model of `source`, since training hundreds is slow."""
    readings = next(point.readings for point in list_points(project) if point.name == source)
    names = [f"{source}-{number}" for number in range(count)]
    add_series(project, "readings", dict.fromkeys(names, readings))
    with project.write() as db:
        db.executemany(
            "INSERT INTO settlement_models SELECT ?, trained_until, fingerprint, version, "
            "trained_at, monitor, fit FROM settlement_models WHERE point = ?",
            [(name, source) for name in names],
        )
