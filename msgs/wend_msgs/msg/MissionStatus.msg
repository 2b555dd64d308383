# What the robot is doing.
string IDLE="idle"
string STARTING="starting"
string UNDOCKING="undocking"
string EXPLORING="exploring"
string CLEANING="cleaning"
string RETURNING="returning"
string CHARGING="charging"
string REFILLING="refilling"
string PAUSED="paused"
string LOST="lost"

std_msgs/Header header
string state
string job            # of this mission or the last, as in RunMission
CleaningOrder order    # of that job, if it is clean
float32 mapped_m2     # free floor on the map
float32 cleaned_m2
float32 remaining_m2  # floor still to clean
float32 progress      # of the cleaning, from 0 to 1
uint16 recharges
string outcome        # of the last mission, as in RunMission; empty while one runs
string message        # what went wrong and what to do
