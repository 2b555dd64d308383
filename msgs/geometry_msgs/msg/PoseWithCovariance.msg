geometry_msgs/Pose pose
float64[36] covariance
