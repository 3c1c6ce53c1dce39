"""Test pits: gradation, statistics and the choice of inputs."""
