"""The core that finds the fewest rectangles, by a maximum matching of the chords that cross."""
