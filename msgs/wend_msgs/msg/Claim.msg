# What a robot of a fleet needs to itself: a lift, or some floor such as a doorway, a narrow passage or a room's door.
string id  # never used twice
string lift
string floor
geometry_msgs/Point[] area  # where its centre will be
bool held  # the dispatcher has granted it
