# For mapper:=slam_toolbox. It has only what differs from slam_toolbox's built-in defaults. Launch fills in the substitutions.
/**/slam_toolbox:
  ros__parameters:
    base_frame: $(var base_frame)
    odom_frame: $(var odom_frame)
    scan_topic: scan_deskewed
    # slam_adapter makes the map from this one, with walls where they are.
    map_name: slam_toolbox/map
    resolution: 0.025
    use_map_saver: false
    # It draws each map from all its scans. Once that takes as long as the interval, the robot has no pose.
    map_update_interval: 4.0
    minimum_time_interval: 0.3
    minimum_travel_distance: 0.3
    minimum_travel_heading: 0.3
    # Ten scans would span only 3 m.
    scan_buffer_size: 15
    loop_match_minimum_chain_size: 15
    # It takes no scan while it draws the map, and its transform must outlast that.
    transform_timeout: 2.0
    max_laser_range: 10.0
    correlation_search_space_dimension: 0.3
    correlation_search_space_smear_deviation: 0.03
    # Over the usual 8 m, it takes one room of a home for another. Raise this for a floor with long loops.
    loop_search_space_dimension: 1.0
    loop_match_minimum_response_coarse: 0.5
    loop_match_minimum_response_fine: 0.6
