import numpy as np
import pytest

from dam_gui.optimize import harris_hawks


def test_the_hawks_favour_no_corner_of_the_box():
    """Equation 6 taken literally on a box from zero would send most of them to its lowest."""
    seen = []
    for seed in range(40):
        harris_hawks(lambda x: seen.append(x[:, 0]) or 0 * x[:, 0], [(0, 1)], 20, 4, seed)
    seen = np.concatenate(seen)
    assert np.mean(seen == 0) < 0.15 and seen.mean() == pytest.approx(0.5, abs=0.1)
