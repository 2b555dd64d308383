string HARD="hard"
string CARPET="carpet"

std_msgs/Header header
string surface    # under the robot; empty if no sensor tells
bool needs_water  # the tank has run dry, and has not been filled since
