"""Rule out dead ends before a search starts.

A pocket is a part of the mesh that hangs on the rest by one box. That box is convex, so a
shortest path never leaves it for the pocket only to come back. Pockets are the biconnected
components of the neighbour graph, and they nest as a tree.
"""

from itertools import product

from gridsweep.navigation.mesh import Mesh

NOWHERE = -1


class Pockets:
    """The tree of a mesh's pockets. Each goes by the first of its boxes that was walked."""

    def __init__(self, mesh: Mesh) -> None:
        parents, depths, shallowest = walk(mesh)
        self.pocket_of: dict[int, int] = {NOWHERE: NOWHERE}
        self.outer: dict[int, int] = {}
        self.boxes: dict[int, list[int]] = {}
        for box, parent in parents.items():
            hangs_on_parent = shallowest[box] >= depths[box] - 1
            if hangs_on_parent:
                self.outer[box], self.boxes[box] = self.pocket_of[parent], [parent]
            self.pocket_of[box] = box if hangs_on_parent else self.pocket_of[parent]
            self.boxes[self.pocket_of[box]].append(box)

    def between(self, starts: set[int], goals: set[int]) -> set[int]:
        """The boxes that a shortest path might cross; none if the goals are cut off."""
        useful: set[int] = set()
        for first, second in product(map(self.around, starts), map(self.around, goals)):
            shared = set(first).intersection(second)
            if shared:
                for pocket in first[: len(first) - len(shared) + 1] + second[: -len(shared)]:
                    useful.update(self.boxes[pocket])
        return useful

    def around(self, box: int) -> list[int]:
        """The pockets that a box lies in, from the innermost out."""
        nest, pocket = [], self.pocket_of[box]
        while pocket != NOWHERE:
            nest.append(pocket)
            pocket = self.outer[pocket]
        return nest


def walk(mesh: Mesh) -> tuple[dict[int, int], dict[int, int], dict[int, int]]:
    """Go depth first, and give each box, in the order met, its parent and depth.

    The third result is the least depth that a box, or any below it, has a door to.
    """
    parents: dict[int, int] = {}
    depths = {NOWHERE: -1}
    stack = [(box, NOWHERE) for box in range(len(mesh.doors))]
    while stack:
        box, parent = stack.pop()
        if box not in parents:
            parents[box], depths[box] = parent, depths[parent] + 1
            stack += [(door.beyond, box) for door in mesh.doors[box]]

    shallowest = dict(depths)
    for box, parent in reversed(parents.items()):
        shallowest[box] = min([shallowest[box], *(depths[door.beyond] for door in mesh.doors[box])])
        shallowest[parent] = min(shallowest[parent], shallowest[box])
    return parents, depths, shallowest
