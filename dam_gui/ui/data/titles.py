"""The heading of a stored column."""

from dam_gui.support.language import tr
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.parsing import units


def title_of(kind: str, name: str) -> str:
    if (role := KINDS[kind].roles.get(name)) is None:
        return name
    if units.known(role.measure) and kind != "readings":
        return tr("{quantity} ({unit})", quantity=tr(role.label), unit=role.measure)
    return tr(role.label)
