# The hotel's ground floor, with a door across its corridor.
version: 1
floors:
  - name: 1
    plan: hotel
    dock: [0.45, 5.5, 3.1416]
    rooms: [{name: 103, at: [7.5, 5.5, 1.5708]}]
    doors: [{name: corridor, from: [3.5, 4.1], to: [3.5, 5.9]}]
