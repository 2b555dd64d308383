<?xml version="1.0"?>
<!-- Wend wrote this from the parameters of a body, and refuses to run it in Gazebo with others. -->
<robot name="wend">
  <material name="shell"><color rgba="0.03 0.36 0.35 1"/></material>
  <material name="trim"><color rgba="0.95 0.70 0.20 1"/></material>
  <material name="rubber"><color rgba="0.12 0.12 0.12 1"/></material>

  <link name="base_footprint"/>
  <joint name="base_joint" type="fixed">
    <parent link="base_footprint"/><child link="base_link"/><origin xyz="0 0 0.035"/>
  </joint>
  <link name="base_link">
    <visual>
      <origin xyz="0 0 0.01"/>
      <geometry><cylinder radius="0.165" length="0.07"/></geometry>
      <material name="shell"/>
    </visual>
    <collision name="bumper">
      <origin xyz="0 0 0.01"/>
      <geometry><cylinder radius="0.165" length="0.07"/></geometry>
    </collision>
    <collision name="caster">
      <origin xyz="-0.132 0 -0.02"/>
      <geometry><sphere radius="0.015"/></geometry>
    </collision>
    <inertial>
      <origin xyz="-0.02475 0 0"/>
      <mass value="3.29"/>
      <inertia ixx="0.023736" iyy="0.023736" izz="0.044785" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="laser_joint" type="fixed">
    <parent link="base_link"/><child link="laser"/><origin xyz="0 0 0.057" rpy="0 0 0"/>
  </joint>
  <link name="laser">
    <visual>
      <geometry><cylinder radius="0.035" length="0.024"/></geometry>
      <material name="trim"/>
    </visual>
  </link>

  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="left_wheel"/><origin xyz="0 0.115 0"/><axis xyz="0 1 0"/>
  </joint>
  <link name="left_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.035" length="0.02"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision><geometry><sphere radius="0.035"/></geometry></collision>
    <inertial>
      <mass value="0.105"/>
      <inertia ixx="6.4313e-05" iyy="6.4313e-05" izz="6.4313e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link"/><child link="right_wheel"/><origin xyz="0 -0.115 0"/><axis xyz="0 1 0"/>
  </joint>
  <link name="right_wheel">
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.035" length="0.02"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision><geometry><sphere radius="0.035"/></geometry></collision>
    <inertial>
      <mass value="0.105"/>
      <inertia ixx="6.4313e-05" iyy="6.4313e-05" izz="6.4313e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <link name="cliff_left"/>
  <joint name="cliff_left_joint" type="fixed">
    <parent link="base_link"/><child link="cliff_left"/><origin xyz="0.0513 0.141 -0.017" rpy="0 1.5708 0"/>
  </joint>
  <link name="cliff_front_left"/>
  <joint name="cliff_front_left_joint" type="fixed">
    <parent link="base_link"/><child link="cliff_front_left"/><origin xyz="0.1359 0.0634 -0.017" rpy="0 1.5708 0"/>
  </joint>
  <link name="cliff_front_right"/>
  <joint name="cliff_front_right_joint" type="fixed">
    <parent link="base_link"/><child link="cliff_front_right"/><origin xyz="0.1359 -0.0634 -0.017" rpy="0 1.5708 0"/>
  </joint>
  <link name="cliff_right"/>
  <joint name="cliff_right_joint" type="fixed">
    <parent link="base_link"/><child link="cliff_right"/><origin xyz="0.0513 -0.141 -0.017" rpy="0 1.5708 0"/>
  </joint>
  <link name="sonar_front_left"/>
  <joint name="sonar_front_left_joint" type="fixed">
    <parent link="base_link"/><child link="sonar_front_left"/><origin xyz="0.13516 0.094645 0.015" rpy="0 0 0.6109"/>
  </joint>
  <link name="sonar_front"/>
  <joint name="sonar_front_joint" type="fixed">
    <parent link="base_link"/><child link="sonar_front"/><origin xyz="0.165 0 0.015" rpy="0 0 0"/>
  </joint>
  <link name="sonar_front_right"/>
  <joint name="sonar_front_right_joint" type="fixed">
    <parent link="base_link"/><child link="sonar_front_right"/><origin xyz="0.13516 -0.094645 0.015" rpy="0 0 -0.6109"/>
  </joint>
  <link name="camera">
    <visual name="front_mark">
      <origin xyz="-0.066 0 0.01" rpy="0 0 0"/><geometry><box size="0.1155 0.04125 0.004"/></geometry>
      <material name="trim"/>
    </visual>
  </link>
  <joint name="camera_joint" type="fixed">
    <parent link="base_link"/><child link="camera"/><origin xyz="0.165 0 0.035"/>
  </joint>
  <link name="camera_optical"/>
  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera"/><child link="camera_optical"/><origin rpy="-1.5708 0 -1.5708"/>
  </joint>

  <!-- The rest is for Gazebo. -->
  <gazebo>
    <plugin filename="gz-sim-diff-drive-system" name="gz::sim::systems::DiffDrive">
      <left_joint>left_wheel_joint</left_joint><right_joint>right_wheel_joint</right_joint>
      <wheel_separation>0.23</wheel_separation><wheel_radius>0.035</wheel_radius>
      <max_linear_acceleration>2.5</max_linear_acceleration><min_linear_acceleration>-2.5</min_linear_acceleration>
      <max_angular_acceleration>21.739</max_angular_acceleration><min_angular_acceleration>-21.739</min_angular_acceleration>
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
        <range><min>0.0825</min><max>6</max></range>
        <noise><type>gaussian</type><stddev>0.01</stddev></noise>
        <visibility_mask>1</visibility_mask>
      </lidar>
    </sensor>
  </gazebo>

  <!-- Gazebo renders these only while somebody subscribes. -->
  <gazebo reference="cliff_left">
    <sensor name="cliff_left" type="gpu_lidar">
      <topic>wend/cliff/left</topic><gz_frame_id>cliff_left</gz_frame_id><update_rate>50</update_rate>
      <lidar>
        <scan><horizontal><samples>1</samples><min_angle>0</min_angle><max_angle>0</max_angle></horizontal></scan>
        <range><min>0.01</min><max>0.15</max></range>
      </lidar>
    </sensor>
  </gazebo>
  <gazebo reference="cliff_front_left">
    <sensor name="cliff_front_left" type="gpu_lidar">
      <topic>wend/cliff/front_left</topic><gz_frame_id>cliff_front_left</gz_frame_id><update_rate>50</update_rate>
      <lidar>
        <scan><horizontal><samples>1</samples><min_angle>0</min_angle><max_angle>0</max_angle></horizontal></scan>
        <range><min>0.01</min><max>0.15</max></range>
      </lidar>
    </sensor>
  </gazebo>
  <gazebo reference="cliff_front_right">
    <sensor name="cliff_front_right" type="gpu_lidar">
      <topic>wend/cliff/front_right</topic><gz_frame_id>cliff_front_right</gz_frame_id><update_rate>50</update_rate>
      <lidar>
        <scan><horizontal><samples>1</samples><min_angle>0</min_angle><max_angle>0</max_angle></horizontal></scan>
        <range><min>0.01</min><max>0.15</max></range>
      </lidar>
    </sensor>
  </gazebo>
  <gazebo reference="cliff_right">
    <sensor name="cliff_right" type="gpu_lidar">
      <topic>wend/cliff/right</topic><gz_frame_id>cliff_right</gz_frame_id><update_rate>50</update_rate>
      <lidar>
        <scan><horizontal><samples>1</samples><min_angle>0</min_angle><max_angle>0</max_angle></horizontal></scan>
        <range><min>0.01</min><max>0.15</max></range>
      </lidar>
    </sensor>
  </gazebo>
  <gazebo reference="sonar_front_left">
    <sensor name="sonar_front_left" type="gpu_lidar">
      <topic>wend/sonar/front_left</topic><gz_frame_id>sonar_front_left</gz_frame_id><update_rate>10</update_rate>
      <lidar>
        <scan>
          <horizontal><samples>5</samples><min_angle>-0.13</min_angle><max_angle>0.13</max_angle></horizontal>
          <vertical><samples>3</samples><min_angle>-0.13</min_angle><max_angle>0.13</max_angle></vertical>
        </scan>
        <range><min>0.02</min><max>4</max></range>
        <visibility_mask>4</visibility_mask>
      </lidar>
    </sensor>
  </gazebo>
  <gazebo reference="sonar_front">
    <sensor name="sonar_front" type="gpu_lidar">
      <topic>wend/sonar/front</topic><gz_frame_id>sonar_front</gz_frame_id><update_rate>10</update_rate>
      <lidar>
        <scan>
          <horizontal><samples>5</samples><min_angle>-0.13</min_angle><max_angle>0.13</max_angle></horizontal>
          <vertical><samples>3</samples><min_angle>-0.13</min_angle><max_angle>0.13</max_angle></vertical>
        </scan>
        <range><min>0.02</min><max>4</max></range>
        <visibility_mask>4</visibility_mask>
      </lidar>
    </sensor>
  </gazebo>
  <gazebo reference="sonar_front_right">
    <sensor name="sonar_front_right" type="gpu_lidar">
      <topic>wend/sonar/front_right</topic><gz_frame_id>sonar_front_right</gz_frame_id><update_rate>10</update_rate>
      <lidar>
        <scan>
          <horizontal><samples>5</samples><min_angle>-0.13</min_angle><max_angle>0.13</max_angle></horizontal>
          <vertical><samples>3</samples><min_angle>-0.13</min_angle><max_angle>0.13</max_angle></vertical>
        </scan>
        <range><min>0.02</min><max>4</max></range>
        <visibility_mask>4</visibility_mask>
      </lidar>
    </sensor>
  </gazebo>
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
