# For navigator:=nav2. It has only what differs from Nav2's built-in defaults. Launch fills in the substitutions.
/**:
  ros__parameters:
    enable_stamped_cmd_vel: $(var enable_stamped_cmd_vel)
    robot_base_frame: $(var base_frame)
    robot_radius: $(var radius)
    footprint: "$(var footprint)"
    resolution: 0.05

/**/bt_navigator:
  ros__parameters:
    default_nav_to_pose_bt_xml: $(var config)/nav2_tree.xml
    # On a busy computer, a server takes longer than the usual 20 ms to accept a goal.
    default_server_timeout: 1000
    bt_loop_duration: 30

/**/controller_server:
  ros__parameters:
    costmap_update_timeout: 1.0
    controller_plugins: [FollowPath]
    progress_checker_plugins: [progress_checker]
    goal_checker_plugins: [goal_checker]
    failure_tolerance: 0.3
    progress_checker:
      plugin: nav2_controller::PoseProgressChecker
      required_movement_radius: 0.1
      required_movement_angle: 1.0
      movement_time_allowance: 3.0
    goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 0.04
      yaw_goal_tolerance: 0.25
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: $(var follow_speed)
      rotate_to_heading_angular_vel: $(var turn_rate)
      max_angular_accel: 8.0
      rotate_to_heading_min_angle: 0.6
      # A longer look-ahead cuts corners, and a longer search jumps to the next lane.
      lookahead_dist: 0.12
      max_robot_pose_search_dist: 0.3
      approach_velocity_scaling_dist: 0.15
      regulated_linear_scaling_min_radius: 0.3
      regulated_linear_scaling_min_speed: 0.1
      # On cells of 5 cm, each stroke along a wall looks like a collision. Wend's base checks each command against the scan.
      use_collision_detection: false
      use_cost_regulated_linear_velocity_scaling: false

/**/planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_navfn_planner::NavfnPlanner
      tolerance: 0.15
      allow_unknown: false

/**/behavior_server:
  ros__parameters:
    local_frame: $(var odom_frame)

/**/global_costmap:
  ros__parameters:
    update_frequency: 2.0
    always_send_full_costmap: true
    track_unknown_space: true
    # Nav2 measures to the centres of cells. With less padding, it plans between chair legs that the robot does not pass.
    footprint_padding: 0.04
    # An obstacle layer would thicken each wall by a cell, and no trip could then start beside one.
    plugins: [static_layer, inflation_layer]
    static_layer:
      plugin: nav2_costmap_2d::StaticLayer
      map_topic: $(var map_topic)
    inflation_layer:
      plugin: nav2_costmap_2d::InflationLayer
      inflation_radius: 0.7
      cost_scaling_factor: 8.0

/**/local_costmap:
  ros__parameters:
    global_frame: $(var odom_frame)
    # The robot must be able to back away from a wall.
    footprint_padding: -0.06
    rolling_window: true
    width: 3
    height: 3
    plugins: [static_layer, obstacle_layer, inflation_layer]
    static_layer:
      plugin: nav2_costmap_2d::StaticLayer
      map_topic: $(var map_topic)
    obstacle_layer:
      plugin: nav2_costmap_2d::ObstacleLayer
      observation_sources: scan
      scan: {topic: $(var scan_topic), data_type: LaserScan, max_obstacle_height: 2.0, clearing: true, obstacle_max_range: 1.5}
    inflation_layer:
      plugin: nav2_costmap_2d::InflationLayer
      inflation_radius: 0.7
      cost_scaling_factor: 8.0
