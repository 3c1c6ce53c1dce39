"""The density model that maps a lift, if its zone has pits enough for one."""

from dataclasses import dataclass, field, replace

from dam_gui.compaction.density.calibration import (
    LEAST_PITS,
    calibrate,
    check_densities,
    unexplained,
)
from dam_gui.compaction.pits.table import Pits
from dam_gui.project import Database, density_models
from dam_gui.project.density_models import DensityModel
from dam_gui.support.errors import InputError, StorageError
from dam_gui.support.messages import Message, message
from dam_gui.support.progress import Progress, span
from dam_gui.workflows.fill import Fill


@dataclass
class MapModel:
    zone: str
    model: DensityModel | None = None
    remarks: list[Message] = field(default_factory=list)
    whole: DensityModel | None = None
    screened: DensityModel | None = None
    """These two are newly calibrated."""
    current: bool = True
    """False where a live assessment kept a model that is out of date."""

    def store(self, db: Database) -> None:
        if self.whole:
            density_models.store_model(db, self.zone, self.whole)
        if self.screened:
            density_models.store_screened(db, self.zone, self.screened)


def map_model(fill: Fill, zone: str, own: Pits, live: bool, progress: Progress) -> MapModel:
    """Calibrates where the stored model is missing or, unless `live`, out of date.

    A few freak pits on other lifts would bend the model and widen its error everywhere, so the map
    is made without them, and says so.
    """
    pits, settings, found = fill.pits(zone), fill.settings(zone), MapModel(zone)
    check_densities(pits)
    with fill.project.read() as db:
        model, screened = (
            density_models.load_model(db, zone),
            density_models.load_screened(db, zone),
        )
    current = model is not None and model.calibration.is_of(pits, settings)
    if model is None or not (current or live):
        if len(settings.training_pits(pits)) < LEAST_PITS:
            return found
        try:
            model = found.whole = DensityModel.of(
                *calibrate(pits, settings, span(progress, 0, 0.7))
            )
        except StorageError:
            raise
        except InputError as error:
            if settings.inputs:
                raise error
            found.remarks.append(message("lift.no_model", cause=str(error)))
            return found
    elif not current:
        found.current = False
        found.remarks.append(message("density.out_of_date"))
    found.model, whole = model, model.calibration
    if (freaks := unexplained(whole)) and not set(freaks) & set(own.names):
        settings = replace(whole.settings, left_out=(*whole.settings.left_out, *freaks))
        if screened is None or not screened.calibration.is_of(whole.pits, settings):
            if live and not found.whole:
                return found
            made = calibrate(whole.pits, settings, span(progress, 0.7, 1))
            screened = found.screened = DensityModel.of(*made)
        found.model = screened
        found.remarks.append(message("lift.freaks", pits=", ".join(freaks)))
    return found
