"""What turns the device into a whole chip: the board table, PLLs, resets and pins."""
