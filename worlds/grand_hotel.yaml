# Any floor of the grand hotel: twenty rooms between two lifts.
version: 1
size: [43.8, 10]
dock: [21.5, 5.55, 1.5708]

walls:
  - {from: [2, 4], to: [42, 4], thickness: 0.2}
  - {from: [2, 6], to: [42, 6], thickness: 0.2}
  - {from: [2, 0], to: [2, 4]}
  - {from: [2, 6], to: [2, 10]}
  - {from: [6, 0], to: [6, 4]}
  - {from: [6, 6], to: [6, 10]}
  - {from: [10, 0], to: [10, 4]}
  - {from: [10, 6], to: [10, 10]}
  - {from: [14, 0], to: [14, 4]}
  - {from: [14, 6], to: [14, 10]}
  - {from: [18, 0], to: [18, 4]}
  - {from: [18, 6], to: [18, 10]}
  - {from: [22, 0], to: [22, 4]}
  - {from: [22, 6], to: [22, 10]}
  - {from: [26, 0], to: [26, 4]}
  - {from: [26, 6], to: [26, 10]}
  - {from: [30, 0], to: [30, 4]}
  - {from: [30, 6], to: [30, 10]}
  - {from: [34, 0], to: [34, 4]}
  - {from: [34, 6], to: [34, 10]}
  - {from: [38, 0], to: [38, 4]}
  - {from: [38, 6], to: [38, 10]}
  - {from: [42, 0], to: [42, 4]}
  - {from: [42, 6], to: [42, 10]}
  - {from: [0.2, 4], to: [0.2, 6], thickness: 0.2}
  # The lift
  - {from: [2, 4], to: [2, 6]}
  - {from: [2, 3.95], to: [0, 3.95]}
  - {from: [2, 5.85], to: [0, 5.85]}
  # The lift
  - {from: [42, 4], to: [42, 6]}
  - {from: [42, 3.95], to: [43.8, 3.95]}
  - {from: [42, 5.85], to: [43.8, 5.85]}

# The rooms' doors are shut, and set back into the wall.
doors:
  - {name: lift, at: [2, 4.9], size: [0.2, 1.1]}
  - {name: lift, at: [42, 4.9], size: [0.2, 1.1]}
  - {at: [3.5, 5], size: [0.9, 2]}
  - {at: [7.5, 5], size: [0.9, 2]}
  - {at: [11.5, 5], size: [0.9, 2]}
  - {at: [15.5, 5], size: [0.9, 2]}
  - {at: [19.5, 5], size: [0.9, 2]}
  - {at: [23.5, 5], size: [0.9, 2]}
  - {at: [27.5, 5], size: [0.9, 2]}
  - {at: [31.5, 5], size: [0.9, 2]}
  - {at: [35.5, 5], size: [0.9, 2]}
  - {at: [39.5, 5], size: [0.9, 2]}

furniture:
  - {name: bed, at: [4, 1.1], size: [1.6, 2]}
  - {name: bed, at: [4, 8.9], size: [1.6, 2]}
  - {name: bed, at: [8, 1.1], size: [1.6, 2]}
  - {name: bed, at: [8, 8.9], size: [1.6, 2]}
  - {name: bed, at: [12, 1.1], size: [1.6, 2]}
  - {name: bed, at: [12, 8.9], size: [1.6, 2]}
  - {name: bed, at: [16, 1.1], size: [1.6, 2]}
  - {name: bed, at: [16, 8.9], size: [1.6, 2]}
  - {name: bed, at: [20, 1.1], size: [1.6, 2]}
  - {name: bed, at: [20, 8.9], size: [1.6, 2]}
  - {name: bed, at: [24, 1.1], size: [1.6, 2]}
  - {name: bed, at: [24, 8.9], size: [1.6, 2]}
  - {name: bed, at: [28, 1.1], size: [1.6, 2]}
  - {name: bed, at: [28, 8.9], size: [1.6, 2]}
  - {name: bed, at: [32, 1.1], size: [1.6, 2]}
  - {name: bed, at: [32, 8.9], size: [1.6, 2]}
  - {name: bed, at: [36, 1.1], size: [1.6, 2]}
  - {name: bed, at: [36, 8.9], size: [1.6, 2]}
  - {name: bed, at: [40, 1.1], size: [1.6, 2]}
  - {name: bed, at: [40, 8.9], size: [1.6, 2]}
