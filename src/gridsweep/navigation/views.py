"""The mesh mirrored four ways, so that the any-angle search need only look right and down."""

from typing import NamedTuple, TypeAlias

import numpy as np

from gridsweep.navigation.mesh import QUADRANTS, WALL, Mesh, Point, Quadrant


class Turn(NamedTuple):
    """One of the two ways round a wall's corner."""

    point: Point
    quadrant: Quadrant
    """Where a path heads, both before and after the corner."""

    flattens: bool
    """Whether the path bends towards the horizontal, or else towards the vertical."""

    box: int
    """The box that it enters."""


Sight: TypeAlias = tuple[float, float, int, Turn]
"""A corner's mirrored x and y, its number, and the way round it."""

Exit: TypeAlias = tuple[int, float, float, float, float]
"""The box beyond a door, then the mirrored x and y of the door's flatter and steeper ends."""

View: TypeAlias = list[tuple[list[Sight], list[Exit]]]
"""For each box, what a ray that crosses it may come to."""


def mirrored_views(mesh: Mesh) -> dict[Quadrant, View]:
    views: dict[Quadrant, View] = {
        quadrant: [([], []) for _ in mesh.doors] for quadrant in QUADRANTS
    }
    for (flip_x, flip_y), view in views.items():
        for (_, exits), doors in zip(view, mesh.doors, strict=True):
            for beyond, left, right in doors:
                (ax, ay), (bx, by) = (left, right) if flip_x == flip_y else (right, left)
                ax, ay, bx, by = ax * flip_x, ay * flip_y, bx * flip_x, by * flip_y
                if ay < by or ax > bx:  # On the box's right side, or on its bottom.
                    exits.append((beyond, ax, ay, bx, by))

    for corner, (point, boxes) in enumerate(corners(mesh)):
        wall_x, wall_y = next(quadrant for quadrant in QUADRANTS if boxes[quadrant] == WALL)
        for x, y in ((wall_x, -wall_y), (-wall_x, wall_y)):
            turn = Turn(point, (x, y), x == wall_x, boxes[x, y])
            # A ray that comes along the wall's face belongs to the quadrant away from the wall.
            for flip_x, flip_y in ((x, y), (-wall_x, -wall_y)):
                sights, _ = views[flip_x, flip_y][boxes[-x, -y]]
                sights.append((point[0] * flip_x, point[1] * flip_y, corner, turn))
    return views


def corners(mesh: Mesh) -> list[tuple[Point, dict[Quadrant, int]]]:
    """Each point with a wall in just one quadrant, and what lies in each of the four."""
    side = {-1: slice(None, -1), 1: slice(1, None)}
    around = [mesh.owner[side[y], side[x]] for x, y in QUADRANTS]
    rows, columns = np.nonzero(np.sum([boxes == WALL for boxes in around], 0, np.uint8) == 1)
    found = np.column_stack([columns, rows, *(boxes[rows, columns] for boxes in around)])
    return [
        ((mesh.xs[column], mesh.ys[row]), dict(zip(QUADRANTS, boxes, strict=True)))
        for column, row, *boxes in found.tolist()
    ]
