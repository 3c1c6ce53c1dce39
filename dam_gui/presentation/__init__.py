"""Results as labels, sentences, tables and plots, for the screen and for paper."""
