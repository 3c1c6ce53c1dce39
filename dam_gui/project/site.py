"""The site's name and logo, which head every report, and the dam's shape."""

from dataclasses import dataclass

from dam_gui.project.stores import Records
from dam_gui.support.geometry import Dam


@dataclass(frozen=True)
class Site:
    name: str = ""
    logo: bytes = b""
    """A PNG image."""


SITE = Records("site", Site)
DAM = Records("dam", Dam)
