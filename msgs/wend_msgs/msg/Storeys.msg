# The floors that a cleaning robot knows, and which of them it is on.
string SURE="sure"
string SEARCHING="searching"  # it is lost, and is comparing what it sees with each floor
string UNKNOWN="unknown"      # it sees none of them, and will map a new floor when it is given a job
string ASKING="asking"        # it cannot tell, and waits for EditStoreys HERE or NEW
string BROWSING="browsing"    # another floor is shown, so the robot has no pose on the map

Storey[] floors
uint16 shown     # the floor of the topics map, rooms, zones, hazards, surfaces and dock_pose
uint16 robot     # the floor that the robot is on, or was last on
string state
uint16[] alike   # the floors that it asks about
string message   # its question
uint32 searches  # how often it has begun to look for its floor
bool mistaken    # the search before this one took a wrong floor, so what was learnt since then does not count
