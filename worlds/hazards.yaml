# Two rooms with all that a lidar misses: stairs, glass, low things, a cable and a dark rug.
version: 1
size: [9.2, 5.2]
dock: [0.35, 2.6, 3.1416]

walls:
  - {from: [5.05, 0], to: [5.05, 5.2]}
  - {from: [7.3, 4.05], to: [9.2, 4.05]}
doors:
  - {at: [5.05, 2.6], size: [0.1, 1.0]}
glass:
  - {from: [7.0, 0.1], to: [7.0, 1.6], thickness: 0.05}
stairs:
  - {name: down to the cellar, at: [8.2, 4.6], size: [1.8, 1.0]}
  - {name: sunken corner, at: [0.7, 4.6], size: [1.2, 1.0]}

furniture:
  - {name: sofa, at: [3.3, 4.65], size: [2.0, 0.9]}
  - {name: cabinet, at: [8.85, 2.4], size: [0.5, 1.2]}
  - {name: scales, at: [5.9, 4.3], size: [0.3, 0.3], height: 0.04}
  - {name: book, at: [1.3, 1.0], size: [0.3, 0.2], yaw: 0.4, height: 0.012}
cables:
  - {at: [4.2, 0.35], size: [0.5, 0.02], yaw: 1.0}

rugs:
  - {at: [3.2, 3.1], size: [1.6, 1.2]}
dark_rugs:
  - {at: [8.3, 0.55], size: [1.0, 0.6]}
stains:
  - {at: [2.4, 1.4], radius: 0.25}
