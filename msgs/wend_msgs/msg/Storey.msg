# A floor of a home.
uint16 id  # from 1; never given to a second floor
string name
