"""The Data page and the import wizard."""
