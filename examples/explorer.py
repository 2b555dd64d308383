#!/usr/bin/env python3
"""An explorer that stands in for Wend's own. It visits each free point of a square lattice."""

import math
import time

import rclpy
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from wend_msgs.action import Explore

Point = tuple[float, float]

SPACING = 1.0  # m
CLEARANCE = 0.25  # m
POLL = 0.05  # s


def clear_points(floor: OccupancyGrid) -> set[Point]:
    """Return the lattice points that have only free cells around them."""
    info, origin = floor.info, floor.info.origin.position
    reach = round(CLEARANCE / info.resolution)

    def lattice(start: float, cells: int) -> list[tuple[float, int]]:
        first, last = start + CLEARANCE, start + (cells - 1) * info.resolution - CLEARANCE
        places = (i * SPACING for i in range(math.ceil(first / SPACING), math.floor(last / SPACING) + 1))
        return [(place, round((place - start) / info.resolution)) for place in places]

    return {
        (x, y)
        for x, column in lattice(origin.x, info.width)
        for y, row in lattice(origin.y, info.height)
        if not any(
            any(floor.data[r * info.width + column - reach:r * info.width + column + reach])
            for r in range(row - reach, row + reach)
        )
    }


class Explorer(Node):
    def __init__(self) -> None:
        super().__init__("lattice_explorer")
        self.floor: OccupancyGrid | None = None
        self.visited: set[Point] = set()
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(OccupancyGrid, "map", self.keep, latched)
        self.navigator = ActionClient(self, NavigateToPose, "navigate_to_pose")
        # The mission cancels this goal to pause or recharge, and then sends one with resume.
        self.server = ActionServer(
            self, Explore, "explore", self.explore,
            cancel_callback=lambda _: CancelResponse.ACCEPT, callback_group=ReentrantCallbackGroup(),
        )

    def keep(self, floor: OccupancyGrid) -> None:
        self.floor = floor

    def explore(self, job: ServerGoalHandle) -> Explore.Result:
        if not job.request.resume:
            self.visited.clear()
        result, last = Explore.Result(), (0.0, 0.0)
        while rclpy.ok() and not job.is_cancel_requested:
            if self.floor is None or not self.navigator.server_is_ready():
                time.sleep(POLL)
            elif points := clear_points(self.floor) - self.visited:
                last = min(points, key=lambda point: math.dist(point, last))
                self.visit(last, job)
                result.visits += 1
                job.publish_feedback(Explore.Feedback(
                    mapped_m2=self.floor.data.count(0) * self.floor.info.resolution ** 2))
            else:
                job.succeed()
                return result
        if job.is_cancel_requested:
            job.canceled()
        return result

    def visit(self, point: Point, job: ServerGoalHandle) -> None:
        self.get_logger().info(f"going to {point}")
        goal = NavigateToPose.Goal()
        goal.pose.header.frame_id = "map"
        goal.pose.pose.position.x, goal.pose.pose.position.y = point
        sent = self.navigator.send_goal_async(goal)
        while rclpy.ok() and not sent.done():
            time.sleep(POLL)
        arrival = sent.result().get_result_async()
        while rclpy.ok() and not arrival.done():
            if job.is_cancel_requested:
                sent.result().cancel_goal_async()
                return
            time.sleep(POLL)
        self.visited.add(point)


if __name__ == "__main__":
    rclpy.init()
    try:
        rclpy.spin(Explorer(), MultiThreadedExecutor(num_threads=3))
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
