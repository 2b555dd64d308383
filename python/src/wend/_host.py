"""Holds an instance of a user's class, and answers the calls that the program wend makes to it."""

import importlib.util
import inspect
import math
import os
import random
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _wire
from ._methods import Controller, Explorer, Floor, Robot, State, Strategy, View
from ._sensing import Points, Pose

KINDS = {"strategy": Strategy, "controller": Controller, "explorer": Explorer}


class Misuse(Exception):
    """A mistake that its message explains, so that it needs no traceback."""


def numbers(value: object, sizes: tuple[int, ...], axes: int, wanted: str) -> NDArray[np.float64]:
    """Return a value as finite numbers, of which the last of so many axes has one of the sizes."""
    try:
        result = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError):
        result = np.empty(0)
    if result.ndim != axes or result.shape[-1] not in sizes or not np.isfinite(result).all():
        raise Misuse(f"{wanted}, in finite numbers; got {value!r:.60}")
    return result


def strokes(lines: Iterable[ArrayLike] | None) -> list[Any]:
    return [numbers(line, (2,), 2, "a stroke must be a list of x and y").tolist()
            for line in (() if lines is None else lines)]


def load_module(path: Path) -> Any:
    spec = importlib.util.spec_from_file_location(f"wend_method_{path.stem}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise Misuse("there is no such file")
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    sys.path.insert(0, str(path.resolve().parent))
    spec.loader.exec_module(module)
    return module


def parameters(cls: type) -> list[dict[str, Any]]:
    found = []
    for name, value in inspect.getmembers(cls):
        plain = type(value) in (bool, int, str) or type(value) is float and math.isfinite(value)
        if plain and not name.startswith("_") and name != "room_by_room":
            found.append({"name": name, "type": type(value).__name__, "value": value})
    return found


class Host:
    """Its public methods are the calls, with the names and arguments that the program sends."""

    def __init__(self, calls: IO[bytes], answers: IO[bytes]) -> None:
        self._calls, self._answers = calls, answers
        self._class: Any = None
        self._method: Any = None
        self._seed = 0
        self._obstacles: Points = np.empty((0, 2))

    def load(self, version: int, kind: str, file: str, name: str, seed: int) -> dict[str, Any]:
        _wire.check_version(version)
        self._seed = seed
        self._reseed()
        base = KINDS[kind]
        classes = {known: cls for known, cls in inspect.getmembers(load_module(Path(file)), inspect.isclass)
                   if issubclass(cls, base) and cls is not base}
        if name not in classes:
            raise Misuse(f"write FILE.py:CLASS, with a class that derives from wend.{base.__name__}; "
                         f"the file has {', '.join(classes) or 'none'}")
        self._class = classes[name]
        room_by_room = bool(getattr(self._class, "room_by_room", False))
        return {"room_by_room": room_by_room, "parameters": parameters(self._class)}

    def start(self, parameters: dict[str, Any]) -> None:
        for name, value in parameters.items():
            # JSON has lost the difference between 1.0 and 1.
            setattr(self._class, name, type(getattr(self._class, name))(value))
        self._reseed()
        self._class.rng = np.random.default_rng(self._seed)
        self._method = self._class()

    def _reseed(self) -> None:
        random.seed(self._seed)
        np.random.seed(self._seed % 2**32)

    def plan(self, stage: int, robot: list[float], radius: float, cleaning_width: float, **grids: Any) -> list[Any]:
        floor = Floor(stage, Pose(*robot), radius, cleaning_width, _wire.grid(grids["map"], "i1"),
                      _wire.grid(grids["dirty"], "?"), _wire.grid(grids["drivable"], "?"), self._ask)
        return strokes(self._method.plan(floor))

    def _ask(self, question: str, about: Iterable[ArrayLike]) -> list[Points]:
        _wire.send(self._answers, {"ask": question, "about": strokes(about)})
        return [_wire.rows(line, 2) for line in _wire.receive(self._calls)]

    def set_path(self, robot: dict[str, Any], path: str, state: dict[str, Any]) -> None:
        robot["footprint"] = _wire.rows(robot["footprint"], 2)
        self._method.robot = Robot(**robot)
        self._method.set_path(_wire.rows(path, 3), self._state(state))

    def step(self, state: dict[str, Any]) -> Any:
        command = self._method.step(self._state(state))
        return numbers(command, (2,), 1, "step must return a speed and a turn rate").tolist()

    def _state(self, s: dict[str, Any]) -> State:
        if "obstacles" in s:
            self._obstacles = _wire.rows(s["obstacles"], 2)
        return State(Pose(*s["pose"]), tuple(s["velocity"]), _wire.rows(s["ahead"], 3), s["speed_limit"],
                     s["turn_rate"], s["gap"], self._obstacles, _wire.rows(s["movers"], 5), _wire.scan(s["scan"]))

    def next_goal(self, pose: list[float], reached: bool, **sensed: Any) -> Any:
        view = View(_wire.grid(sensed["map"], "i1"), Pose(*pose), _wire.scan(sensed["scan"]), reached)
        chosen = self._method.next_goal(view)
        if chosen is None:
            return None
        goal = numbers(chosen, (2, 3), 1, "next_goal must return None, or x, y and perhaps a yaw").tolist()
        heading = math.atan2(goal[1] - view.pose.y, goal[0] - view.pose.x)
        return [*goal, heading][:3]


def describe(error: Exception) -> str:
    """Print an error's traceback, and return one line on it."""
    if isinstance(error, Misuse):
        return str(error)
    traceback.print_exc()
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if isinstance(error, SyntaxError) else f" ({Path(place.filename).name}, line {place.lineno})"
    return f"{type(error).__name__}: {error}{where}"


def main() -> None:
    # What the user's code prints or reads must not meet the protocol.
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    host = Host(calls, answers)
    while True:
        try:
            request = _wire.receive(calls)
        except EOFError:
            return
        try:
            answer = {"result": getattr(host, request["call"])(**request["arguments"])}
        except Exception as error:
            answer = {"error": describe(error)}
        _wire.send(answers, answer)
