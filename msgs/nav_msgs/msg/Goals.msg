# The header stands in for what the header of a goal leaves out.
std_msgs/Header header
geometry_msgs/PoseStamped[] goals
