# What to clean, and how. With no room, zone or spot, it is the whole floor.
string CELLS="cells"
string LANES="lanes"
string SPIRAL="spiral"
string BOUNCE="bounce"
string VACUUM="vacuum"
string MOP="mop"
string BOTH="both"

string strategy              # empty for the mission's parameter
string mode                  # likewise
string[] rooms               # names or ids, in the order of cleaning
geometry_msgs/Point[] zone   # the corners of an area, in the map frame
geometry_msgs/Point[] spots  # the middles of discs of spot_radius
