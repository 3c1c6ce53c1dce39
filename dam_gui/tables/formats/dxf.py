"""The lines of a DXF drawing."""

from pathlib import Path

import numpy as np

from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr

_ARC_ERROR = 0.02
_MOST_BYTES = 50_000_000


def read_lines(path: Path) -> list[tuple[str, Floats]]:
    """Each line and polyline with its layer, as (n, 2) corners in the drawing's own numbers."""
    import ezdxf.path
    from ezdxf.filemanagement import readfile
    from ezdxf.lldxf.const import DXFError

    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(
                tr("{file} is over 50 MB. Save just the lines needed.", file=path.name)
            )
        drawn = readfile(path).modelspace().query("LINE LWPOLYLINE POLYLINE")
        lines = [(e.dxf.layer, list(ezdxf.path.make_path(e).flattening(_ARC_ERROR))) for e in drawn]
    except (OSError, DXFError, ValueError, TypeError, LookupError, StopIteration) as error:
        raise InputError(
            tr("{file} cannot be read as DXF. Save the drawing as DXF, not DWG.", file=path.name)
        ) from error
    if not (
        found := [(layer, np.array([(p.x, p.y) for p in line])) for layer, line in lines if line]
    ):
        raise InputError(tr("{file} holds no line or polyline.", file=path.name))
    return found
