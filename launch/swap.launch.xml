<?xml version="1.0"?>
<!-- slam_toolbox, AMCL and Nav2 in place of Wend's own nodes. robot.launch.xml includes this, with its arguments. -->
<launch>
  <!-- The files in config take these from the robot's body and parameters. -->
  <let name="value" value="&quot;$(find-pkg-prefix wend)/bin/wend&quot; launch-value"/>
  <let name="base_frame" value="$(command '$(var value) base_frame')"/>
  <let name="odom_frame" value="$(command '$(var value) odom_frame')"/>
  <let name="config" value="$(find-pkg-share wend)/config"/>

  <group if="$(equals $(var mapper) slam_toolbox)">
    <!-- Its own launch file takes only one parameter file, and a set_parameter here would also reach Wend's nodes. -->
    <node pkg="slam_toolbox" exec="async_slam_toolbox_node" name="slam_toolbox" output="screen">
      <param from="$(var config)/slam_toolbox.yaml" allow_substs="true"/>
      <param from="$(var swap_params)"/>
    </node>
    <node pkg="nav2_lifecycle_manager" exec="lifecycle_manager" name="lifecycle_manager_localization" output="screen">
      <param name="node_names" value="[slam_toolbox]"/>
      <param from="$(var config)/lifecycle_manager.yaml"/>
      <param from="$(var swap_params)"/>
    </node>
  </group>

  <group if="$(equals $(var localizer) amcl)">
    <let name="initial_pose" value="$(command '$(var value) initial_pose')"/>
    <node pkg="nav2_map_server" exec="map_server" name="map_server" output="screen">
      <param name="yaml_filename" value="$(command '$(var value) map')" type="str"/>
    </node>
    <node pkg="nav2_amcl" exec="amcl" name="amcl" output="screen">
      <param from="$(var config)/amcl.yaml" allow_substs="true"/>
      <param from="$(var swap_params)"/>
    </node>
    <node pkg="nav2_lifecycle_manager" exec="lifecycle_manager" name="lifecycle_manager_localization" output="screen">
      <param name="node_names" value="[map_server, amcl]"/>
      <param from="$(var config)/lifecycle_manager.yaml"/>
      <param from="$(var swap_params)"/>
    </node>
  </group>

  <!-- Wend's base does the work of Nav2's velocity smoother and collision monitor, and Wend's docking serves dock_robot. -->
  <group if="$(equals $(var navigator) nav2)">
    <let name="radius" value="$(command '$(var value) radius')"/>
    <let name="footprint" value="$(command '$(var value) footprint')"/>
    <let name="follow_speed" value="$(command '$(var value) follow_speed')"/>
    <let name="turn_rate" value="$(command '$(var value) turn_rate')"/>
    <let name="enable_stamped_cmd_vel" value="$(command '$(var value) enable_stamped_cmd_vel')"/>
    <let name="scan_topic" value="$(command '$(var value) scan')"/>
    <let name="map_topic" value="$(command '$(var value) restricted_map')"/>
    <!-- These nodes have no name here, since launch would give it to their costmaps too. -->
    <node pkg="nav2_controller" exec="controller_server" output="screen">
      <param from="$(var config)/nav2.yaml" allow_substs="true"/>
      <param from="$(var swap_params)"/>
      <remap from="cmd_vel" to="cmd_vel_nav"/>
    </node>
    <node pkg="nav2_planner" exec="planner_server" output="screen">
      <param from="$(var config)/nav2.yaml" allow_substs="true"/>
      <param from="$(var swap_params)"/>
    </node>
    <node pkg="nav2_behaviors" exec="behavior_server" output="screen">
      <param from="$(var config)/nav2.yaml" allow_substs="true"/>
      <param from="$(var swap_params)"/>
      <remap from="cmd_vel" to="cmd_vel_behavior"/>
    </node>
    <node pkg="nav2_bt_navigator" exec="bt_navigator" output="screen">
      <param from="$(var config)/nav2.yaml" allow_substs="true"/>
      <param from="$(var swap_params)"/>
    </node>
    <node pkg="nav2_lifecycle_manager" exec="lifecycle_manager" name="lifecycle_manager_navigation" output="screen">
      <param name="node_names" value="[controller_server, planner_server, behavior_server, bt_navigator]"/>
      <param from="$(var config)/lifecycle_manager.yaml"/>
      <param from="$(var swap_params)"/>
    </node>
  </group>
</launch>
