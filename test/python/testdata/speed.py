"""Prints the steps a second of the default environment under random actions, resets included."""

import os
import time

import gymnasium
import numpy as np

import wend.gym  # noqa: F401

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
actions = np.random.default_rng(1).uniform((0, -1), (1, 1), (30_000, 2)).astype(np.float32)
with gymnasium.make("Wend/Drive-v0") as env:
    env.reset(seed=1)
    began = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    print(round(len(actions) / (time.perf_counter() - began)))
