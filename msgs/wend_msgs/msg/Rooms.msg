# The rooms of the map.
std_msgs/Header header
Room[] rooms
nav_msgs/MapMetaData info
uint16[] labels  # the id of each cell's room, or 0, in the order of an OccupancyGrid
