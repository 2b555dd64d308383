<?xml version="1.0"?>
<package format="3">
  <name>wend</name>
  <version>0.1.0</version>
  <description>A navigation stack for indoor service robots: mapping, exploration, cleaning and docking.</description>
  <maintainer email="wend@example.invalid">The Wend project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <build_depend>golang-go</build_depend>
  <depend>rcl</depend>
  <depend>rcl_action</depend>
  <depend>wend_msgs</depend>
  <exec_depend>common_interfaces</exec_depend>
  <exec_depend>geographic_msgs</exec_depend>
  <exec_depend>irobot_create_msgs</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>launch_xml</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend condition="$ROS_DISTRO == humble">opennav_docking_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rmf_door_msgs</exec_depend>
  <exec_depend>rmf_lift_msgs</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
