char[24] data  # via passLongGid
