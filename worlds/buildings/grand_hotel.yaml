# Ten floors of twenty rooms, two lifts and two docks.
version: 1
floors:
  - name: 1
    plan: grand_hotel
    dock: [21.5, 5.55, 1.5708]
    room_prefix: 1
    rooms: &rooms
      - {name: 01, at: [3.5, 5.5, 1.5708]}
      - {name: 02, at: [3.5, 4.5, -1.5708]}
      - {name: 03, at: [7.5, 5.5, 1.5708]}
      - {name: 04, at: [7.5, 4.5, -1.5708]}
      - {name: 05, at: [11.5, 5.5, 1.5708]}
      - {name: 06, at: [11.5, 4.5, -1.5708]}
      - {name: 07, at: [15.5, 5.5, 1.5708]}
      - {name: 08, at: [15.5, 4.5, -1.5708]}
      - {name: 09, at: [19.5, 5.5, 1.5708]}
      - {name: 10, at: [19.5, 4.5, -1.5708]}
      - {name: 11, at: [23.5, 5.5, 1.5708]}
      - {name: 12, at: [23.5, 4.5, -1.5708]}
      - {name: 13, at: [27.5, 5.5, 1.5708]}
      - {name: 14, at: [27.5, 4.5, -1.5708]}
      - {name: 15, at: [31.5, 5.5, 1.5708]}
      - {name: 16, at: [31.5, 4.5, -1.5708]}
      - {name: 17, at: [35.5, 5.5, 1.5708]}
      - {name: 18, at: [35.5, 4.5, -1.5708]}
      - {name: 19, at: [39.5, 5.5, 1.5708]}
      - {name: 20, at: [39.5, 4.5, -1.5708]}
    people: &people
      - {from: [4, 4.6], to: [40, 4.6]}
      - {from: [40, 5.3], to: [4, 5.3]}
      - {from: [15, 5], to: [30, 5]}
  - {name: 2, plan: grand_hotel, room_prefix: 2, rooms: *rooms, people: *people}
  - {name: 3, plan: grand_hotel, room_prefix: 3, rooms: *rooms, people: *people}
  - {name: 4, plan: grand_hotel, room_prefix: 4, rooms: *rooms, people: *people}
  - {name: 5, plan: grand_hotel, room_prefix: 5, rooms: *rooms, people: *people}
  - {name: 6, plan: grand_hotel, room_prefix: 6, rooms: *rooms, people: *people}
  - {name: 7, plan: grand_hotel, room_prefix: 7, rooms: *rooms, people: *people, dock: [21.5, 5.55, 1.5708]}
  - {name: 8, plan: grand_hotel, room_prefix: 8, rooms: *rooms, people: *people}
  - {name: 9, plan: grand_hotel, room_prefix: 9, rooms: *rooms, people: *people}
  - {name: 10, plan: grand_hotel, room_prefix: 10, rooms: *rooms, people: *people}
lifts:
  - {name: west, floors: &all [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], door: [2, 4.9, 3.14159], door_width: 1.1, cabin: [1.8, 1.7]}
  - {name: east, floors: *all, door: [42, 4.9, 0], door_width: 1.1, cabin: [1.8, 1.7]}
