"""Each zone's density model, and the settings for its next one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dam_gui import __version__
from dam_gui.compaction.density.calibration import ALGORITHM, Calibration, predict
from dam_gui.compaction.density.learners import MODELS
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.training import Trained
from dam_gui.compaction.pits.statistics import Agreement
from dam_gui.project.rows import Database
from dam_gui.project.stores import ModelCaches, Records
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Moment
from dam_gui.support.clock import now
from dam_gui.support.hashing import fingerprint


@dataclass(frozen=True)
class DensityOrigin:
    time: Moment
    version: str
    data_hash: str
    algorithm: int
    settings: Settings
    scores: dict[str, Agreement]


@dataclass(frozen=True)
class DensityModel:
    calibration: Calibration
    trained: Trained
    origin: DensityOrigin

    @classmethod
    def of(cls, calibration: Calibration, trained: Trained) -> Self:
        scores = {name: score.agreement for name, score in calibration.scores.items()}
        made = now(), __version__, fingerprint(calibration.pits.numbers())[:16], ALGORITHM
        return cls(calibration, trained, DensityOrigin(*made, calibration.settings, scores))


SETTINGS = Records("density settings", Settings)
_SCREENED = "screened\n"
ORIGINS = Records("density model", DensityOrigin)
_CACHES = ModelCaches("density model", tuple[Calibration, Trained])


def store_model(db: Database, zone: str, model: DensityModel) -> None:
    ORIGINS.put(db, zone, model.origin)
    _CACHES.put(db, zone, (model.calibration, model.trained), _probe)


def load_model(db: Database, zone: str) -> DensityModel | None:
    """None where there is none, or it must be calibrated again."""
    origin = ORIGINS.get(db, zone)
    if origin and origin.algorithm == ALGORITHM and (model := _CACHES.get(db, zone, _probe)):
        return DensityModel(*model, origin)
    return None


def store_screened(db: Database, zone: str, model: DensityModel) -> None:
    """The zone's model without its freak pits, which only maps use."""
    _CACHES.put(db, _SCREENED + zone, (model.calibration, model.trained), _probe)


def load_screened(db: Database, zone: str) -> DensityModel | None:
    origin, model = ORIGINS.get(db, zone), _CACHES.get(db, _SCREENED + zone, _probe)
    if not (origin and origin.algorithm == ALGORITHM and model):
        return None
    made = DensityModel.of(*model)
    return replace(made, origin=replace(made.origin, time=origin.time, version=origin.version))


def _probe(model: tuple[Calibration, Trained]) -> Floats:
    x = model[1].medians * np.array([[0.9], [1.05]])
    return np.concatenate([predict(*model, name, x).upper for name in MODELS])
