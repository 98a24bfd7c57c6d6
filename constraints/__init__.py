"""Pin and clock files that the board builds read."""
