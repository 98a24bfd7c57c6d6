"""A* over the rectangles picks a corridor, and the funnel algorithm pulls a path tight in it."""

from collections import deque
from collections.abc import Collection
from heapq import heappop, heappush
from math import dist, inf

from gridsweep.navigation.mesh import Door, Found, Mesh, Point


class Funnel:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh

    def __call__(self, start: Point, goal: Point, useful: Collection[int]) -> Found:
        """A box counts as being where it is entered: its centre can be far off the way."""
        goal_boxes = self.mesh.boxes_at(goal)
        frontier = [(0.0, 0.0, box, start) for box in sorted(self.mesh.boxes_at(start))]
        bounds = {box: 0.0 for _, _, box, _ in frontier}
        before: dict[int, tuple[int, Door]] = {}
        done: set[int] = set()
        while True:
            _, cost, box, here = heappop(frontier)
            if box in done:
                continue
            done.add(box)
            if box in goal_boxes:
                break
            for door in self.mesh.doors[box]:
                if door.beyond in useful and door.beyond not in done:
                    entry = nearest(door, here)
                    further = cost + dist(here, entry)
                    bound = further + dist(entry, goal)
                    if bound < bounds.get(door.beyond, inf):
                        bounds[door.beyond], before[door.beyond] = bound, (box, door)
                        heappush(frontier, (bound, further, door.beyond, entry))

        corridor = []
        while box in before:
            box, door = before[box]
            corridor.append(door)
        return Found(pull_tight(start, corridor[::-1], goal), len(done))


def nearest(door: Door, point: Point) -> Point:
    _, (ax, ay), (bx, by) = door
    return sorted((ax, point[0], bx))[1], sorted((ay, point[1], by))[1]


def pull_tight(start: Point, corridor: list[Door], goal: Point) -> list[Point]:
    """The shortest path through the doors in order.

    ``path`` is settled. From its last point, the apex, a chain of corners runs to each end of
    the latest door.
    """
    path = [start]
    lefts: deque[Point] = deque()
    rights: deque[Point] = deque()

    def extend(near: deque[Point], far: deque[Point], end: Point, outward: int) -> None:
        while near and outward * bend(near[-2] if len(near) > 1 else path[-1], near[-1], end) <= 0:
            near.pop()
        while not near and far and outward * bend(path[-1], far[0], end) < 0:
            path.append(far.popleft())
        if end != path[-1]:
            near.append(end)

    for _, left, right in corridor:
        extend(lefts, rights, left, -1)
        extend(rights, lefts, right, 1)
    extend(rights, lefts, goal, 1)
    return [*path, *rights] if rights else [*path, goal]


def bend(a: Point, b: Point, c: Point) -> float:
    """Positive if the way from ``a`` by ``b`` to ``c`` turns right, and zero if it is straight."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
