string name
nav_msgs/OccupancyGrid map
Place[] rooms  # where the robot stands to hand over
Place[] docks
Place[] lifts  # the middle of each cabin
