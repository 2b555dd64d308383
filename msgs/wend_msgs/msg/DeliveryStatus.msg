# What the courier is doing, and its orders.
string IDLE="idle"
string STARTING="starting"
string DRIVING="driving"
string GIVING_WAY="giving_way"
string OPENING_DOOR="opening_door"
string CALLING_LIFT="calling_lift"
string BOARDING="boarding"
string RIDING="riding"
string LEAVING_LIFT="leaving_lift"
string AT_DOOR="at_door"
string DOCKING="docking"
string CHARGING="charging"
string LOST="lost"
string PAUSED="paused"

std_msgs/Header header
string state
string floor
Order[] orders    # those that have ended, in that order; then the open ones, as planned
uint16 recharges  # in this round or the last
float32 distance_m  # likewise
float32 elapsed_s   # likewise
string outcome    # of the last round, as in RunMission; empty while there is work
string message    # what went wrong and what to do
