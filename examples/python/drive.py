"""The Gymnasium environment, with a policy that turns toward the goal and drives: python drive.py"""

import math

import gymnasium
import numpy as np

import wend.gym


def policy(observation: wend.gym.Vector) -> wend.gym.Vector:
    bearing = math.atan2(observation[1], observation[0])
    return np.array([max(0, 1 - 3 * abs(bearing)), np.clip(bearing, -0.5, 0.5)], dtype=np.float32)


def main() -> None:
    episodes, arrivals = 20, 0
    with gymnasium.make("Wend/Drive-v0", world="empty") as env:
        for seed in range(episodes):
            observation, info = env.reset(seed=seed)
            ended = False
            while not ended:
                observation, _, terminated, truncated, info = env.step(policy(observation))
                ended = terminated or truncated
            arrivals += info["is_success"]
    print(f"arrived in {arrivals} of {episodes} episodes")


if __name__ == "__main__":
    main()
