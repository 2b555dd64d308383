# The built-in hotel with fewer rooms, and a dock for a second robot.
version: 1
floors:
  - name: 1
    plan: hotel
    dock: [0.45, 5.5, 3.1416]
    other_docks: [[0.45, 3.2, 3.1416]]
    room_prefix: 1
    rooms: &rooms
      - {name: 01, at: [4.5, 5.5, 1.5708]}
      - {name: 04, at: [7.5, 4.5, -1.5708]}
  - {name: 2, plan: hotel_upstairs, room_prefix: 2, rooms: *rooms}
lifts:
  - {name: main, floors: [1, 2], door: [12, 4.9, 0], door_width: 1.1, cabin: [1.8, 1.7]}
