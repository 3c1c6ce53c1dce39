"""The Overview page and the dialogs of the safety review."""
