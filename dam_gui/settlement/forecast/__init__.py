"""The backtest, the ensemble and its band, scenarios and final settlement."""
