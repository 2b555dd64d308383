package calibration

import "math"

const (
	sectorCount = 180
	// No post on the robot is wider than maxPostWidth sectors. A wider run of sectors without returns is open space.
	maxPostWidth = 20

	// These are shares of a sector's rays that return from beyond the robot.
	strayShare   = 0.01 // at most, in the middle of a post
	roundedShare = 0.05 // at most, at its rim
	commonShare  = 0.2  // at least, beside it
)

// BlindSectors finds the sectors in which a part of the robot, such as a post, occludes the lidar. A sector is occluded
// if many of its rays hit the robot, or if it is part of a narrow run of sectors that never see beyond the robot.
// The zero value has seen no ray.
type BlindSectors struct {
	rays     [sectorCount]int // the number of rays in each sector
	selfHits [sectorCount]int // how many of those ended inside the footprint
	farHits  [sectorCount]int // how many ended well outside it
}

func sectorOf(angle float64) int {
	turns := angle / (2 * math.Pi)
	return int((turns-math.Floor(turns))*sectorCount) % sectorCount
}

func wrapSector(i int) int { return (i + sectorCount) % sectorCount }

// AddRay counts a ray, with or without a return. The angle is in the lidar's frame.
func (b *BlindSectors) AddRay(angle float64) { b.rays[sectorOf(angle)]++ }

// AddHit counts the return of a ray that has been added. The clearance is the distance, in metres, from the footprint to
// the return. It is negative inside the footprint.
func (b *BlindSectors) AddHit(angle, clearance float64) {
	// A return between these limits may be either, because of range noise.
	const (
		surelyInside  = -0.03 // m
		surelyOutside = 0.1   // m
	)
	i := sectorOf(angle)
	if clearance < surelyInside {
		b.selfHits[i]++
	} else if clearance > surelyOutside {
		b.farHits[i]++
	}
}

// Mask returns for each sector, starting at angle 0, whether it or an adjacent sector is occluded.
// It returns nil if no sector is.
func (b *BlindSectors) Mask() (blind []bool) {
	for i := range sectorCount {
		if !b.occluded(i) {
			continue
		}
		if blind == nil {
			blind = make([]bool, sectorCount)
		}
		blind[wrapSector(i-1)], blind[i], blind[wrapSector(i+1)] = true, true, true
	}
	return blind
}

// Width returns the total angle of the sectors that are known to be occluded, once the robot has turned.
// [BlindSectors.Mask] is more cautious, and also has those that may only have faced open space so far.
func (b *BlindSectors) Width() (radians float64) {
	for i := range sectorCount {
		first, last, masked := b.maskedRun(i)
		if b.hitsTheRobot(i) || masked && b.isEdge(first, -1) && b.isEdge(last, 1) {
			radians += 2 * math.Pi / sectorCount
		}
	}
	return radians
}

func (b *BlindSectors) occluded(i int) bool {
	_, _, masked := b.maskedRun(i)
	return masked || b.hitsTheRobot(i)
}

func (b *BlindSectors) hitsTheRobot(i int) bool { return 6*b.selfHits[i] > b.rays[i] }

// maskedRun returns the ends of the run of sectors around one that do not see far, and whether that may be a post.
// Some drivers mask the returns from a post, so the run must tell it from open space: it is narrow, and part of it is silent.
func (b *BlindSectors) maskedRun(i int) (first, last int, masked bool) {
	if b.rays[i] == 0 || b.seesFar(i) {
		return i, i, false
	}
	first, last = i, i
	for last-first < maxPostWidth && !b.seesFar(first-1) {
		first--
	}
	for last-first < maxPostWidth && !b.seesFar(last+1) {
		last++
	}
	for k := first; k <= last && !masked; k++ {
		masked = b.isSilent(k)
	}
	return first, last, masked && last-first < maxPostWidth
}

// isSilent reports whether a sector has rays, and next to none of them return.
func (b *BlindSectors) isSilent(i int) bool {
	return b.rays[wrapSector(i)] > 0 && !b.returns(i, strayShare)
}

// isEdge reports whether returns are common just beyond the end of a run. Toward open space, they thin out by degrees.
func (b *BlindSectors) isEdge(end, step int) bool {
	// A post may hide part of the next sector.
	return b.returns(end+step, commonShare) || b.returns(end+2*step, commonShare)
}

// seesFar reports whether a sector has returns from beyond the robot. A few do not count, because a driver sometimes
// rounds a ray into the adjacent sector.
func (b *BlindSectors) seesFar(i int) bool { return b.returns(i, roundedShare) }

// returns reports whether more than a share of a sector's rays have returned from beyond the robot.
func (b *BlindSectors) returns(i int, share float64) bool {
	i = wrapSector(i)
	return float64(b.farHits[i]) > share*float64(b.rays[i])
}
