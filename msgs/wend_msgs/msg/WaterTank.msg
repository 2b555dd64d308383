std_msgs/Header header
float32 level_ml
float32 capacity_ml
