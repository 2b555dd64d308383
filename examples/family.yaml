# The furnished flat, lived in by two people and a cat.
version: 1
size: [10.2, 7.6]
dock: [0.35, 2.75, 3.1416]

walls:
  - {from: [0, 4.95], to: [10.2, 4.95]}
  - {from: [5.55, 0], to: [5.55, 4.95]}
  - {from: [5.55, 3.65], to: [10.2, 3.65]}
  - {from: [4.25, 4.95], to: [4.25, 7.6]}
  - {from: [6.85, 4.95], to: [6.85, 7.6]}

doors:
  - {name: kitchen, at: [3.3, 4.95], size: [1.2, 0.1]}
  - {name: living room, at: [5.55, 4.3], size: [0.1, 0.9]}
  - {name: bathroom, at: [6.2, 4.95], size: [0.8, 0.1]}
  - {name: study, at: [7.7, 4.95], size: [0.8, 0.1]}
  - {name: bedroom, at: [6.5, 3.65], size: [0.8, 0.1]}

furniture:
  # Living room
  - {name: sofa, at: [3.6, 0.55], size: [2.2, 0.9]}
  - {name: armchair, at: [1.35, 1.1], size: [0.8, 0.8], yaw: 0.6}
  - {name: coffee table, at: [3.6, 1.9], size: [1.1, 0.6], legs: 0.05}
  - {name: sideboard, at: [5.3, 2.3], size: [0.4, 1.6]}
  - {name: plant, at: [5.2, 0.4], radius: 0.2}
  - {name: dining table, at: [1.7, 3.85], size: [1.5, 0.8], legs: 0.05}
  - {name: chair, at: [1.375, 3.225], size: [0.45, 0.45], legs: 0.05}
  - {name: chair, at: [2.025, 3.225], size: [0.45, 0.45], legs: 0.05}
  - {name: chair, at: [1.375, 4.475], size: [0.45, 0.45], legs: 0.05}
  - {name: chair, at: [2.025, 4.475], size: [0.45, 0.45], legs: 0.05}
  - {name: bookcase, at: [4.8, 4.75], size: [1.0, 0.3]}
  # Kitchen
  - {name: counter, at: [1.8, 7.2], size: [3.4, 0.6]}
  - {name: counter, at: [0.4, 5.95], size: [0.6, 1.9]}
  - {name: fridge, at: [3.85, 7.15], size: [0.7, 0.7]}
  - {name: bin, at: [2.3, 5.2], radius: 0.15}
  # Bathroom
  - {name: bath, at: [4.7, 6.6], size: [0.8, 1.8]}
  - {name: toilet, at: [5.7, 7.2], size: [0.4, 0.6]}
  - {name: basin, at: [6.6, 6.5], size: [0.4, 0.6]}
  # Study
  - {name: desk, at: [9.2, 7.1], size: [1.6, 0.7], legs: 0.05}
  - {name: chair, at: [9.175, 6.425], size: [0.55, 0.55], legs: 0.05}
  - {name: shelves, at: [7.05, 6.7], size: [0.3, 1.6]}
  - {name: lamp, at: [9.8, 5.3], radius: 0.12}
  # Bedroom
  - {name: bed, at: [8.4, 1.1], size: [1.6, 2.0]}
  - {name: bedside table, at: [7.35, 0.3], size: [0.4, 0.4]}
  - {name: bedside table, at: [9.45, 0.3], size: [0.4, 0.4]}
  - {name: wardrobe, at: [9.0, 3.3], size: [2.2, 0.6]}
  - {name: chest of drawers, at: [5.85, 1.5], size: [0.5, 1.0]}
  # Hall
  - {name: shoe rack, at: [9.4, 3.85], size: [0.9, 0.3]}

rugs:
  - {at: [3.6, 2.0], size: [2.4, 1.7]}

stains:
  - {at: [2.0, 6.4], radius: 0.25}
  - {at: [2.8, 2.4], radius: 0.2}
  - {at: [9.3, 4.45], radius: 0.3}

walkers:
  - {count: 2, gives_way: true, walks: [10, 60], rests: [10, 300]}
  - {kind: pet, walks: [10, 60], rests: [60, 900], lies_flat: 0.5}

changes:
  - {move: chair, within: 0.3, turn: 0.6}
  - {move: armchair, within: 0.5, turn: 0.5, every: 3}
  - {move: sofa, within: 1.5, every: 7}
  - {move: bin, within: 0.6, every: 2}
  - {drop: {name: shoe, at: [8, 4.3], size: [0.28, 0.1], height: 0.06}, within: 2, turn: 3.14, count: 2}
  - {drop: {name: sock, at: [3, 2.5], size: [0.2, 0.08], height: 0.012}, within: 2.5, turn: 3.14}
  - {door: bathroom, open_for: [300, 1800], shut_for: [30, 300]}
  - {door: bedroom, open_for: [600, 3600], shut_for: [30, 300], shut_days: 0.1}
  - {door: study, shut_days: 0.25}
