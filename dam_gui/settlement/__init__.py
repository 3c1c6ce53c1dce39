"""Settlement forecasts from a monitoring record."""
