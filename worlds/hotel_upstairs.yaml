# The hotel's upper floor: a landing, six rooms and a lift.
version: 1
size: [13.8, 10]
dock: [0.45, 5.5, 3.1416]

walls:
  - {from: [3, 4], to: [12, 4], thickness: 0.2}
  - {from: [3, 6], to: [12, 6], thickness: 0.2}
  - {from: [3, 0], to: [3, 4]}
  - {from: [3, 6], to: [3, 10]}
  - {from: [6, 0], to: [6, 4]}
  - {from: [6, 6], to: [6, 10]}
  - {from: [9, 0], to: [9, 4]}
  - {from: [9, 6], to: [9, 10]}
  - {from: [12, 0], to: [12, 4]}
  - {from: [12, 6], to: [12, 10]}
  - {from: [0, 3], to: [3, 3]}
  - {from: [0, 6.5], to: [3, 6.5]}
  # The lift
  - {from: [12, 4], to: [12, 6]}
  - {from: [12, 3.95], to: [13.8, 3.95]}
  - {from: [12, 5.85], to: [13.8, 5.85]}

# The rooms' doors are shut, and set back into the wall.
doors:
  - {name: lift, at: [12, 4.9], size: [0.2, 1.1]}
  - {at: [4.5, 5], size: [0.9, 2]}
  - {at: [7.5, 5], size: [0.9, 2]}
  - {at: [10.5, 5], size: [0.9, 2]}

furniture:
  - {name: armchair, at: [0.55, 3.5], size: [0.8, 0.8]}
  - {name: bed, at: [4.5, 1.1], size: [1.6, 2]}
  - {name: bed, at: [4.5, 8.9], size: [1.6, 2]}
  - {name: bed, at: [7.5, 1.1], size: [1.6, 2]}
  - {name: bed, at: [7.5, 8.9], size: [1.6, 2]}
  - {name: bed, at: [10.5, 1.1], size: [1.6, 2]}
  - {name: bed, at: [10.5, 8.9], size: [1.6, 2]}
