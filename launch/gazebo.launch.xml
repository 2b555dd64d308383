<?xml version="1.0"?>
<!-- Wend in Gazebo Harmonic, which the bridge starts and stops. This also takes
     the arguments of robot.launch.xml. -->
<launch>
  <arg name="world" default="flat" description="flat, empty, or a world file, map, picture or SDF file"/>
  <arg name="body" default="vacuum" description="the robot: a built-in body's name, or a file"/>
  <arg name="dock" default="" description="X,Y,YAW of the docked robot; in an SDF world it is 0,0,0 unless given"/>
  <arg name="mission" default="clean" description="the job to begin with: clean, explore or none"/>
  <arg name="gui" default="true" description="open Gazebo's window"/>
  <arg name="seed" default="1" description="the number from which the sensors' noise follows"/>
  <arg name="speed" default="1.0" description="times real time that Gazebo does not exceed"/>
  <arg name="out" default="" description="a folder for the report and the picture, written at the end"/>
  <arg name="use_gazebo_bridge" default="true" description="false leaves this node out, and Gazebo with it"/>

  <let name="body" value="vacuum" if="$(equals 'body:$(var body)' body:)"/>
  <let name="wend_hardware_arguments" value="use_gazebo_bridge:=$(var use_gazebo_bridge)
      world:=$(var world) dock:=$(var dock) gui:=$(var gui) seed:=$(var seed) speed:=$(var speed) out:=$(var out)"/>
  <include file="$(dirname)/robot.launch.xml">
    <arg name="use_sim_time" value="true"/>
  </include>

  <group if="$(var use_gazebo_bridge)">
    <push_ros_namespace namespace="$(var namespace)"/>
    <node pkg="wend" exec="gazebo_bridge" name="gazebo_bridge"
          args="--body=$(var body) --world=$(var world) --dock=$(var dock) --seed=$(var seed) --out=$(var out) --map=$(var map) --state=$(var state)"
          ros_args="--params-file $(var params)" output="screen" on_exit="shutdown">
      <param name="use_sim_time" value="true"/>
      <param name="top_speed" value="$(var speed)"/>
      <param name="gui" value="$(var gui)"/>
      <param name="urdf" value="$(var urdf)" type="str"/>
      <remap from="/tf" to="tf"/>
      <remap from="/tf_static" to="tf_static"/>
      <remap from="scan" to="$(var scan)"/>
      <remap from="odom" to="$(var odom)"/>
      <remap from="cmd_vel" to="$(var cmd_vel)"/>
    </node>
  </group>
</launch>
