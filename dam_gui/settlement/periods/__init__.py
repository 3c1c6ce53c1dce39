"""What a month or a year of readings adds up to."""
