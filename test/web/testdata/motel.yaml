# Nobody comes to these doors, so the page must load and collect.
version: 1
floors:
  - name: 1
    plan: hotel
    dock: [0.45, 5.5, 3.1416]
    other_docks: [[0.45, 3.5, 3.1416]]
    rooms:
      - {name: 101, at: [4.5, 5.5, 1.5708]}
      - {name: 103, at: [7.5, 5.5, 1.5708]}
  - {name: 2, plan: hotel_upstairs, rooms: [{name: 201, at: [4.5, 5.5, 1.5708]}]}
lifts:
  - {name: main, floors: [1, 2], door: [12, 4.9, 0], door_width: 1.1, cabin: [1.8, 1.7]}
absent: [101, 103]
