"""A Gymnasium environment in which a robot learns to drive to a goal. Importing this registers it as Wend/Drive-v0."""

import math
import os
import subprocess
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _wire

Vector = NDArray[np.float32]

PERIOD = 0.1
"""Simulated seconds in a step."""

ARRIVAL_REWARD = 10.0
COLLISION_REWARD = -10.0
STEP_REWARD = -0.01


class DriveEnv(gymnasium.Env[Vector, Vector]):
    """Wend's simulator, with a policy in place of all the nodes.

    An action is the speed and the turn rate, each as a share of the body's top one, from -1 to 1.
    An observation is the goal's x and y in the robot's frame, the speed, the turn rate, and then the lidar's ranges
    at the angles in `angles`. All but the ranges come from odometry.
    The reward is the metres by which the robot truly got nearer to the goal, plus this module's constants.
    An episode ends at the goal or at the first collision.

    The program wend must be on the PATH, or be named by the environment variable WEND.
    """

    def __init__(self, world: str = "clutter", body: str = "vacuum", sensors: str = "ideal", within: float = 0.25,
                 parameters: Mapping[str, object] | None = None, render_mode: None = None) -> None:
        if render_mode is not None:
            raise ValueError("render_mode: this environment does not render; info has the true pose")
        command = [os.environ.get("WEND", "wend"), "gym", f"--world={world}", f"--body={body}", f"--sensors={sensors}"]
        command += [f"--param={name}:={value}" for name, value in (parameters or {}).items()]
        pipe = subprocess.PIPE
        try:
            # In a session of its own, the simulator outlives a Ctrl-C that the training loop handles.
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        except FileNotFoundError:
            raise FileNotFoundError(f"{command[0]}: no such program; put wend on the PATH, or set WEND") from None
        robot = self._receive()
        _wire.check_version(robot["version"])
        self.angles: NDArray[np.float64] = robot["first"] + robot["step"] * np.arange(robot["rays"])
        self._within = within
        self._top = (robot["max_speed"], robot["max_turn_rate"])
        self._distance: float | None = None

        # The room above the top speeds is for the odometry's noise.
        limits = [robot["extent"]] * 2 + [2 * top for top in self._top] + [robot["range"]] * robot["rays"]
        self._high = np.array(limits, np.float32)
        self._low = np.concatenate([-self._high[:4], np.zeros(robot["rays"], np.float32)])
        self.observation_space = gymnasium.spaces.Box(self._low, self._high)
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        """Begin an episode. The options `start` (x, y and yaw) and `goal` (x and y) replace those that are drawn."""
        super().reset(seed=seed)
        request: dict[str, Any] = {"seed": int(self.np_random.integers(2**53))}
        for name, size in ("start", 3), ("goal", 2):
            if options and name in options:
                request[name] = [float(value) for value in options[name]]
                if len(request[name]) != size or not all(map(math.isfinite, request[name])):
                    raise ValueError(f"{name}: give {size} finite numbers")
        self._distance = None
        observation, info = self._exchange(request)
        self._distance = info["distance"]
        return observation, info

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        if self._distance is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        speed, turn = np.asarray(action, dtype=np.float64).tolist()
        if math.isnan(speed + turn):
            raise ValueError(f"the action must be two numbers; got {action}")
        command = [max(-1.0, min(speed, 1.0)) * self._top[0], max(-1.0, min(turn, 1.0)) * self._top[1]]
        observation, info = self._exchange({"action": command})
        reward = self._distance - info["distance"] + STEP_REWARD
        reward += ARRIVAL_REWARD * info["is_success"] + COLLISION_REWARD * info["collided"]
        self._distance = info["distance"]
        return observation, reward, info["is_success"] or info["collided"], False, info

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()

    def _exchange(self, request: dict[str, Any]) -> tuple[Vector, dict[str, Any]]:
        assert self._process.stdin
        _wire.send(self._process.stdin, request)
        answer = self._receive()
        observation = _wire.array(answer["sensed"], "<f4")
        # Unlike clip, fmin turns a reading that is not a number into the top range.
        np.maximum(np.fmin(observation, self._high, out=observation), self._low, out=observation)
        x, y, yaw, distance = answer["truth"]
        collided = answer["collided"]
        arrived = distance <= self._within and not collided
        return observation, {"pose": (x, y, yaw), "distance": distance, "collided": collided, "is_success": arrived}

    def _receive(self) -> Any:
        assert self._process.stdout
        try:
            answer = _wire.receive(self._process.stdout)
        except EOFError:
            raise RuntimeError(self._process.communicate()[1].decode().strip() or "wend has ended") from None
        if "error" in answer:
            raise ValueError(answer["error"])
        return answer


gymnasium.register("Wend/Drive-v0", entry_point="wend.gym:DriveEnv", max_episode_steps=1000)
