uint16 edgeid
geometry_msgs/Point start
geometry_msgs/Point end
