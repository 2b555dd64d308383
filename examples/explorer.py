#!/usr/bin/env python3
"""An explorer that stands in for Wend's own. It visits each free point of a square lattice."""

import math
import signal
import threading
import time
from collections.abc import Callable

import rclpy
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from wend_msgs.action import Explore

Point = tuple[float, float]

SPACING = 1.0  # m
CLEARANCE = 0.25  # m
POLL = 0.05  # s
INPUT_TIMEOUT = 15.0  # s for the map to come, or the navigator to answer
VISIT_TIMEOUT = 120.0  # s to reach one point, after which it is skipped
CANCEL_TIMEOUT = 2.0  # s


class Interrupted(Exception):
    """The goal was canceled, or the program is ending."""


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
        self.stopping = False
        self.busy = threading.Lock()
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
        result = Explore.Result()
        try:
            with self.busy:
                self.visit_all(job, result)
            job.succeed()
        except (Interrupted, TimeoutError) as error:
            if job.is_cancel_requested:
                job.canceled()
            else:
                result.error_msg = str(error)
                self.get_logger().error(result.error_msg)
                job.abort()
        return result

    def visit_all(self, job: ServerGoalHandle, result: Explore.Result) -> None:
        if not job.request.resume:
            self.visited.clear()
        self.wait(job, lambda: self.floor is not None, INPUT_TIMEOUT, "no map comes")
        last = (0.0, 0.0)
        while self.floor and (points := clear_points(self.floor) - self.visited):
            last = min(points, key=lambda point: math.dist(point, last))
            self.visit(last, job)
            self.visited.add(last)
            result.visits += 1
            job.publish_feedback(Explore.Feedback(mapped_m2=self.floor.data.count(0) * self.floor.info.resolution ** 2))

    def visit(self, point: Point, job: ServerGoalHandle) -> None:
        self.wait(job, self.navigator.server_is_ready, INPUT_TIMEOUT, "nobody serves navigate_to_pose")
        self.get_logger().info(f"going to {point}")
        goal = NavigateToPose.Goal()
        goal.pose.header.frame_id = "map"
        goal.pose.pose.position.x, goal.pose.pose.position.y = point
        sent = self.navigator.send_goal_async(goal)
        # This wait cannot be interrupted, since a goal can be canceled only once it has been accepted.
        if not wait_until(sent.done, INPUT_TIMEOUT):
            raise TimeoutError("the navigator does not answer")
        trip = sent.result()
        if not trip.accepted:
            self.get_logger().warning(f"the navigator refuses {point}")
            return
        arrival = trip.get_result_async()
        try:
            self.wait(job, arrival.done, VISIT_TIMEOUT, f"{point} takes too long")
        except TimeoutError as error:
            self.get_logger().warning(str(error))
        finally:
            if not arrival.done():
                wait_until(trip.cancel_goal_async().done, CANCEL_TIMEOUT)

    def wait(self, job: ServerGoalHandle, condition: Callable[[], bool], seconds: float, problem: str) -> None:
        if not wait_until(lambda: self.stopping or job.is_cancel_requested or condition(), seconds):
            raise TimeoutError(problem)
        if self.stopping or job.is_cancel_requested:
            raise Interrupted("the explorer was shut down")


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL)
    return True


def main() -> None:
    # At Ctrl-C, rclpy's own handler would close the node before it has stopped the robot.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    explorer = Explorer()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(explorer, "stopping", True))
    executor = MultiThreadedExecutor(num_threads=3)
    executor.add_node(explorer)
    while not explorer.stopping or explorer.busy.locked():
        executor.spin_once(timeout_sec=POLL)
    # The result of a goal that has just ended is still to be sent.
    executor.spin_until_future_complete(Future(), timeout_sec=0.5)
    executor.shutdown()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
