"""The shortest path, by Polyanya (Cui, Harabor and Grastien, 2017) fitted to rectangles.

A node is a *cone* of rays that leave a *root* and enter a box. A root is the start, or a corner
that a path bends round. Expanding a cone makes a root of each corner in sight, and narrows the
cone through each door.

Every cone lies within one quadrant, and is held as two slopes in that quadrant's mirrored view.
A slope is one division of two whole numbers, so rays through points in line compare equal and
no test needs a tolerance. A cone of no width is dropped: whatever its one ray would reach is
seen from the corner that it grazes.
"""

from collections.abc import Collection
from heapq import heappop, heappush
from math import dist, hypot, inf
from typing import TypeAlias

from gridsweep.navigation.mesh import QUADRANTS, WALL, Found, Mesh, Point, Quadrant
from gridsweep.navigation.views import View, mirrored_views

START = -1  # Stands for a corner, and for the root before the first.

Root: TypeAlias = tuple[float, float, float, float, View, float, int]
"""Mirrored x and y, the goal's offset from there, the view, the distance so far, the corner."""

Cone: TypeAlias = tuple[float, int, float, float, int]
"""A bound on the whole path's length, the box, the least and greatest slope, the root."""


class AnyAngle:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self.views = mirrored_views(mesh)

    def __call__(self, start: Point, goal: Point, useful: Collection[int]) -> Found:
        goal_boxes = self.mesh.boxes_at(goal)
        roots: list[Root] = []
        trail: list[tuple[Point, int]] = []  # Each root's point, and the root before it.
        shortest = {START: 0.0}  # The best distance so far to each corner.
        cones: list[Cone] = []

        def plant(point: Point, quadrant: Quadrant, cost: float, corner: int, parent: int) -> int:
            x, y = point[0] * quadrant[0], point[1] * quadrant[1]
            goal_x, goal_y = goal[0] * quadrant[0] - x, goal[1] * quadrant[1] - y
            roots.append((x, y, goal_x, goal_y, self.views[quadrant], cost, corner))
            trail.append((point, parent))
            return len(roots) - 1

        for quadrant in QUADRANTS:
            if (box := self.mesh.box_beside(start, quadrant)) != WALL:
                heappush(cones, (0.0, box, 0.0, inf, plant(start, quadrant, 0.0, START, START)))

        expanded = 0
        while True:
            _, box, low, high, root = heappop(cones)
            x, y, goal_x, goal_y, view, cost, corner = roots[root]
            if cost > shortest[corner]:
                continue  # A shorter way to its root has been found since.
            expanded += 1
            if box in goal_boxes and in_cone(goal_x, goal_y, low, high):
                return Found([*retrace(trail, root), goal], expanded)

            sights, exits = view[box]
            for corner_x, corner_y, corner, turn in sights:
                dx, dy = corner_x - x, corner_y - y
                if dx < 0 or dy < 0 or not low <= (slope := dy / dx if dx else inf) <= high:
                    continue
                if (further := cost + hypot(dx, dy)) < shortest.get(corner, inf):
                    shortest[corner] = further
                    point, quadrant, flattens, beyond = turn
                    flat, steep = (0.0, slope) if flattens else (slope, inf)  # The wall's shadow.
                    if flat < steep and beyond in useful:
                        bend = plant(point, quadrant, further, corner, root)
                        heappush(cones, (further + dist(point, goal), beyond, flat, steep, bend))

            for beyond, ax, ay, bx, by in exits:
                flat = (ay - y) / (ax - x) if ax > x else inf
                steep = (by - y) / (bx - x) if bx > x else inf
                if flat < high and steep > low and beyond in useful:
                    flat = flat if flat > low else low  # Quicker than max and min.
                    steep = steep if steep < high else high
                    if ax == bx:
                        rest = through(ax - x, flat, steep, goal_x, goal_y)
                    else:
                        rest = through(ay - y, 1 / steep, 1 / flat, goal_y, goal_x)
                    heappush(cones, (cost + rest, beyond, flat, steep, root))


def in_cone(x: float, y: float, low: float, high: float) -> bool:
    return min(x, y) >= 0 and (x == y == 0 or low <= (y / x if x else inf) <= high)


def through(door_x: float, low: float, high: float, goal_x: float, goal_y: float) -> float:
    """The shortest way from (0, 0) to the goal that meets ``x = door_x`` between two slopes."""
    beyond = abs(goal_x - door_x)  # A goal on this side is as far as its mirror image.
    slope = goal_y / (door_x + beyond)
    door_y = door_x * (low if slope < low else high if slope > high else slope)
    return hypot(door_x, door_y) + hypot(beyond, goal_y - door_y)


def retrace(trail: list[tuple[Point, int]], root: int) -> list[Point]:
    points = []
    while root != START:
        point, root = trail[root]
        points.append(point)
    return points[::-1]
