"""A controller: wend navigate --world clutter --to 11,3 --controller carrot.py:Carrot"""

import math

import numpy as np

import wend


class Carrot(wend.Controller):
    """Steers toward a point a little way along the path. It leaves obstacles to replanning and to the base."""

    carrot_distance = 0.25  # m

    def step(self, state: wend.State) -> tuple[float, float]:
        ahead = state.pose.local(state.ahead[:, :2])
        distances = np.linalg.norm(ahead, axis=1)
        beyond = np.flatnonzero(distances > self.carrot_distance)
        x, y = ahead[beyond[0] if len(beyond) else -1]
        bearing = math.atan2(y, x)
        speed = min(state.speed_limit, math.sqrt(self.robot.acceleration * distances[-1] / 2))
        return speed * max(0, 1 - 2 * abs(bearing)), float(np.clip(3 * bearing, -state.turn_rate, state.turn_rate))
