<?xml version="1.0"?>
<!-- Wend on a robot that brings its own drivers. They offer scan, odom and the
     transform from odom to base_footprint, and take cmd_vel. -->
<launch>
  <arg name="namespace" default="" description="the robot's name, under which its nodes, topics and tf are"/>
  <arg name="params" default="$(find-pkg-share wend)/config/none.yaml" description="a parameter file, which goes over the body's"/>
  <arg name="body" default="" description="the robot: a built-in body's name, or a file; empty for one of the vacuum's size"/>
  <arg name="mission" default="none" description="the job to begin with: clean, explore or none"/>
  <arg name="map" default="" description="a map_server file that the robot finds itself on, in place of mapping and exploring"/>
  <arg name="state" default="" description="a folder in which the robot keeps its map and all else that it learns"/>
  <arg name="slam" default="true" description="false makes the mapper take odometry as true"/>
  <arg name="rviz" default="false" description="open RViz"/>
  <arg name="nav2_panel" default="false" description="give RViz the panel and the goal tool of nav2_rviz_plugins"/>
  <arg name="rviz_config" default="" description="an .rviz file of your own; empty for Wend's, zoomed to the world or the map"/>
  <arg name="listen" default="" description="HOST:PORT of the web page; empty for 127.0.0.1:8080"/>
  <arg name="mqtt" default="" description="mqtt://USER@HOST:PORT or mqtts://... of Home Assistant's broker; empty for none"/>
  <arg name="mqtt_password_file" default="" description="a file with the password of the broker's user"/>
  <arg name="mqtt_ca_file" default="" description="a PEM file with the authority that signed the broker's certificate"/>
  <arg name="mqtt_id" default="" description="the robot's name on the broker; if empty, it follows from the computer and the namespace"/>
  <arg name="urdf" default="" description="a URDF file, in place of the one that the body gives"/>
  <arg name="scan" default="scan" description="the lidar's topic"/>
  <arg name="odom" default="odom" description="the odometry's topic"/>
  <arg name="cmd_vel" default="cmd_vel" description="the topic that the wheels take"/>
  <arg name="use_sim_time" default="false" description="run on /clock"/>
  <arg name="respawn" default="false" description="start a node again if it dies"/>
  <arg name="mapper" default="wend" description="wend or slam_toolbox"/>
  <arg name="localizer" default="wend" description="wend or amcl, which needs a map"/>
  <arg name="navigator" default="wend" description="wend or nav2"/>
  <arg name="initial_pose" default="" description="X,Y,YAW of the robot on the map, for AMCL; empty if you set it in RViz"/>
  <arg name="swap_params" default="" description="a parameter file for slam_toolbox, AMCL and Nav2, which goes over Wend's for them"/>
  <arg name="use_slam_adapter" default="$(equals $(var mapper) slam_toolbox)" description="true beside a slam_toolbox that you start"/>
  <arg name="use_nav2_adapter" default="$(equals $(var navigator) nav2)" description="true beside a Nav2 that you start"/>
  <arg name="use_description" default="true" description="false leaves this node out"/>
  <arg name="use_calibrator" default="true" description="false leaves this node out"/>
  <arg name="use_base" default="true" description="false leaves this node out"/>
  <arg name="use_mapper" default="$(equals 'map:$(var map)' map:)" description="false leaves this node out"/>
  <arg name="use_localizer" default="$(not-equals 'map:$(var map)' map:)" description="false leaves this node out"/>
  <arg name="use_hazards" default="true" description="false leaves this node out"/>
  <arg name="use_rooms" default="true" description="false leaves this node out"/>
  <arg name="use_navigator" default="true" description="false leaves this node out"/>
  <arg name="use_explorer" default="true" description="false leaves this node out"/>
  <arg name="use_coverage" default="true" description="false leaves this node out"/>
  <arg name="use_bouncer" default="true" description="false leaves out this node, which only a body without a lidar has"/>
  <arg name="use_cleaner" default="true" description="false leaves this node out"/>
  <arg name="use_create3" default="true" description="false leaves this node out"/>
  <arg name="use_battery" default="true" description="false leaves this node out"/>
  <arg name="use_docking" default="true" description="false leaves this node out"/>
  <arg name="use_mission" default="true" description="false leaves this node out"/>
  <arg name="use_dashboard" default="true" description="false leaves this node out"/>
  <arg name="use_markers" default="true" description="false leaves this node out"/>
  <arg name="use_home_assistant" default="$(not-equals 'mqtt:$(var mqtt)' mqtt:)" description="true if params names the broker"/>

  <let name="params" value="$(find-pkg-share wend)/config/none.yaml" if="$(equals 'params:$(var params)' params:)"/>
  <let name="swap_params" value="$(find-pkg-share wend)/config/none.yaml" if="$(equals 'params:$(var swap_params)' params:)"/>
  <let name="use_mapper" value="false" unless="$(equals $(var mapper) wend)"/>
  <let name="use_localizer" value="false" unless="$(equals $(var localizer) wend)"/>
  <let name="use_navigator" value="false" unless="$(equals $(var navigator) wend)"/>

  <group>
    <push_ros_namespace namespace="$(var namespace)"/>

    <!-- A bad argument ends the launch here, before any node starts. The check reads them from the environment, where they
         need no quoting. A file that includes this one adds its own. -->
    <set_env name="WEND_LAUNCH_ARGUMENTS" value="
        namespace:=$(var ros_namespace) params:=$(var params) body:=$(var body) mission:=$(var mission) map:=$(var map)
        state:=$(var state) slam:=$(var slam) rviz:=$(var rviz) listen:=$(var listen) urdf:=$(var urdf) scan:=$(var scan)
        odom:=$(var odom) cmd_vel:=$(var cmd_vel) use_sim_time:=$(var use_sim_time) respawn:=$(var respawn)
        use_description:=$(var use_description) use_calibrator:=$(var use_calibrator) use_base:=$(var use_base)
        use_mapper:=$(var use_mapper) use_localizer:=$(var use_localizer) use_hazards:=$(var use_hazards)
        use_rooms:=$(var use_rooms) use_navigator:=$(var use_navigator) use_explorer:=$(var use_explorer)
        use_coverage:=$(var use_coverage) use_bouncer:=$(var use_bouncer) use_cleaner:=$(var use_cleaner)
        use_create3:=$(var use_create3) use_battery:=$(var use_battery) use_docking:=$(var use_docking)
        use_mission:=$(var use_mission) use_dashboard:=$(var use_dashboard) use_markers:=$(var use_markers)
        mqtt:=$(var mqtt) mqtt_password_file:=$(var mqtt_password_file) mqtt_ca_file:=$(var mqtt_ca_file) mqtt_id:=$(var mqtt_id)
        use_home_assistant:=$(var use_home_assistant)
        nav2_panel:=$(var nav2_panel) rviz_config:=$(var rviz_config)
        mapper:=$(var mapper) localizer:=$(var localizer) navigator:=$(var navigator) initial_pose:=$(var initial_pose)
        swap_params:=$(var swap_params) use_slam_adapter:=$(var use_slam_adapter) use_nav2_adapter:=$(var use_nav2_adapter)
        $(var wend_hardware_arguments '') $(var wend_hotel_arguments '')"/>
    <let name="has_lidar" value="$(command '&quot;$(find-pkg-prefix wend)/bin/wend&quot; check-launch' warn)"/>

    <let name="use_bouncer" value="false" if="$(var has_lidar)"/>
    <group scoped="false" unless="$(var has_lidar)">
      <let name="use_calibrator" value="false"/>
      <let name="use_mapper" value="false"/>
      <let name="use_localizer" value="false"/>
      <let name="use_hazards" value="false"/>
      <let name="use_rooms" value="false"/>
      <let name="use_navigator" value="false"/>
      <let name="use_explorer" value="false"/>
      <let name="use_coverage" value="false"/>
      <let name="use_docking" value="false"/>
    </group>

    <set_parameter name="use_sim_time" value="$(var use_sim_time)"/>
    <set_remap from="/tf" to="tf"/>
    <set_remap from="/tf_static" to="tf_static"/>
    <set_remap from="scan" to="$(var scan)"/>
    <set_remap from="odom" to="$(var odom)"/>

    <!-- Other packages' nodes come first, so that nothing has started if one is not installed. -->
    <group unless="$(equals '$(var mapper) $(var localizer) $(var navigator)' 'wend wend wend')">
      <include file="$(dirname)/swap.launch.xml"/>
    </group>
    <unset_env name="WEND_LAUNCH_ARGUMENTS"/>

    <!-- "wend rviz" writes the configuration, and then becomes rviz2. -->
    <node pkg="wend" exec="wend" exec_name="rviz" name="rviz" if="$(var rviz)" output="screen"
          args="rviz --body=$(var body) --world=$(var world '') --map=$(var map) --nav2-panel=$(var nav2_panel) --config=$(var rviz_config)"/>

    <!-- With <param from>, a mistyped path would be only a warning. -->
    <node pkg="wend" exec="description" name="description" if="$(var use_description)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen">
      <param name="urdf" value="$(var urdf)" type="str"/>
    </node>
    <node pkg="wend" exec="calibrator" name="calibrator" if="$(var use_calibrator)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen">
      <remap from="cmd_vel" to="$(var cmd_vel)"/>
    </node>
    <node pkg="wend" exec="base" name="base" if="$(var use_base)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen">
      <remap from="cmd_vel" to="$(var cmd_vel)"/>
    </node>
    <node pkg="wend" exec="mapper" name="mapper" if="$(var use_mapper)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen">
      <param name="slam" value="$(var slam)"/>
    </node>
    <node pkg="wend" exec="localizer" name="localizer" if="$(var use_localizer)" args="--body=$(var body) --map=$(var map)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="hazards" name="hazards" if="$(var use_hazards)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="rooms" name="rooms" if="$(var use_rooms)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="navigator" name="navigator" if="$(var use_navigator)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="slam_adapter" name="slam_adapter" if="$(var use_slam_adapter)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="nav2_adapter" name="nav2_adapter" if="$(var use_nav2_adapter)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="explorer" name="explorer" if="$(var use_explorer)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="coverage" name="coverage" if="$(var use_coverage)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="bouncer" name="bouncer" if="$(var use_bouncer)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="cleaner" name="cleaner" if="$(var use_cleaner)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="create3" name="create3" if="$(var use_create3)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="battery" name="battery" if="$(var use_battery)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="docking" name="docking" if="$(var use_docking)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="mission" name="mission" if="$(var use_mission)" args="--body=$(var body) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen">
      <param name="autostart" value="$(var mission)" type="str"/>
      <param name="explore" value="$(not $(or $(var use_localizer) $(equals $(var localizer) amcl)))"/>
    </node>
    <node pkg="wend" exec="dashboard" name="dashboard" if="$(var use_dashboard)"
          args="--body=$(var body) --state=$(var state) --listen=$(var listen)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="markers" name="markers" if="$(var use_markers)" args="--body=$(var body)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="home_assistant" name="home_assistant" if="$(var use_home_assistant)"
          args="--body=$(var body) --mqtt=$(var mqtt) --mqtt-password-file=$(var mqtt_password_file) --mqtt-ca-file=$(var mqtt_ca_file) --mqtt-id=$(var mqtt_id)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
  </group>
</launch>
