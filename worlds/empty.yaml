# A bare room with 5 × 4 m of floor.
version: 1
size: [5.2, 4.2]
dock: [0.35, 2.1, 3.1416]
