char[16] data  # padded to 24 in Humble
