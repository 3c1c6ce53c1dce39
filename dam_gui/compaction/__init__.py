"""Dry density from test pits, and the verdict on a whole lift."""
