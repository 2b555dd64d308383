# Jazzy lacks it; it came with Lyrical.
std_msgs/Header header
float32 position_tracking_error
float32 heading_tracking_error
uint32 current_path_index
geometry_msgs/PoseStamped robot_pose
float32 distance_to_goal
float32 speed
float32 remaining_path_length
