"""The quality of the fill over many lifts, zone by zone."""
