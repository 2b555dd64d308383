<?xml version="1.0"?>
<!-- The courier in a building: in Wend's simulator, in Gazebo, or on a robot with
     its own drivers. This also takes the arguments of robot.launch.xml. -->
<launch>
  <arg name="world" default="hotel" description="hotel, grand_hotel, or a building file"/>
  <arg name="robot" default="sim" description="sim, gazebo or external"/>
  <arg name="body" default="courier" description="the robot: a built-in body's name, or a file"/>
  <arg name="order" default="best" description="best, nearest or given"/>
  <arg name="state" default="" description="the folder of the queue; empty for ~/.local/state/wend and the namespace"/>
  <arg name="mission" default="none" description="only none: in a building the robot delivers"/>
  <arg name="fleet" default="false" description="true takes orders and turns from a dispatcher; give each robot its own namespace"/>
  <arg name="home_dock" default="1" description="which of the building's docks is this robot's"/>
  <arg name="lift_supervisor" default="false" description="true if Open-RMF's lift supervisor runs"/>
  <arg name="door_supervisor" default="false" description="true if Open-RMF's door supervisor runs"/>
  <arg name="use_delivery" default="true" description="false leaves this node out"/>
  <arg name="use_dispatcher" default="false" description="true also runs the fleet's one dispatcher here"/>

  <let name="body" value="courier" if="$(equals 'body:$(var body)' body:)"/>
  <let name="wend_hotel_arguments" value="use_delivery:=$(var use_delivery) use_dispatcher:=$(var use_dispatcher)
      robot:=$(var robot) world:=$(var world) order:=$(var order)
      fleet:=$(var fleet) home_dock:=$(var home_dock) lift_supervisor:=$(var lift_supervisor) door_supervisor:=$(var door_supervisor)"/>
  <let name="use_localizer" value="true"/>
  <let name="use_mapper" value="false"/>
  <let name="use_explorer" value="false"/>
  <let name="use_coverage" value="false"/>
  <let name="use_cleaner" value="false"/>
  <let name="use_rooms" value="false"/>
  <let name="use_hazards" value="false"/>
  <let name="use_battery" value="false"/>
  <let name="use_mission" value="false"/>
  <include file="$(dirname)/sim.launch.xml" if="$(equals $(var robot) sim)"/>
  <include file="$(dirname)/gazebo.launch.xml" if="$(equals $(var robot) gazebo)"/>
  <include file="$(dirname)/robot.launch.xml" unless="$(or $(equals $(var robot) sim) $(equals $(var robot) gazebo))"/>

  <group if="$(var use_delivery)">
    <push_ros_namespace namespace="$(var namespace)"/>
    <node pkg="wend" exec="delivery" name="delivery" args="--body=$(var body) --world=$(var world) --state=$(var state)"
          ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen">
      <param name="use_sim_time" value="$(var use_sim_time)"/>
      <param name="order" value="$(var order)" type="str"/>
      <param name="fleet" value="$(var fleet)"/>
      <param name="home_dock" value="$(var home_dock)"/>
      <param name="lift_supervisor" value="$(var lift_supervisor)"/>
      <param name="door_supervisor" value="$(var door_supervisor)"/>
      <remap from="/tf" to="tf"/>
      <remap from="/tf_static" to="tf_static"/>
      <remap from="scan" to="$(var scan)"/>
      <remap from="odom" to="$(var odom)"/>
    </node>
  </group>

  <node pkg="wend" exec="dispatcher" name="dispatcher" args="--body=$(var body) --world=$(var world) --state=$(var state)"
        ros_args="--params-file $(var params)" respawn="$(var respawn)" respawn_delay="1.0" output="screen" if="$(var use_dispatcher)">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="lift_supervisor" value="$(var lift_supervisor)"/>
  </node>
</launch>
