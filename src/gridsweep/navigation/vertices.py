"""A* over the ends of the portals. Two are connected where they lie on the same rectangle."""

from collections import defaultdict
from collections.abc import Collection
from heapq import heappop, heappush
from math import dist, inf

from gridsweep.navigation.mesh import Found, Mesh, Point


class Vertices:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self.on_box = [{end for _, *ends in doors for end in ends} for doors in mesh.doors]
        self.boxes_at: dict[Point, list[int]] = defaultdict(list)
        for box, vertices in enumerate(self.on_box):
            for vertex in vertices:
                self.boxes_at[vertex].append(box)

    def __call__(self, start: Point, goal: Point, useful: Collection[int]) -> Found:
        goal_boxes = self.mesh.boxes_at(goal)
        shortest, before = {start: 0.0}, {}
        frontier = [(0.0, 0.0, start)]
        expanded = 0
        while True:
            _, cost, here = heappop(frontier)
            if cost > shortest[here]:
                continue
            expanded += 1
            for box in self.mesh.boxes_at(start) if here == start else self.boxes_at[here]:
                if box in goal_boxes:
                    points = [goal, here]
                    while points[-1] != start:
                        points.append(before[points[-1]])
                    return Found(points[::-1], expanded)
                for vertex in self.on_box[box] if box in useful else ():
                    further = cost + dist(here, vertex)
                    if further < shortest.get(vertex, inf):
                        shortest[vertex], before[vertex] = further, here
                        heappush(frontier, (further + dist(vertex, goal), further, vertex))
