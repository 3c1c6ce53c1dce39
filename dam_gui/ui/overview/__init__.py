"""The Overview page and the forms of the safety review."""
