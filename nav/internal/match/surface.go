package match

import (
	"math"
	"slices"
	"sync"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// maxPairDistance is the greatest distance, in metres, between corresponding surfels. It is also the side of a bucket.
	maxPairDistance = 0.25
	// minNormalCosine is the least cosine between the normals of corresponding surfels. It keeps the two faces of a wall apart.
	minNormalCosine = 0.7
)

// Surface is a set of surfels, indexed by a grid of buckets for nearest-neighbour search.
// The zero value is empty. Only [Surface.Absorb] changes one.
type Surface struct {
	Surfels []Surfel // sorted by bucket
	buckets grid.Layout
	starts  []int32 // bucket i holds Surfels[starts[i]:starts[i+1]]
}

// NewSurface returns the surface of a copy of the surfels.
func NewSurface(surfels []Surfel) Surface { return Surface{}.refilled(surfels) }

// refilled is [NewSurface] in the storage of s.
func (s Surface) refilled(surfels []Surfel) Surface {
	if len(surfels) == 0 {
		return Surface{}
	}
	low, high := bounds(surfels)
	margin := geom.Point{X: 2.5 * maxPairDistance, Y: 2.5 * maxPairDistance}
	buckets := grid.Covering(low.Sub(margin), high.Add(margin), maxPairDistance)
	bucketOf := func(p geom.Point) int {
		cell := p.Sub(buckets.Origin).Scale(1 / maxPairDistance)
		return int(cell.Y)*buckets.Width + int(cell.X)
	}

	// This is a counting sort. Each entry of starts begins as the end of its bucket, and moves down as the bucket fills.
	starts := slices.Grow(s.starts[:0], buckets.Size()+1)[:buckets.Size()+1]
	clear(starts)
	for i := range surfels {
		starts[bucketOf(surfels[i].Point)]++
	}
	var total int32
	for i, count := range starts {
		total += count
		starts[i] = total
	}
	sorted := slices.Grow(s.Surfels[:0], len(surfels))[:len(surfels)]
	for i := range surfels {
		bucket := bucketOf(surfels[i].Point)
		starts[bucket]--
		sorted[starts[bucket]] = surfels[i]
	}
	return Surface{Surfels: sorted, buckets: buckets, starts: starts}
}

// bounds returns the corners of the bounding box of at least one surfel.
func bounds(surfels []Surfel) (low, high geom.Point) {
	low, high = surfels[0].Point, surfels[0].Point
	for i := range surfels {
		if p := surfels[i].Point; !(p.X >= low.X && p.Y >= low.Y && p.X <= high.X && p.Y <= high.Y) {
			low = geom.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
			high = geom.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
		}
	}
	return low, high
}

// nearest returns the index of the nearest surfel within a radius of p that has a similar normal, or -1.
// The radius must not exceed maxPairDistance.
func (s *Surface) nearest(p, normal geom.Point, radius float64) int {
	return s.nearestFacing(p, normal, minNormalCosine, radius)
}

// nearestFacing is like nearest, but accepts any surfel whose normal has a cosine above minCosine with the direction.
func (s *Surface) nearestFacing(p, direction geom.Point, minCosine, radius float64) int {
	// Most points lie on the surface, where a surfel is close.
	const near = 0.7 * surfelSpacing
	best := s.search(p, direction, minCosine, min(near, radius))
	if best < 0 && radius > near {
		best = s.search(p, direction, minCosine, radius)
	}
	return best
}

// search looks through the buckets that the radius reaches.
func (s *Surface) search(p, direction geom.Point, minCosine, radius float64) int {
	cell := p.Sub(s.buckets.Origin).Scale(1 / maxPairDistance)
	width, height := s.buckets.Width, s.buckets.Height
	inside := cell.X >= 1 && cell.Y >= 1 && cell.X < float64(width-1) && cell.Y < float64(height-1)
	if !inside {
		return -1
	}
	best := -1
	bestSquared := radius * radius
	reach := min(radius/maxPairDistance, 1)
	left, right := int(cell.X-reach), int(cell.X+reach)
	for row := int(cell.Y - reach); row <= int(cell.Y+reach); row++ {
		// The buckets of a row are contiguous in Surfels.
		first, end := int(s.starts[row*width+left]), int(s.starts[row*width+right+1])
		for i := first; i < end; i++ {
			f := &s.Surfels[i]
			offset := f.Sub(p)
			squared := offset.Dot(offset)
			if squared < bestSquared && f.Normal.Dot(direction) > minCosine {
				best, bestSquared = i, squared
			}
		}
	}
	return best
}

// Contains reports whether a surfel lies on the surface, within a tolerance along the normal.
func (s *Surface) Contains(f Surfel, tolerance float64) bool {
	i := s.nearest(f.Point, f.Normal, maxPairDistance)
	if i < 0 {
		return false
	}
	nearest := &s.Surfels[i]
	return math.Abs(f.Sub(nearest.Point).Dot(nearest.Normal)) < tolerance
}

// Snap projects the hit of a ray onto the surface. It reports false unless the nearest surfel that faces the ray is
// within the tolerance, and has been seen often enough to be more accurate than the hit.
func (s *Surface) Snap(hit, ray geom.Point, tolerance float64) (projected geom.Point, ok bool) {
	const minReturns = 6
	i := s.nearestFacing(hit, ray.Scale(-1), 0, tolerance+surfelSpacing)
	if i < 0 || s.Surfels[i].Weight < minReturns {
		return hit, false
	}
	f := s.Surfels[i]
	offset := hit.Sub(f.Point)
	across, along := offset.Dot(f.Normal), offset.Cross(f.Normal)
	if math.Abs(across) > tolerance || math.Abs(along) > surfelSpacing {
		return hit, false
	}
	return hit.Sub(f.Normal.Scale(across)), true
}

var mergeBuffers = sync.Pool{New: func() any { return new([]Surfel) }}

// Merge returns a new surface that also has the given surfels. A surfel that duplicates an existing one is averaged
// into it, so the surface grows with the area that is seen and not with the number of scans.
func (s *Surface) Merge(surfels []Surfel) Surface { return s.mergeInto(Surface{}, surfels) }

// Absorb is [Surface.Merge] in place, for a surface of which there is no copy.
func (s *Surface) Absorb(surfels []Surfel) { *s = s.mergeInto(*s, surfels) }

// Doubles reports whether a surfel lies just before or behind the surface, too far off to be merged into it.
func (s *Surface) Doubles(f Surfel) bool {
	i := s.nearest(f.Point, f.Normal, maxPairDistance)
	if i < 0 {
		return false
	}
	offset, normal := f.Sub(s.Surfels[i].Point), s.Surfels[i].Normal
	return offset.Len() >= surfelSpacing && math.Abs(offset.Cross(normal)) < math.Abs(offset.Dot(normal))
}

func (s *Surface) mergeInto(storage Surface, surfels []Surfel) Surface {
	buffer := mergeBuffers.Get().(*[]Surfel)
	defer mergeBuffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], len(s.Surfels)+len(surfels))
	merged := (*buffer)[:len(s.Surfels)]
	copy(merged, s.Surfels)
	for _, f := range surfels {
		i := s.nearest(f.Point, f.Normal, surfelSpacing)
		if i < 0 {
			merged = append(merged, f)
			continue
		}
		old := &merged[i]
		old.Weight += f.Weight
		share := f.Weight / old.Weight
		old.Normal = old.Normal.Lerp(f.Normal, share).Unit()
		across := f.Sub(old.Point).Dot(old.Normal)
		old.Point = old.Add(old.Normal.Scale(share * across))
	}
	return storage.refilled(merged)
}
