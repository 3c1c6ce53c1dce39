"""The site's name and logo, which head every report."""

from dataclasses import dataclass

from dam_gui.project.stores import Records


@dataclass(frozen=True)
class Site:
    name: str = ""
    logo: bytes = b""
    """A PNG image."""


SITE = Records("site", Site)
