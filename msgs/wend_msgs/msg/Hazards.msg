std_msgs/Header header
Hazard[] hazards
