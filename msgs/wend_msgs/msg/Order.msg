# One thing to take to one room.
string QUEUED="queued"
string UNDER_WAY="under_way"
string AT_DOOR="at_door"
string DELIVERED="delivered"
string CANCELED="canceled"
string FAILED="failed"
# Only an order with a pick-up place has these states.
string FETCHING="fetching"
string LOADING="loading"
string ON_BOARD="on_board"
string RETURNING="returning"
string UNLOADING="unloading"
string RETURNED="returned"

string id
string room
string state
float32 eta_s   # until the robot is at the door; -1 if that is not planned
string message  # why it failed, or goes back
