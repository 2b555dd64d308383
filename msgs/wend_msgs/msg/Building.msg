# What the courier knows of its building, for showing it.
string name
Floor[] floors  # from the lowest up
