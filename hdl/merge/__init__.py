"""The streaming row sweep, which merges a map's cells into rectangles in one pass."""
