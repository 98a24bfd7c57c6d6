"""The core that finds the fewest rectangles."""
