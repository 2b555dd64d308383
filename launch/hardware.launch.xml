<?xml version="1.0"?>
<!-- Wend on a base that is on a serial port.
     This also takes the arguments of robot.launch.xml. -->
<launch>
  <arg name="port" default="" description="the serial device; empty for that of params, or /dev/ttyACM0"/>
  <arg name="driver" default="" description="wend, ros_arduino_bridge or create2; empty for that of params, or wend"/>
  <arg name="body" default="cleaner" description="the robot: a built-in body's name, or a file"/>
  <arg name="lidar" default="" description="MODEL:DEVICE for Wend's own lidar driver; empty if you start another"/>
  <arg name="camera" default="" description="rpicam, or a V4L2 device such as /dev/video0; empty for none"/>
  <arg name="use_serial_bridge" default="true" description="false leaves this node out"/>
  <arg name="use_lidar_driver" default="$(not-equals 'lidar:$(var lidar)' lidar:)" description="false leaves this node out"/>
  <arg name="use_camera" default="$(not-equals 'camera:$(var camera)' camera:)" description="false leaves this node out"/>

  <let name="body" value="cleaner" if="$(equals 'body:$(var body)' body:)"/>
  <let name="wend_hardware_arguments" value="use_serial_bridge:=$(var use_serial_bridge) port:=$(var port) driver:=$(var driver)
      use_lidar_driver:=$(var use_lidar_driver) lidar:=$(var lidar) use_camera:=$(var use_camera) camera:=$(var camera)"/>
  <include file="$(dirname)/robot.launch.xml"/>

  <group>
    <push_ros_namespace namespace="$(var namespace)"/>
    <set_parameter name="use_sim_time" value="$(var use_sim_time)"/>
    <set_remap from="/tf" to="tf"/>
    <set_remap from="/tf_static" to="tf_static"/>
    <set_remap from="scan" to="$(var scan)"/>
    <set_remap from="odom" to="$(var odom)"/>
    <set_remap from="cmd_vel" to="$(var cmd_vel)"/>

    <node pkg="wend" exec="serial_bridge" name="serial_bridge" if="$(var use_serial_bridge)"
          args="--body=$(var body) --port=$(var port) --driver=$(var driver)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="lidar_driver" name="lidar_driver" if="$(var use_lidar_driver)" args="--body=$(var body) --lidar=$(var lidar)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
    <node pkg="wend" exec="camera" name="camera" if="$(var use_camera)" args="--body=$(var body) --camera=$(var camera)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen"/>
  </group>
</launch>
