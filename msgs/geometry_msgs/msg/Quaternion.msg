float64 x 0.0
float64 y 0.0
float64 z 0.0
float64 w 1.0
