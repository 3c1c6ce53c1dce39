"""Swarm optimisers behind one interface. They know nothing of dams."""

from dam_gui.optimize.hawks import harris_hawks
from dam_gui.optimize.search import Optimizer, Result

__all__ = ["Optimizer", "Result", "harris_hawks"]
