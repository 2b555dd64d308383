# A named pose in the frame of a floor's map.
string name
geometry_msgs/Pose pose
