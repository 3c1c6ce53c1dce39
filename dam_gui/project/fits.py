"""Stored settlement models and scenarios."""

from dataclasses import astuple

from dam_gui.project.codec import decode, encode
from dam_gui.project.file import Database
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.scenarios import Scenario
from dam_gui.settlement.forecast.study import Origin
from dam_gui.settlement.monitoring.monitor import Monitor
from dam_gui.settlement.records.series import Series


def store_fit(db: Database, point: str, origin: Origin, fit: Fit, monitor: Monitor) -> None:
    db.execute(
        "REPLACE INTO settlement_models VALUES (?, ?, ?, ?, ?, ?, ?)",
        (point, *astuple(origin), encode(monitor), encode(fit)),
    )


def origins(db: Database) -> dict[str, Origin]:
    rows = db.execute(
        "SELECT point, trained_until, fingerprint, version, trained_at FROM settlement_models"
    )
    return {point: Origin(*origin) for point, *origin in rows}


def load_fit(db: Database, point: str) -> Fit:
    (blob,) = db.execute("SELECT fit FROM settlement_models WHERE point = ?", (point,)).fetchone()
    return decode(Fit, blob)


def load_monitors(db: Database) -> dict[str, Monitor]:
    rows = db.execute("SELECT point, monitor FROM settlement_models")
    return {point: decode(Monitor, blob) for point, blob in rows}


def load_scenarios(db: Database) -> list[Scenario]:
    rows = db.execute("SELECT name, levels FROM scenarios ORDER BY rowid")
    return [Scenario(name, decode(Series, levels)) for name, levels in rows]


def store_scenario(db: Database, scenario: Scenario) -> None:
    db.execute("REPLACE INTO scenarios VALUES (?, ?)", (scenario.name, encode(scenario.levels)))


def remove_scenario(db: Database, name: str) -> None:
    db.execute("DELETE FROM scenarios WHERE name = ?", (name,))
