<?xml version="1.0"?>
<!-- Nav2 with MPPI, and slam_toolbox, with none of Wend's nodes. Their own parameter files go under ours. -->
<launch>
  <let name="defaults" value="$(find-pkg-share nav2_bringup)/params/nav2_params.yaml"/>
  <set_parameter name="use_sim_time" value="true"/>
  <node pkg="nav2_controller" exec="controller_server" output="screen">
    <param from="$(var defaults)"/><param from="$(dirname)/jackal.yaml"/><param from="$(dirname)/$(var tuning).yaml"/>
  </node>
  <node pkg="nav2_planner" exec="planner_server" output="screen">
    <param from="$(var defaults)"/><param from="$(dirname)/jackal.yaml"/><param from="$(dirname)/$(var tuning).yaml"/>
  </node>
  <node pkg="nav2_behaviors" exec="behavior_server" output="screen">
    <param from="$(var defaults)"/><param from="$(dirname)/jackal.yaml"/><param from="$(dirname)/$(var tuning).yaml"/>
  </node>
  <node pkg="nav2_bt_navigator" exec="bt_navigator" output="screen">
    <param from="$(var defaults)"/><param from="$(dirname)/jackal.yaml"/><param from="$(dirname)/$(var tuning).yaml"/>
  </node>
  <node pkg="nav2_lifecycle_manager" exec="lifecycle_manager" output="screen">
    <param name="node_names" value="[controller_server, planner_server, behavior_server, bt_navigator]"/>
    <param name="autostart" value="true"/>
  </node>
  <include file="$(find-pkg-share slam_toolbox)/launch/online_async_launch.py"/>
</launch>
