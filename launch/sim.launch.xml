<?xml version="1.0"?>
<!-- Wend in its own simulator. This also takes the arguments of robot.launch.xml. -->
<launch>
  <arg name="world" default="flat" description="flat, empty, hazards, or a world file, map or picture"/>
  <arg name="body" default="vacuum" description="the robot: a built-in body's name, or a file"/>
  <arg name="sensors" default="ideal" description="ideal has exact odometry; realistic drifts; harsh has the flaws of cheap hardware too"/>
  <arg name="slam" default="$(not-equals $(var sensors) ideal)" description="false makes the mapper take odometry as true"/>
  <arg name="seed" default="1" description="the number from which the simulator's noise follows"/>
  <arg name="speed" default="1.0" description="times real time at which the simulator runs"/>
  <arg name="out" default="" description="a folder for the report and the picture, written at the end"/>
  <arg name="use_simulator" default="true" description="false leaves this node out"/>

  <let name="body" value="vacuum" if="$(equals 'body:$(var body)' body:)"/>
  <let name="wend_hardware_arguments" value="use_simulator:=$(var use_simulator)
      world:=$(var world) sensors:=$(var sensors) seed:=$(var seed) speed:=$(var speed) out:=$(var out)"/>
  <include file="$(dirname)/robot.launch.xml">
    <arg name="use_sim_time" value="true"/>
  </include>

  <group if="$(var use_simulator)">
    <push_ros_namespace namespace="$(var namespace)"/>
    <node pkg="wend" exec="simulator" name="simulator"
          args="--body=$(var body) --world=$(var world) --sensors=$(var sensors) --seed=$(var seed) --out=$(var out) --map=$(var map) --state=$(var state)"
          ros_args="--params-file $(var params)" output="screen" on_exit="shutdown">
      <param name="use_sim_time" value="true"/>
      <param name="real_time_factor" value="$(var speed)"/>
      <remap from="/tf" to="tf"/>
      <remap from="/tf_static" to="tf_static"/>
      <remap from="scan" to="$(var scan)"/>
      <remap from="odom" to="$(var odom)"/>
      <remap from="cmd_vel" to="$(var cmd_vel)"/>
    </node>
  </group>
</launch>
