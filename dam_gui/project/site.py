"""The site's name and logo, which head every report; the dam's shape; how its sieves are read."""

from dataclasses import dataclass

from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.project.stores import Records
from dam_gui.support.geometry import Dam


@dataclass(frozen=True)
class Site:
    name: str = ""
    logo: bytes = b""
    """A PNG image."""


SITE = Records("site", Site)
DAM = Records("dam", Dam)
SIEVE_CONVENTION = Records("sieve convention", SieveConvention)
