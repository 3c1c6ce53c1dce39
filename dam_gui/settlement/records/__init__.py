"""Readings and loads, and what may be wrong with them."""
