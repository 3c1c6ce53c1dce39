"""Dam Workbench: settlement forecasts and compaction verdicts for a dam site office."""

__version__ = "0.2.0"
