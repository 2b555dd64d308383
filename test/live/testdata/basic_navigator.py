"""Make every call of Nav2's BasicNavigator, on a robot that is docked in room.yaml."""

import math
import sys

from geometry_msgs.msg import PoseStamped
from nav2_simple_commander.robot_navigator import BasicNavigator, TaskResult
import rclpy
from std_msgs.msg import Empty

LETHAL, DOCK_NOT_IN_DB, TELEOP_TIMEOUT = 254, 901, 731


class Script:
    """Passes calls on to a BasicNavigator, and notes their names."""

    def __init__(self):
        self.node = BasicNavigator()
        self.called = set()

    def __getattr__(self, name):
        if name != 'isTaskComplete':
            print('calling', name, flush=True)
        self.called.add(name)
        return getattr(self.node, name)

    def finish(self, accepted, want=TaskResult.SUCCEEDED):
        assert accepted
        while not self.isTaskComplete():
            pass
        result = self.node.result_future.result().result
        assert self.getResult() == want, result
        return result


def pose(x, y, yaw=0.0):
    p = PoseStamped()
    p.header.frame_id = 'map'
    p.pose.position.x, p.pose.position.y = x, y
    p.pose.orientation.z, p.pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    return p


def check_path(path, goal):
    points = [(p.pose.position.x, p.pose.position.y) for p in path.poses]
    assert math.dist(points[-1], (goal.pose.position.x, goal.pose.position.y)) < 0.05
    assert max(map(math.dist, points, points[1:])) < 0.0501


def plan_and_drive(nav):
    near, far, side = pose(1.0, 1.2), pose(2.0, 1.2), pose(2.0, 1.8)
    nav.finish(nav.goToPose(near))
    assert nav.getFeedback() is not None
    check_path(nav.getPath(near, far), far)
    assert nav.getPath(near, far, planner_id='unheard_of') is None
    corner = nav.getPathThroughPoses(near, [far, side], use_start=True)
    check_path(corner, side)
    rounded = nav.smoothPath(corner, check_for_collision=True)
    check_path(rounded, side)
    nav.finish(nav.followPath(rounded))
    nav.finish(nav.goThroughPoses([far, near]))
    assert not nav.finish(nav.followWaypoints([far, near])).missed_waypoints
    assert not nav.followGpsWaypoints([])


def behave(nav):
    nav.finish(nav.driveOnHeading(0.4, 0.2))
    nav.finish(nav.backup(0.1, 0.1))
    nav.finish(nav.spin(1.0))
    assert nav.spin(60.0, time_allowance=0)
    nav.cancelTask()
    nav.finish(True, TaskResult.CANCELED)

    timed_out = nav.finish(nav.assistedTeleop(time_allowance=1), TaskResult.FAILED)
    assert timed_out.error_code == TELEOP_TIMEOUT
    preempt = nav.node.create_publisher(Empty, 'preempt_teleop', 1)
    assert nav.assistedTeleop(time_allowance=0)
    while not nav.isTaskComplete():
        preempt.publish(Empty())
    nav.finish(True)


def use_costmaps(nav):
    nav.clearAllCostmaps()
    nav.clearLocalCostmap()
    nav.clearGlobalCostmap()
    nav.clearCostmapExceptRegion(1.0)
    nav.clearCostmapAroundRobot(1.0)
    nav.clearCostmapAroundPose(pose(1.0, 1.0), 1.0)
    whole, local = nav.getGlobalCostmap(), nav.getLocalCostmap()
    assert LETHAL in whole.data and 0 in local.data


def dock(nav, at):
    unknown = nav.finish(nav.dockRobotByID('nowhere'), TaskResult.FAILED)
    assert unknown.error_code == DOCK_NOT_IN_DB and not unknown.success
    assert nav.finish(nav.dockRobotByPose(at, '')).success
    nav.finish(nav.undockRobot())
    assert nav.finish(nav.dockRobotByID('dock1')).success


def main(saved_map):
    rclpy.init()
    nav = Script()
    home = pose(0.35, 1.2, math.pi)
    nav.waitUntilNav2Active()
    nav.changeMap(saved_map)
    nav.setInitialPose(home)
    nav.lifecycleStartup()
    nav.waitUntilNav2Active(navigator='controller_server')
    nav.finish(nav.undockRobot())
    plan_and_drive(nav)
    behave(nav)
    use_costmaps(nav)
    dock(nav, home)
    nav.lifecycleShutdown()
    assert not nav.goToPose(pose(1.0, 1.2)) and not nav.undockRobot()
    for log in nav.debug, nav.info, nav.warn, nav.error:
        log('a line for the log')
    nav.destroyNode()
    other = Script()
    other.destroy_node()

    public = {name for name in vars(BasicNavigator) if not name.startswith('_')}
    assert public <= nav.called | other.called, public - nav.called - other.called
    print('all calls were made')


if __name__ == '__main__':
    main(sys.argv[1])
