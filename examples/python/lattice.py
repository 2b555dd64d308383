"""An explorer: wend explore --explorer lattice.py:Lattice"""

import numpy as np

import wend


class Lattice(wend.Explorer):
    """Visits each free point of a square lattice, the nearest first."""

    lattice_spacing = 1.5  # m

    def __init__(self) -> None:
        self.visited: set[tuple[float, ...]] = set()

    def next_goal(self, view: wend.View) -> tuple[float, ...] | None:
        free = view.map.centres(*np.nonzero(view.map.cells == 0))
        points = np.unique(np.round(free / self.lattice_spacing), axis=0) * self.lattice_spacing
        around = 0.25 * np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
        clear = (view.map.at(points[:, None] + around, outside=-1) == 0).all(axis=1)
        left = [tuple(point) for point in points[clear] if tuple(point) not in self.visited]
        if not left:
            return None
        goal = min(left, key=lambda point: float(np.linalg.norm(view.pose.local(point))))
        self.visited.add(goal)
        return goal
