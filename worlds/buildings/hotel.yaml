# Two floors of six rooms, and one lift.
version: 1
floors:
  - name: 1
    plan: hotel
    dock: [0.45, 5.5, 3.1416]
    room_prefix: 1
    rooms: &rooms
      - {name: 01, at: [4.5, 5.5, 1.5708]}
      - {name: 02, at: [4.5, 4.5, -1.5708]}
      - {name: 03, at: [7.5, 5.5, 1.5708]}
      - {name: 04, at: [7.5, 4.5, -1.5708]}
      - {name: 05, at: [10.5, 5.5, 1.5708]}
      - {name: 06, at: [10.5, 4.5, -1.5708]}
    people:
      - {from: [1.5, 2], to: [2, 7]}
      - {from: [2, 4.8], to: [11, 5.2]}
  - name: 2
    plan: hotel_upstairs
    room_prefix: 2
    rooms: *rooms
    people:
      - {from: [11, 4.6], to: [1.5, 4.8]}
      - {from: [2, 5.4], to: [9, 5.4]}
lifts:
  - {name: main, floors: [1, 2], door: [12, 4.9, 0], door_width: 1.1, cabin: [1.8, 1.7]}
