"""The Compaction page."""
