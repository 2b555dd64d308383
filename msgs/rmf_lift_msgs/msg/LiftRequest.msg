uint8 REQUEST_END_SESSION=0
uint8 REQUEST_AGV_MODE=1
uint8 REQUEST_HUMAN_MODE=2
uint8 DOOR_CLOSED=0
uint8 DOOR_OPEN=2

string lift_name
builtin_interfaces/Time request_time
string session_id
uint8 request_type
string destination_floor
uint8 door_state
