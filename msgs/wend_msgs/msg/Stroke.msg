# A stroke of a brush on a picture, in pixels from its upper left corner.
geometry_msgs/Point[] points
float64 radius
bool wall  # false erases
