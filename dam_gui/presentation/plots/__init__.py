"""Each figure, once, for the screen and the PDF."""
