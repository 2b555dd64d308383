"""For each line of ROS 2 arguments, print what becomes of the node nav and its topic scan."""

import sys

import rclpy

rclpy.init(args=[])
for line in sys.argv[1:]:
    node = rclpy.create_node("nav", cli_args=["--ros-args", *line.split()])
    print(f"{line}: {node.get_fully_qualified_name()} {node.resolve_topic_name('scan')}")
    node.destroy_node()
