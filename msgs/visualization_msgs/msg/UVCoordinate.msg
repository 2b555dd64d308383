float32 u
float32 v
