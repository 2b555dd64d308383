# What a robot tells the dispatcher and the other robots, each second and at each change.
string name   # its namespace
string state  # as in DeliveryStatus
string floor  # empty while it does not know where it is
geometry_msgs/Pose pose
bool available  # it is neither held nor stopped by a fault
uint8 compartments  # that it can use
DetailedOrder[] orders  # the open ones, and those that have ended and are still assigned to it
string wants_to_load    # the id of the order for which it has come to a pick-up place
Claim[] claims
geometry_msgs/Point[] waits_at  # at most one: where it stands aside
float32 battery  # from 0 to 1; negative if it reports none
bool charging
