# MPPI with the Jackal's own limits, and a horizon and a view to match.
controller_server:
  ros__parameters:
    FollowPath: {vx_max: 2.0, vx_std: 0.4, wz_max: 3.0, wz_std: 0.6, ax_max: 2.0, ax_min: -2.0, az_max: 10.0, prune_distance: 4.0}
local_costmap:
  local_costmap:
    ros__parameters:
      width: 9
      height: 9
      update_frequency: 10.0
      voxel_layer: {scan: {obstacle_max_range: 4.5, raytrace_max_range: 5.0}}
global_costmap:
  global_costmap:
    ros__parameters:
      update_frequency: 2.0
      obstacle_layer: {scan: {obstacle_max_range: 8.0, raytrace_max_range: 8.5}}
