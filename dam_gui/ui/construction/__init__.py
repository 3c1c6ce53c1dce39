"""The Construction page."""
