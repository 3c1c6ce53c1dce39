"""Swarm optimisers behind one interface. They know nothing of dams."""

from dam_gui.optimize.fireflies import firefly, improved_firefly
from dam_gui.optimize.hawks import harris_hawks
from dam_gui.optimize.search import Result

__all__ = ["Result", "firefly", "harris_hawks", "improved_firefly"]
