package locate

import (
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/lidar"
)

// agreement sums up how what the robot sees bears on a map. Each beam weighs as much as it is long, which makes the sums
// measures of surface. By the count of beams, the wall beside the robot would outweigh the room, and every floor has such a wall.
type agreement struct {
	confirmed    float64 // mapped surface that is there
	contradicted float64 // mapped walls that the beams pass through; a chair or a person that has gone says nothing
	added        float64 // surface that stands on free floor
	unmapped     float64 // surface where the map shows nothing
}

const (
	// comparedBeams is roughly how many beams of a scan are ray cast.
	comparedBeams = 180
	// maxBeamWeight, in metres, keeps a glimpse through a door from outweighing the room.
	maxBeamWeight = 4
)

func (a agreement) add(b agreement) agreement {
	return agreement{a.confirmed + b.confirmed, a.contradicted + b.contradicted, a.added + b.added, a.unmapped + b.unmapped}
}

func (a agreement) total() float64 {
	return max(a.confirmed+a.contradicted+a.added+a.unmapped, 1e-9)
}

// share returns how much of what the robot sees is on the map, less what the map rules out. It is from -1 to 1.
// Furniture that has moved lowers it a little, and other walls a lot.
func (a agreement) share() float64 { return (a.confirmed - a.contradicted) / a.total() }

// refutes reports whether a view shows other walls than the map. A room that the map lacks contradicts nothing but its door.
func (a agreement) refutes() bool {
	const maxShare, minContradicted = 0.4, 0.15
	return a.share() < maxShare && a.contradicted >= minContradicted*a.total()
}

// compare returns the agreement of a scan from a pose. Nothing is confirmed from a place where the robot cannot stand.
func (m *Map) compare(scan lidar.Scan, robot geom.Pose) (a agreement) {
	origin := robot.Global(scan.Origin)
	heading := geom.Polar(1, robot.Yaw)
	onMap := m.occupied.Contains(m.occupied.CellAt(origin))
	// A lidar that is ahead of the centre, and blind to the rear, has not seen the floor on which its map began.
	underRobot := m.occupancy.At(robot.Point, grid.Unknown)
	onFloor := grid.IsFree(underRobot) || underRobot == grid.Unknown && grid.IsFree(m.occupancy.At(origin, grid.Unknown))
	// The map may still have a pet or a chair where the robot has been put down.
	onFloor = onFloor || m.hasMovableAt(robot.Point)
	for i := 0; i < len(scan.Beams); i += 1 + len(scan.Beams)/(comparedBeams+1) {
		b := scan.Beams[i]
		// Dark and shiny things give no return either, so that says nothing about the floor.
		if !b.Hit {
			continue
		}
		direction := b.Direction.Turn(heading)
		end := origin.Add(direction.Scale(b.Range))
		weight := min(b.Range, maxBeamWeight)
		var crossedAt, thickness float64
		if onMap {
			crossedAt, thickness = crossing(m.walls, origin, direction, b.Range-passThroughMargin)
		}
		switch {
		case thickness > 0:
			a.contradicted += min(crossedAt, maxBeamWeight)
		case onFloor && m.nearOccupied.At(end, false):
			a.confirmed += weight
		case grid.IsFree(m.occupancy.At(end, grid.Unknown)):
			a.added += weight
		default:
			a.unmapped += weight
		}
	}
	return a
}
