<?xml version="1.0"?>
<!-- The lidar vacuum: a disc of 33 cm on two wheels, with the lidar at its centre. -->
<robot name="vacuum">
  <material name="shell"><color rgba="0.92 0.93 0.95 1"/></material>
  <material name="trim"><color rgba="0.10 0.45 0.70 1"/></material>
  <material name="rubber"><color rgba="0.12 0.12 0.12 1"/></material>

  <link name="base_footprint"/>

  <joint name="base_joint" type="fixed">
    <parent link="base_footprint"/>
    <child link="base_link"/>
    <origin xyz="0 0 0.035"/>
  </joint>
  <link name="base_link">
    <visual>
      <origin xyz="0 0 0.01"/>
      <geometry><cylinder radius="0.165" length="0.07"/></geometry>
      <material name="shell"/>
    </visual>
    <visual name="front_mark">
      <origin xyz="0.11 0 0.046"/>
      <geometry><box size="0.07 0.03 0.004"/></geometry>
      <material name="trim"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.01"/>
      <geometry><cylinder radius="0.165" length="0.07"/></geometry>
    </collision>
  </link>

  <joint name="laser_joint" type="fixed">
    <parent link="base_link"/>
    <child link="laser"/>
    <origin xyz="0 0 0.057"/>
  </joint>
  <link name="laser">
    <visual>
      <geometry><cylinder radius="0.04" length="0.024"/></geometry>
      <material name="trim"/>
    </visual>
  </link>

  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link"/>
    <child link="left_wheel"/>
    <origin xyz="0 0.115 0"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="left_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.035" length="0.02"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>

  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link"/>
    <child link="right_wheel"/>
    <origin xyz="0 -0.115 0"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="right_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.035" length="0.02"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>
</robot>
