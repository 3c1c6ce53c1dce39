"""Training models again, exactly as before, once the method that made them has changed."""

from collections import defaultdict
from dataclasses import replace

from dam_gui.compaction.density.calibration import calibrate
from dam_gui.presentation.labels import zone_label
from dam_gui.project import Project, density_models, fits, records
from dam_gui.project.density_models import DensityModel
from dam_gui.settlement.forecast.study import Origin
from dam_gui.support.clock import dates_of, now
from dam_gui.support.errors import InputError, StorageError
from dam_gui.support.language import captioned, listed
from dam_gui.support.messages import message
from dam_gui.support.progress import Progress, silent, span
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.fitting import fit_points


def outdated_points(project: Project) -> dict[str, Origin]:
    with project.read() as db:
        stored = fits.ORIGINS.all(db)
        origins = {name: stored[name] for name in records.points(db) if name in stored}

    def fails(name: str) -> bool:
        with project.read() as db:
            return not all(
                load(db, name, origins[name]) for load in (fits.load_monitor, fits.load_fit)
            )

    # A change of method shows in nearly every model, so the oldest speaks for the rest.
    suspect = any(map(fails, [name for name in stored if name in origins][:1]))
    return {n: o for n, o in origins.items() if not o.is_current or (suspect and fails(n))}


def outdated_zones(project: Project) -> list[str]:
    with project.read() as db:
        return [z for z in density_models.ORIGINS.all(db) if not density_models.load_model(db, z)]


def renew_points(project: Project, progress: Progress = silent) -> tuple[Project, list[str]]:
    """The project to go on with, a private copy if it is read-only, and what to tell the user."""
    alike = defaultdict(list)
    for name, origin in outdated_points(project).items():
        alike[origin.trained_from, origin.trained_until, origin.settings, origin.seed].append(name)
    working = project.private_copy() if alike and project.read_only else project
    note, said = message("fit.retrained", date=now().date().isoformat()), []
    for done, ((first, last, settings, seed), names) in enumerate(alike.items()):
        part = span(progress, done / len(alike), (done + 1) / len(alike))
        since, until = None if first is None else dates_of(first).item(), dates_of(last).item()
        fitted = fit_points(working, names, until, settings, seed, part, note, since)
        said += [captioned(listed(fitted.scores), note)] * bool(fitted.scores) + fitted.refused
    return replace(working, read_only=project.read_only), said


def renew_zones(project: Project, progress: Progress = silent) -> tuple[Project, list[str]]:
    """As `renew_points`."""
    zones, said = outdated_zones(project), []
    working = project.private_copy() if zones and project.read_only else project
    note = message("density.recalibrated", date=now().date().isoformat())
    for zone in zones:
        with working.read() as db:
            settings = density_models.ORIGINS.all(db)[zone].settings
        try:
            calibration, trained = calibrate(Fill(working).pits(zone), settings, progress)
        except StorageError:
            raise
        except InputError as error:
            said.append(captioned(zone_label(zone), error))
            continue
        calibration = replace(calibration, remarks=(note, *calibration.remarks))
        with working.write() as db:
            density_models.store_model(db, zone, DensityModel.of(calibration, trained))
        said.append(captioned(zone_label(zone), note))
    return replace(working, read_only=project.read_only), said
