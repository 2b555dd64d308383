"""A coverage strategy: wend clean --strategy slant.py:Slant"""

import numpy as np

import wend


class Slant(wend.Strategy):
    """Drives parallel lanes at an angle to the map, and then follows the walls."""

    lane_angle = 0.0  # rad

    def plan(self, floor: wend.Floor) -> list[wend.Points]:
        if floor.stage == 0:
            return floor.order(self.lanes(floor))
        return floor.order(floor.outlines()) if floor.stage == 1 else []

    def lanes(self, floor: wend.Floor) -> list[wend.Points]:
        dirt = floor.dirty.centres(*np.nonzero(floor.dirty.cells))
        centre = dirt.mean(axis=0)
        reach = np.linalg.norm(dirt - centre, axis=1).max()
        along = np.array([np.cos(self.lane_angle), np.sin(self.lane_angle)])
        across = np.array([-along[1], along[0]])
        lanes = []
        for offset in np.arange(-reach, reach, 0.9 * floor.cleaning_width):
            line = centre + offset * across + np.outer(np.arange(-reach, reach, 0.05), along)
            changes = np.flatnonzero(np.diff(floor.drivable.at(line), prepend=False, append=False))
            lanes += [line[start:end] for start, end in changes.reshape(-1, 2)]
        return lanes
