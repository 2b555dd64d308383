"""The classes to derive from, and what each is told."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._sensing import Grid, Points, Pose, Scan


class Method:
    """Each run has an instance of its own.

    An attribute of the class that is a bool, an int, a float or a str is a parameter, which -p and a sweep can set.
    """

    rng: np.random.Generator
    """Seeded by the run, as the modules random and numpy.random are. It is there before __init__ runs."""


@dataclass(frozen=True)
class Floor:
    """What a strategy plans on."""

    stage: int
    """How many stages the strategy has planned for this floor or room."""
    robot: Pose
    radius: float
    cleaning_width: float
    map: Grid[np.int8]
    """0 is free, 100 occupied and -1 unknown."""
    dirty: Grid[np.bool_]
    """The floor that is still to be cleaned, in finer cells."""
    drivable: Grid[np.bool_]
    """Where the robot's centre fits, and can get to."""
    _ask: Callable[[str, Iterable[ArrayLike]], list[Points]] = field(repr=False)

    def order(self, strokes: Iterable[ArrayLike]) -> list[Points]:
        """Sort and reverse strokes into a short tour. Those that cannot be reached are dropped."""
        return self._ask("order", strokes)

    def outlines(self) -> list[Points]:
        """Return the closed lines on which the robot follows the walls and the furniture."""
        return self._ask("outlines", [])


class Strategy(Method, ABC):
    """A coverage path planner."""

    room_by_room: bool = False
    """Whether each room is planned by itself, and explored just before it is cleaned."""

    @abstractmethod
    def plan(self, floor: Floor) -> Iterable[ArrayLike] | None:
        """Return the strokes of the next stage, each a list of points, in the order of driving.

        Wend finds the ways between them, and then calls again. Return no strokes when the plan is complete.
        """


@dataclass(frozen=True)
class Robot:
    radius: float
    footprint: Points
    """The corners in the robot's frame. A disc has none."""
    wheel_base: float
    max_speed: float
    reverse_speed: float
    acceleration: float
    period: float
    """Seconds between two steps."""


@dataclass(frozen=True)
class State:
    """What a controller knows at one step."""

    pose: Pose
    velocity: tuple[float, float]
    """The speed and the turn rate."""
    ahead: NDArray[np.float64]
    """The rest of the path, in rows of x, y and yaw that are at most 5 cm apart."""
    speed_limit: float
    """The top speed here. It is 0 once the robot may stop."""
    turn_rate: float
    """The top turn rate."""
    gap: float
    """The least distance to keep between the footprint and any obstacle."""
    obstacles: Points
    """Points on all that stands still within a few metres."""
    movers: NDArray[np.float64]
    """People and pets, in rows of x, y, the velocity along each, and the radius."""
    scan: Scan


class Controller(Method, ABC):
    """Turns a path into commands. The navigator decides when the robot has arrived or is stuck."""

    robot: Robot
    """It is there from the first set_path on."""

    def set_path(self, path: NDArray[np.float64], state: State) -> None:
        """Take a path of x, y and yaw, before its first step and each time that it is planned anew."""

    @abstractmethod
    def step(self, state: State) -> tuple[float, float]:
        """Return the speed and the turn rate to command."""


@dataclass(frozen=True)
class View:
    """What an explorer chooses by."""

    map: Grid[np.int8]
    """0 is free, 100 occupied and -1 unknown."""
    pose: Pose
    scan: Scan
    reached: bool
    """False if the navigator has given up on the last goal."""


class Explorer(Method, ABC):
    """Chooses where to look next."""

    @abstractmethod
    def next_goal(self, view: View) -> Sequence[float] | Points | None:
        """Return x and y, and perhaps a yaw, for the navigator to drive to. Return None when the floor is explored."""
