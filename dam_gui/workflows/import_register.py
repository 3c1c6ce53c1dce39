"""What a file says of instruments, as fields of the register."""

from dataclasses import replace
from typing import Any

import pandas as pd

from dam_gui.project import register
from dam_gui.project.register import FIELDS, QUANTITIES, Instrument
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.dated_series import PointFacts
from dam_gui.tables.parsing import units
from dam_gui.workflows.data_review import check_entry
from dam_gui.workflows.import_namesakes import measured

_CHINESE = {"其他": "other", "其它": "other"}


def from_readings(
    point: PointFacts, old: Instrument, with_place: bool, is_new: bool
) -> dict[str, object]:
    """A sheet of readings fills only what is blank, and says what only a new record measures."""
    found = dict(point.fields) if with_place else {}
    said = measured(point)
    if said and is_new and point.unit == "mm" and said != replace(old, measures="").quantity:
        found["measures"] = said
    values = {key: value for key, value in found.items() if getattr(old, key) in (None, "", value)}
    return values | ({"unit": point.unit} if point.unit != "mm" else {})


def from_row(row: pd.Series[Any], old: Instrument) -> dict[str, object]:
    """A row of an imported register. A blank in it erases nothing."""
    values: dict[str, Any] = {
        str(key): value for key, value in row.dropna().to_dict().items() if key in FIELDS
    }
    if "zero_date" in values:
        values["zero_date"] = values["zero_date"].to_pydatetime()
    if values.get("sign") in (1, -1):
        values["sign"] = int(values["sign"])
    if said := values.get("measures"):
        known = said.lower() if said.lower() in QUANTITIES else _CHINESE.get(said)
        values["measures"] = known or register.measured_by(said) or "other"
    if unit := units.known(values.get("unit", "")):
        # Lengths are stored in mm, whatever the instrument reads in.
        values["unit"] = old.unit if units.conversion(unit, "mm") else unit
    check_entry(replace(old, **values))
    return values


def check_once_each(frame: pd.DataFrame) -> None:
    twice = frame.drop_duplicates()["name"]
    if len(twice := twice[twice.duplicated()]):
        raise InputError(tr("The register lists {point} twice, differently.", point=twice.iloc[0]))
