# An upper floor for the hotel, whose lift is at another place and faces another way.
version: 1
size: [8, 4.3]
dock: [0.45, 1.2, 3.1416]
walls:
  - {from: [0, 2.5], to: [8, 2.5], thickness: 0.2}
  - {from: [1.05, 2.5], to: [1.05, 4.3]}
  - {from: [2.95, 2.5], to: [2.95, 4.3]}
  - {from: [4, 0], to: [4, 2.5], thickness: 0.2}
doors:
  - {name: lift, at: [2, 2.5], size: [1.1, 0.2]}
  - {at: [4, 1.2], size: [0.2, 1.4]}
