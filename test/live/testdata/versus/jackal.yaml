# What Nav2's defaults need for a Jackal in a world without a map. The footprint's check, the cells and the inflation
# are those of the BARN challenge's ROS 2 baseline.
bt_navigator:
  ros__parameters:
    default_server_timeout: 1000 # ms; with 20, a busy computer fails goals
controller_server:
  ros__parameters:
    FollowPath: {visualize: false, CostCritic: {consider_footprint: true}}
local_costmap:
  local_costmap:
    ros__parameters:
      footprint: "[[0.254, 0.216], [-0.254, 0.216], [-0.254, -0.216], [0.254, -0.216]]"
      resolution: 0.06
      width: 5
      height: 5
      inflation_layer: {inflation_radius: 0.8, cost_scaling_factor: 4.0}
      voxel_layer: {publish_voxel_map: false}
global_costmap:
  global_costmap:
    ros__parameters:
      footprint: "[[0.254, 0.216], [-0.254, 0.216], [-0.254, -0.216], [0.254, -0.216]]"
      resolution: 0.06
      rolling_window: true
      width: 25
      height: 25
      plugins: [obstacle_layer, inflation_layer]
      inflation_layer: {inflation_radius: 0.8, cost_scaling_factor: 4.0}
