# One sighting of the dock's beacon, in the header's frame. Nothing is sent while it is out of sight.
std_msgs/Header header
float32 range    # m, to where the robot's centre stands when docked
float32 bearing  # rad, to that point
float32 heading  # rad, the heading of a docked robot
