"""Poses, grids and scans."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
"""An array whose last axis is x and y."""

Cell = TypeVar("Cell", bound=np.generic)


class Pose(NamedTuple):
    x: float
    y: float
    yaw: float

    def local(self, points: ArrayLike) -> Points:
        """Return points as the robot at this pose sees them: x ahead, and y to the left."""
        cos, sin = np.cos(self.yaw), np.sin(self.yaw)
        offsets = np.asarray(points, dtype=np.float64) - (self.x, self.y)
        return np.asarray(offsets @ np.array([[cos, -sin], [sin, cos]]), dtype=np.float64)


@dataclass(frozen=True)
class Grid(Generic[Cell]):
    """Square cells, indexed [row, column]. Rows go along y and columns along x, from the corner at the origin."""

    cells: NDArray[Cell]
    origin: tuple[float, float]
    resolution: float

    def centres(self, rows: ArrayLike, columns: ArrayLike) -> Points:
        """Return the centres of cells, such as those that numpy.nonzero lists."""
        indices = np.stack(np.broadcast_arrays(columns, rows), axis=-1)
        return np.asarray((indices + 0.5) * self.resolution + self.origin, dtype=np.float64)

    def at(self, points: ArrayLike, outside: int | bool = 0) -> NDArray[Cell]:
        """Return the cell under each point."""
        indices = np.floor((np.asarray(points, dtype=np.float64) - self.origin) / self.resolution).astype(int)
        columns, rows = indices[..., 0], indices[..., 1]
        height, width = self.cells.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        found = self.cells[rows.clip(0, height - 1), columns.clip(0, width - 1)]
        return np.where(inside, found, outside).astype(self.cells.dtype)


@dataclass(frozen=True)
class Scan:
    """The lidar's latest sweep, in its own frame. A ray without a return has an infinite range."""

    angles: NDArray[np.float64]
    ranges: NDArray[np.float32]

    def points(self) -> Points:
        """Return where the rays have hit something."""
        hit = np.isfinite(self.ranges)
        directions = np.stack([np.cos(self.angles[hit]), np.sin(self.angles[hit])], axis=-1)
        return np.asarray(directions * self.ranges[hit, None], dtype=np.float64)
