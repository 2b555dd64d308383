# The two switches behind the front bumper. A contact straight ahead closes both.
std_msgs/Header header
bool left
bool right
