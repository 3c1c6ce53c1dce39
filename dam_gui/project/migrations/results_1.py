"""Format 1's models and assessments, for the step to format 2.

A model's internals are carried over while its algorithm is still the first. After that only its
record is, from which it is trained again.
"""

import hashlib
import json
from typing import Any

import numpy as np

from dam_gui.compaction.density.calibration import ALGORITHM
from dam_gui.project import codec, density_models, fits, records
from dam_gui.project.density_models import DensityModel
from dam_gui.project.fill_tables import FillTables
from dam_gui.project.migrations import blobs_1
from dam_gui.project.migrations.from_1 import put, rows_of
from dam_gui.project.register import instrument
from dam_gui.project.rows import LIVE, Database
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.study import Origin
from dam_gui.settlement.models.registry import FORECASTERS
from dam_gui.settlement.monitoring.monitor import Monitor
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import seconds_of

_VERDICTS = {0: "fail", 1: "unknown", 2: "doubtful", 3: "pass"}
_CAUSES = (
    "not_rolled few_vibrating few_static vibration_unrecorded too_fast too_thick moisture "
    "failed_pit low_density less_than_pits no_rolling_rule material_missing material_outside"
)
_BY_CELL = "thickness static_passes passes speed force temperature humidity"
_LEGEND = (
    {name: code for code, name in enumerate(_CAUSES.split())}
    | {f"missing {name}": code for code, name in enumerate(_BY_CELL.split(), 20)}
    | {f"outside {name}": code for code, name in enumerate(_BY_CELL.split(), 40)}
    | {"uncertain": 60, "none": 61}
)
# What stood for a choice that was never made, spelled as format 1 hashed it.
_NO_SETUP = """{"zone": null, "drum_width": 2.13, "cell": null, "simulations": 100, "stated": {},
    "unrecorded_vibrate": false}"""
_NO_SPECIFICATION = """{"criterion": "density", "target": null, "references": [],
    "specific_gravity": 2.7, "min_vibrating": null, "min_static": null, "max_speed": null,
    "max_thickness": null, "min_moisture": null, "max_moisture": null, "area_share": 95,
    "least_pits": 3, "pit_area": null, "pit_volume": null, "pit_share": 90, "pit_floor": 98}"""


def _move_settlement_models(db: Database) -> None:
    for row in rows_of(db, "settlement_models", emptying=True):
        point, fit, monitor = row.pop("point"), blobs_1.read(row.pop("fit")), row.pop("monitor")
        old = fit["models"]
        models = {"vmd-lstm-svr": old["hybrid"], **{n: old[n] for n in ("stepwise", "lstm", "svr")}}
        models |= old["regressions"]
        models["late-creep"] = {"model": models["state-space"], "hyperbolas": old["hyperbolas"]}
        row |= {"settings": fit.pop("settings"), "seed": fit.pop("seed"), "scores": fit["held_out"]}
        origin = _as(Origin, row | {"algorithms": dict.fromkeys(["default", *models], 1)})
        if not fit["has_skill"] or _is_young(db, point, origin.trained_until):
            origin.algorithms["default"] = 0  # for these, another forecast is now recommended
        fits.ORIGINS.put(db, point, origin)
        if origin.is_current:
            shared = {"basis": old["stepwise"]["basis"], "trained_until": old["trained_until"]}
            whole = _as(Fit, fit | {"models": shared | {"by_name": {}}})
            for name, model in models.items():
                whole.models.by_name[name] = _as(FORECASTERS[name].model, model)
            fits.store_fit(db, point, origin, whole, _as(Monitor, blobs_1.read(monitor)))


def _is_young(db: Database, point: str, day: float) -> bool:
    loads = records.load(db, "environment")
    level = Series.of(loads["date"], loads["level"]) if "level" in loads else Series.of()
    record = Record(Series(np.array([day]), np.zeros(1)), Environment.of({"level": level}))
    return record.until(day).staged().young and instrument(db, point).quantity == "settlement"


def _move_density_models(db: Database) -> None:
    for row in rows_of(db, "compaction_models", emptying=True):
        calibration = blobs_1.read(row["calibration"])
        scores = {name: score["agreement"] for name, score in calibration["scores"].items()}
        origin = _made(row) | {
            "algorithm": 1,
            "settings": calibration["settings"],
            "scores": scores,
        }
        put(db, "density model", row["zone"], origin)
        if ALGORITHM == 1:
            trained = blobs_1.read(row["trained"])
            model = {"calibration": calibration, "trained": trained, "origin": origin}
            density_models.store_model(db, row["zone"], _as(DensityModel, model))


def _move_assessments(db: Database) -> None:
    """One that was current stays so, and one that was out of date matches no fingerprint."""
    fill = FillTables(db)
    choices = {
        (row["kind"], row["name"]): row["value"] for row in rows_of(db, "compaction_choices")
    }

    def chosen(kind: str, name: str, default: str) -> Any:
        return blobs_1.read(choices[kind, name]) if (kind, name) in choices else json.loads(default)

    for row in rows_of(db, "assessments", emptying=True):
        lift, zone = row["lift"], row["zone"]
        rules = {
            "setup": chosen("LiftSetup", lift, _NO_SETUP),
            "specification": chosen("Specification", zone, _NO_SPECIFICATION),
            "retests": fill.retests(lift),
        }
        current = lift in fill.lifts and row["digest"] in _digests(
            db, fill, lift, [*rules.values()]
        )
        made_from = fill.grounds(lift, zone).fingerprint if current else ""
        summary = {"zone": zone, "result": _VERDICTS[row["verdict"]], "passing": row["passing"]}
        summary["grounds"] = rules | {"fingerprint": made_from, "algorithm": 1}
        put(db, "lift summary", lift, _made(row) | summary)
        put(db, "assessment", lift, [blobs_1.read(row["result"]), _LEGEND])


MOVES = (_move_settlement_models, _move_density_models, _move_assessments)


def _digests(db: Database, fill: FillTables, lift: str, rules: list[Any]) -> list[str]:
    """Format 1 left the order of a log's blocks to SQLite, so there are two that it may be."""
    lifts, pits, weather = fill.evidence(lift)
    own = {name: getattr(pits, name) for name in ("names", "lifts", "retest_of", "x", "y")}
    own |= {"time": seconds_of(pits.days), "density": pits.density, "vibrating": pits.vibrating}
    found = []
    for order in ("kind, id", "id"):
        query = (
            "SELECT id || '+' || added FROM table_blocks WHERE kind IN ('roller', 'boundary') "
            f"AND name = ? AND {LIVE} ORDER BY {order}"
        )
        logs = [",".join(block for (block,) in db.execute(query, (name,))) for name in lifts]
        text = json.dumps([logs, own | {"inputs": pits.inputs}, weather, rules], default=_hex)
        found.append(hashlib.sha256(text.encode()).hexdigest()[:16])
    return found


def _hex(array: Any) -> str:
    return str((np.nan_to_num(array.round(6), nan=-1e30) + 0.0).astype("<f8").tobytes().hex())


def _made(row: dict[str, Any]) -> dict[str, Any]:
    return {"time": row["time"], "version": "0.1.0", "data_hash": row["digest"]}


def _as[T](kind: type[T], value: object) -> T:
    return codec.decode(kind, codec.encode(value))
