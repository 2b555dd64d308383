uint16 id
string name
float32 area_m2
geometry_msgs/Point middle  # where it is widest, for a label
