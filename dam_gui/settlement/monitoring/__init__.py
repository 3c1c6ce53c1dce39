"""Judging new readings: one-step prediction, limits, neighbours and alarms."""
