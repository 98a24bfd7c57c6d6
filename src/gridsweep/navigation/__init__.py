"""Navigation meshes: grow the walls, merge the free space, and search the rectangles."""
