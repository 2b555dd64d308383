std_msgs/Header header
Zone[] zones
