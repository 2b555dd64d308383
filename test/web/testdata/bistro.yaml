version: 1
floors:
  - name: 1
    plan: hotel
    dock: [0.45, 5.5, 3.1416]
    rooms:
      - {name: kitchen, at: [1.2, 7.3, 1.5708]}
      - {name: 101, at: [7.5, 5.5, 1.5708]}
    doors:
      - {name: corridor, from: [3.5, 4.1], to: [3.5, 5.9], kind: fire}
absent: [kitchen]
