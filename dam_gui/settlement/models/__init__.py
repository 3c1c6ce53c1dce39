"""The forecasters, and the factors and training set that they share."""
