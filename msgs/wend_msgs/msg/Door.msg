# A door that the courier has opened for it. Its state is on Open-RMF's /door_states.
string name
string floor
geometry_msgs/Pose pose  # the middle of the sill, facing through
float32 width
bool fire
