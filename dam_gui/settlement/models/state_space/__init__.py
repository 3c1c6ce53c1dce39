"""Bayesian regression whose errors drift, by a Kalman filter."""
