"""PDF and spreadsheet output."""
