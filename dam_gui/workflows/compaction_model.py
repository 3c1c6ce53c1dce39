"""Looking at a zone's pits, calibrating its model, and predicting with it."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.density.calibration import Calibration, calibrate, check_densities, predict
from dam_gui.compaction.density.pit_survey import PitSurvey
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.compaction.pits.input_selection import choose_inputs, driving_models
from dam_gui.compaction.pits.statistics import flag_pits, summarise
from dam_gui.presentation.labels import input_label
from dam_gui.project import Project, density_models, lifts
from dam_gui.project.density_models import DensityModel
from dam_gui.project.fill_tables import known_name, numbers, texts
from dam_gui.project.site import SIEVE_CONVENTION
from dam_gui.support.errors import InputError
from dam_gui.support.language import clauses, for_scripts, listed, tr
from dam_gui.support.messages import words
from dam_gui.support.progress import Progress, silent, span
from dam_gui.tables.reader import read_inputs
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.import_plans import with_p5


@dataclass(frozen=True)
class ZoneView:
    zones: tuple[str, ...]
    zone: str
    review: PitSurvey
    specification: Specification
    model: DensityModel | None
    out_of_date: bool
    stated_sample_names: str
    """Empty while the names themselves decide whether samples are pits or lifts."""


@dataclass(frozen=True)
class Calibrated:
    by_zone: dict[str, Calibration]
    refused: dict[str, str]
    """Why the other zones got no model."""


@dataclass(frozen=True)
class Predicted:
    table: pd.DataFrame
    """row, model, predicted, lower, upper, note."""
    remarks: tuple[str, ...]


def view_zone(project: Project, zone: str | None = None) -> ZoneView | None:
    """That zone, or else the first; None while there are no pits."""
    fill = Fill(project)
    if not fill.zones:
        return None
    zone = zone if zone is not None and zone in fill.zones else fill.zones[0]
    pits, settings, specification = fill.pits(zone), fill.settings(zone), fill.specification(zone)
    with project.read() as db:
        model = density_models.load_model(db, zone)
    kept = settings.training_pits(pits)
    review = PitSurvey(
        pits,
        settings,
        specification.specific_gravity,
        summarise(kept),
        flag_pits(pits, specification.specific_gravity),
        driving_models(kept),
        choose_inputs(kept, settings.inputs),
        fill.gradings,
        replace(fill.convention, names=fill.sample_key),
    )
    stale = model is not None and not model.calibration.is_of(pits, settings)
    return ZoneView(
        tuple(fill.zones),
        zone,
        review,
        specification,
        model,
        stale,
        fill.convention.names,
    )


def modelled_zones(project: Project) -> list[str]:
    with project.read() as db:
        return sorted(density_models.ORIGINS.all(db))


def choose(project: Project, zone: str, choice: Settings | Specification | SieveConvention) -> None:
    """Stores a zone's settings or specification, or the site's way of reading sieve curves."""
    with project.write() as db:
        if isinstance(choice, Specification):
            choice.check()
            lifts.revise_specification(db, zone, choice, None)
        elif isinstance(choice, Settings):
            density_models.SETTINGS.put(db, zone, choice)
        else:
            SIEVE_CONVENTION.put(db, "", choice)


def calibrate_zones(
    project: Project,
    zone: str | None = None,
    seed: int | None = None,
    inputs: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Calibrated:
    """That zone, or else each. A seed or inputs given here become the zone's settings."""
    project.require_writable()
    fill = Fill(project, span(progress, 0, 0))
    zones = fill.zones if zone is None and fill.zones else [fill.require_zone(zone)]
    made: dict[str, DensityModel] = {}
    refused = {}
    joined = {name: fill.pits(name) for name in zones}
    for pits in joined.values():
        check_densities(pits)
    for done, (name, pits) in enumerate(joined.items()):
        settings = fill.settings(name)
        settings = replace(
            settings,
            seed=settings.seed if seed is None else seed,
            inputs=settings.inputs if inputs is None else tuple(inputs),
        )
        try:
            part = span(progress, done / len(zones), (done + 1) / len(zones))
            made[name] = DensityModel.of(*calibrate(pits, settings, part))
        except InputError as error:
            refused[name] = (
                tr("Zone {zone}: {cause}", zone=name, cause=error) if name else str(error)
            )
    if not made:
        raise InputError("\n".join(refused.values()))
    with project.write() as db:
        fill.keep(db)
        for name, model in made.items():
            density_models.store_model(db, name, model)
            if model.calibration.settings != fill.settings(name):
                density_models.SETTINGS.put(db, name, model.calibration.settings)
    return Calibrated({name: model.calibration for name, model in made.items()}, refused)


def predict_file(
    project: Project,
    path: Path,
    models: Sequence[str] = ("default",),
    zone: str | None = None,
    for_people: bool = False,
) -> Predicted:
    """Each row goes to the model of its own zone, or of `zone` where it names none.

    The notes name columns, in English; `for_people`, they use the window's labels and language.
    """
    fill = Fill(project)
    frame = with_p5(read_inputs(path), fill.convention, []).rename(columns=known_name)
    if frame.empty:
        raise InputError(tr("{file} has no rows to predict for.", file=path.name))
    # A project whose pits name no zone has one model, which is for whatever the file holds.
    named = texts(frame, "zone") if any(fill.zones) else [""] * len(frame)
    meant = {name: fill.require_zone(name or zone) for name in dict.fromkeys(named)}
    zones = np.array([meant[name] for name in named], dtype=str)
    parts, remarks = [], []
    for name in dict.fromkeys(zones.tolist()):
        with project.read() as db:
            if (stored := density_models.load_model(db, name)) is None:
                raise InputError(
                    tr("Zone {zone} has no model yet. Calibrate first.", zone=name)
                    if name
                    else tr("There is no compaction model yet. Calibrate first.")
                )
        trained = stored.trained
        if not stored.calibration.is_of(fill.pits(name), fill.settings(name)):
            remarks.append(words("density.out_of_date"))
        if absent := [column for column in trained.inputs if column not in frame]:
            raise InputError(
                tr(
                    "{file} has no column for {columns}, which the model needs.",
                    file=path.name,
                    columns=listed(absent),
                )
            )
        rows = np.flatnonzero(zones == name)
        x = np.column_stack([numbers(frame, column)[rows] for column in trained.inputs])
        known = trained.matrix(stored.calibration.pits)
        outside = (x < known.min(axis=0)) | (x > known.max(axis=0))
        names = tuple(map(input_label, trained.inputs)) if for_people else trained.inputs
        with nullcontext() if for_people else for_scripts():
            notes = [
                _note(names, *row)
                for row in zip(np.isnan(x).tolist(), outside.tolist(), strict=True)
            ]
        for model in models:
            band = vars(predict(stored.calibration, trained, model, x))
            parts.append(pd.DataFrame({"row": rows + 1, "model": model, **band, "note": notes}))
    table = pd.concat(parts).sort_values("row", kind="stable", ignore_index=True)
    return Predicted(table, tuple(dict.fromkeys(remarks)))


def _note(inputs: tuple[str, ...], missing: list[bool], outside: list[bool]) -> str:
    notes = [tr("no {name}", name=n) for n, lacks in zip(inputs, missing, strict=True) if lacks]
    beyond = [name for name, far in zip(inputs, outside, strict=True) if far]
    return clauses(notes + [tr("{name} is outside the pits' range", name=n) for n in beyond])
