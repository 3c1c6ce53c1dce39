"""The lines of a DXF drawing."""

from pathlib import Path

import numpy as np

from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.parsing import units

_ARC_ERROR = 0.02
_MOST_BYTES = 50_000_000
_UNITS = {1: "in", 2: "ft", 4: "mm", 5: "cm", 21: "usft"}
"""By the header's $INSUNITS."""
_SMALLEST, _LARGEST = 5, 5000
"""m: the sizes between which a lift or a dam lies."""


def read_lines(path: Path) -> list[tuple[str, Floats]]:
    """Each line and polyline with its layer, as (n, 2) corners in metres."""
    import ezdxf.path
    from ezdxf.filemanagement import readfile
    from ezdxf.lldxf.const import DXFError

    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(
                tr("{file} is over 50 MB. Save just the lines needed.", file=path.name)
            )
        drawing = readfile(path)
        drawn = drawing.modelspace().query("LINE LWPOLYLINE POLYLINE")
        paths = [(entity.dxf.layer, ezdxf.path.make_path(entity)) for entity in drawn]
        sizes = (ezdxf.path.bbox([own], fast=True).size.magnitude_xy for _, own in paths if own)
        scale = _metres(path, _UNITS.get(drawing.units, "m"), max(sizes, default=0))
        lines = [(layer, list(own.flattening(_ARC_ERROR / scale))) for layer, own in paths]
    except (OSError, DXFError, ValueError, TypeError, LookupError, StopIteration) as error:
        raise InputError(
            tr("{file} cannot be read as DXF. Save the drawing as DXF, not DWG.", file=path.name)
        ) from error
    if not (
        found := [
            (layer, np.array([(p.x, p.y) for p in line]) * scale) for layer, line in lines if line
        ]
    ):
        raise InputError(tr("{file} holds no line or polyline.", file=path.name))
    return found


def _metres(path: Path, unit: str, size: float) -> float:
    """Surveyors often draw in metres on a template that says mm, so the size must agree."""
    scale = (units.conversion(unit, "m") or (1.0,))[0]
    if scale < 0.1 and size * scale < _SMALLEST:
        return 1.0
    if scale < 0.1 and size < _LARGEST:
        text = tr(
            "{file} says that it is drawn in {unit}, but its longest line, of {size:,.0f}, could "
            "as well be in metres. Set the drawing's units (UNITS) to metres, and scale it to suit."
        )
        raise InputError(text.format(file=path.name, unit=unit, size=size))
    return scale
