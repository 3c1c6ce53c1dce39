"""The one plane on which a project's latitudes and longitudes become metres."""

from dataclasses import dataclass

import numpy as np

from dam_gui.project.stores import Records
from dam_gui.support.arrays import Floats

# WGS 84
_RADIUS = 6_378_137.0
_ECCENTRICITY_SQUARED = 6.69437999014e-3


@dataclass(frozen=True)
class Plane:
    """Touches the ellipsoid at this latitude and longitude, with x east and y north."""

    latitude: float
    longitude: float

    def project(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Floats]:
        origin = np.radians(self.latitude)
        out, up = _in_meridian(np.radians(latitude))
        origin_out, origin_up = _in_meridian(np.array(origin))
        turn = np.radians(longitude - self.longitude)
        north = np.cos(origin) * (up - origin_up) - np.sin(origin) * (
            out * np.cos(turn) - origin_out
        )
        return np.round(out * np.sin(turn), 4), np.round(north, 4)


PLANE = Records("plane", Plane)


def _in_meridian(latitude: Floats) -> tuple[Floats, Floats]:
    """Distances from the earth's axis and from the equator's plane."""
    normal = _RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    return normal * np.cos(latitude), normal * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
