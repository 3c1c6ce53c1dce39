"""The density models of a zone, and their cross-validation."""
