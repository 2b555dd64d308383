int64 from_value
int64 to_value
uint64 step
