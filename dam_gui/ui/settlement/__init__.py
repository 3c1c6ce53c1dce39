"""The Settlement page."""
