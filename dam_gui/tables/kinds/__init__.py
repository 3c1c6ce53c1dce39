"""The kinds of table that a site brings, one file a kind, in the order in which they are offered.

`dam-cli --help` lists them, so nothing that they import may load numpy or pandas.
"""

from dam_gui.tables.kinds import (
    boundary,
    environment,
    fill,
    instruments,
    pits,
    readings,
    roller,
    sieves,
    weather,
)
from dam_gui.tables.kinds.base import Kind

KINDS: dict[str, Kind] = {
    module.KIND.name: module.KIND
    for module in (
        readings,
        environment,
        fill,
        pits,
        sieves,
        roller,
        weather,
        boundary,
        instruments,
    )
}
