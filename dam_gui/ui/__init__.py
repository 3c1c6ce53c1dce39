"""The window, its pages and its background jobs."""
