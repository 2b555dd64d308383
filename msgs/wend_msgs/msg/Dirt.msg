# A dirt sensor in the airway.
std_msgs/Header header
float32 grams  # picked up since the last message
