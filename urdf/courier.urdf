<?xml version="1.0"?>
<!-- Wend wrote this from the parameters of a body, and refuses to run it in Gazebo with others. -->
<robot name="wend">
  <material name="shell"><color rgba="0.03 0.36 0.35 1"/></material>
  <material name="trim"><color rgba="0.95 0.70 0.20 1"/></material>
  <material name="rubber"><color rgba="0.12 0.12 0.12 1"/></material>

  <link name="base_footprint"/>
  <joint name="base_joint" type="fixed">
    <parent link="base_footprint"/><child link="base_link"/><origin xyz="0 0 0.05"/>
  </joint>
  <link name="base_link">
    <visual>
      <origin xyz="0 0 0.009"/>
      <geometry><cylinder radius="0.25" length="0.098"/></geometry>
      <material name="shell"/>
    </visual>
    <visual name="tower">
      <origin xyz="0 0 0.441"/>
      <geometry><cylinder radius="0.25" length="0.718"/></geometry>
      <material name="shell"/>
    </visual>
    <collision name="bumper">
      <origin xyz="0 0 0.38"/>
      <geometry><cylinder radius="0.25" length="0.84"/></geometry>
    </collision>
    <collision name="caster">
      <origin xyz="-0.2 0 -0.035"/>
      <geometry><sphere radius="0.015"/></geometry>
    </collision>
    <inertial>
      <origin xyz="-0.07038 0 0.103"/>
      <mass value="28.2"/>
      <inertia ixx="2.0988" iyy="2.0988" izz="0.88125" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="laser_joint" type="fixed">
    <parent link="base_link"/><child link="laser"/><origin xyz="0 0 0.07" rpy="0 0 0"/>
  </joint>
  <link name="laser">
    <visual>
      <geometry><cylinder radius="0.035" length="0.024"/></geometry>
      <material name="trim"/>
    </visual>
  </link>

  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="left_wheel"/><origin xyz="0 0.2 0"/><axis xyz="0 1 0"/>
  </joint>
  <link name="left_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.05" length="0.02"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision><geometry><sphere radius="0.05"/></geometry></collision>
    <inertial>
      <mass value="0.9"/>
      <inertia ixx="0.001125" iyy="0.001125" izz="0.001125" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="right_wheel"/><origin xyz="0 -0.2 0"/><axis xyz="0 1 0"/>
  </joint>
  <link name="right_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.05" length="0.02"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision><geometry><sphere radius="0.05"/></geometry></collision>
    <inertial>
      <mass value="0.9"/>
      <inertia ixx="0.001125" iyy="0.001125" izz="0.001125" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <link name="camera">
    <visual name="front_mark">
      <origin xyz="-0.1 0 0.01" rpy="0 0 0"/><geometry><box size="0.175 0.0625 0.004"/></geometry>
      <material name="trim"/>
    </visual>
  </link>
  <joint name="camera_joint" type="fixed">
    <parent link="base_link"/><child link="camera"/><origin xyz="0.25 0 0.79"/>
  </joint>
  <link name="camera_optical"/>
  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera"/><child link="camera_optical"/><origin rpy="-1.5708 0 -1.5708"/>
  </joint>

  <!-- The rest is for Gazebo. -->
  <gazebo>
    <plugin filename="gz-sim-diff-drive-system" name="gz::sim::systems::DiffDrive">
      <left_joint>left_wheel_joint</left_joint><right_joint>right_wheel_joint</right_joint>
      <wheel_separation>0.4</wheel_separation><wheel_radius>0.05</wheel_radius>
      <max_linear_acceleration>2.5</max_linear_acceleration><min_linear_acceleration>-2.5</min_linear_acceleration>
      <max_angular_acceleration>12.5</max_angular_acceleration><min_angular_acceleration>-12.5</min_angular_acceleration>
      <topic>wend/cmd_vel</topic><odom_topic>wend/odom</odom_topic><tf_topic>wend/tf</tf_topic>
      <frame_id>odom</frame_id><child_frame_id>base_footprint</child_frame_id>
      <odom_publish_frequency>50</odom_publish_frequency>
    </plugin>
    <plugin filename="gz-sim-joint-state-publisher-system" name="gz::sim::systems::JointStatePublisher">
      <topic>wend/joint_states</topic>
    </plugin>
    <!-- The true pose, for the dock, the battery and the scores. -->
    <plugin filename="gz-sim-odometry-publisher-system" name="gz::sim::systems::OdometryPublisher">
      <odom_topic>wend/truth</odom_topic><dimensions>3</dimensions><odom_publish_frequency>50</odom_publish_frequency>
    </plugin>
  </gazebo>
  <gazebo reference="base_link">
    <mu1>0</mu1><mu2>0</mu2>
    <sensor name="bumper" type="contact">
      <contact><collision>base_footprint_fixed_joint_lump__bumper_collision</collision><topic>wend/bumper</topic></contact>
    </sensor>
    <sensor name="imu" type="imu">
      <topic>wend/imu</topic><gz_frame_id>base_link</gz_frame_id><update_rate>50</update_rate>
      <imu><angular_velocity><z>
        <noise type="gaussian"><stddev>0.003</stddev><bias_mean>0.005</bias_mean></noise>
      </z></angular_velocity></imu>
    </sensor>
  </gazebo>
  <gazebo reference="left_wheel"><mu1>1</mu1><mu2>1</mu2></gazebo>
  <gazebo reference="right_wheel"><mu1>1</mu1><mu2>1</mu2></gazebo>
  <!-- No ray is at 45°, where Gazebo's ranges can be far off. -->
  <gazebo reference="laser">
    <sensor name="laser" type="gpu_lidar">
      <topic>wend/scan</topic><gz_frame_id>laser</gz_frame_id><update_rate>10</update_rate>
      <lidar>
        <scan><horizontal><samples>360</samples><min_angle>-3.132866</min_angle><max_angle>3.132866</max_angle></horizontal></scan>
        <range><min>0.125</min><max>12</max></range>
        <noise><type>gaussian</type><stddev>0.01</stddev></noise>
        <visibility_mask>1</visibility_mask>
      </lidar>
    </sensor>
  </gazebo>

  <!-- Gazebo renders these only while somebody subscribes. -->
  <gazebo reference="camera">
    <sensor name="camera" type="camera">
      <topic>wend/camera</topic><gz_frame_id>camera_optical</gz_frame_id><update_rate>20</update_rate>
      <camera>
        <horizontal_fov>1.2</horizontal_fov>
        <image><width>320</width><height>240</height></image><clip><near>0.01</near><far>30</far></clip>
      </camera>
    </sensor>
  </gazebo>
</robot>
