# One thing to take to one room.
string QUEUED="queued"
string UNDER_WAY="under_way"
string AT_DOOR="at_door"
string DELIVERED="delivered"
string CANCELED="canceled"
string FAILED="failed"

string id
string room
string state
float32 eta_s   # until the robot is at the door; -1 if that is not planned
string message  # why it failed
