// Package logodds does occupancy grid mapping with known poses (Moravec and Elfes, 1985). Each cell holds the log-odds
// that it is occupied. The method is cheap and forgets obstacles that have gone, but it cannot correct a wrong pose.
//
// A positive [Params.HitDepth] adds three rules to the plain inverse sensor model, which keep walls from flickering:
//
//   - A hit is moved that far into the surface, so that range noise does not put it in the free cell in front.
//   - If a cell within the noise of a hit is already occupied, that cell gets the hit.
//   - A beam clears a cell that has been hit only if it passes through the part of the cell that was hit.
//
// It also lets the map forget visitors: what appears where the robot has lately driven is dropped once it is out of view.
package logodds

import (
	"errors"
	"math"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

// Params are the inverse sensor model and the thresholds that classify a cell.
type Params struct {
	Resolution    float64 `param:"resolution" range:"0.02 0.1" doc:"m, the side of a cell of the occupancy grid"`
	Miss          float64 `param:"log_odds_miss" range:"-5 -0.01" doc:"log-odds added to each cell that a beam passes through"`
	Hit           float64 `param:"log_odds_hit" range:"0.01 5" doc:"log-odds added to the cell that a beam hits"`
	Limit         float64 `param:"log_odds_limit" range:"1 50" doc:"log-odds are clamped to plus and minus this"`
	OccupiedAbove float64 `param:"occupied_above" range:"0 50" doc:"log-odds above which a cell is occupied"`
	FreeBelow     float64 `param:"free_below" range:"-50 0" doc:"log-odds below which a cell is free"`
	// HitDepth offsets range noise, which would otherwise put half of a wall's hits in the free cell in front of it.
	HitDepth float64 `param:"hit_depth" range:"0 0.05" doc:"m by which a hit is moved into its surface, and clearing stops short of it; 0 gives the plain sensor model"`
}

// Defaults returns the reference sensor model, with a hit depth that suits 1 cm of range noise.
func Defaults() Params {
	return Params{Resolution: 0.05, Miss: -0.4, Hit: 0.85, Limit: 5, OccupiedAbove: 1, FreeBelow: -1, HitDepth: 0.02}
}

// Check returns an error if the clamping limit keeps every cell from reaching a threshold.
func (p Params) Check() error {
	if p.Limit <= max(p.OccupiedAbove, -p.FreeBelow) {
		return errors.New("log_odds_limit: no cell could become free or occupied; raise it beyond occupied_above and free_below")
	}
	return nil
}

// Beam is one range reading.
type Beam struct {
	Direction geom.Point // a unit vector
	Range     float64    // m
	Hit       bool       // false if nothing was within Range
}

const (
	chunkSize = 64 // the map grows in squares of this many cells a side
	maxCells  = 64 << 20
)

// ErrTooLarge means that a scan lies too far from the rest of the map.
var ErrTooLarge = errors.New("the map would exceed 64 million cells")

// Map is an occupancy grid that grows to hold every scan. Its cell boundaries are aligned with the origin of its frame.
type Map struct {
	params        Params
	cellsPerMetre float64

	// The grids always have the same layout.
	logOdds   grid.Grid[float32]
	meanHits  grid.Grid[hitOffset] // where in each cell the beams have hit
	states    grid.Occupancy       // logOdds after thresholding
	sightings grid.Grid[sighting]

	scans         int32 // the number that [Map.Insert] has taken
	version       int
	clearingUntil [clearingSectors]int32 // the numbers of scans
	visitors      []int                  // has every trodden cell that is not free, and perhaps others
}

// New returns an empty map.
func New(p Params) *Map { return &Map{params: p, cellsPerMetre: 1 / p.Resolution} }

// Restore returns a map that continues an earlier one. The free and occupied cells start at the clamping limit.
func Restore(p Params, earlier grid.Occupancy) *Map {
	m := New(p)
	m.version = 1
	m.states = earlier.Resample(grid.Covering(earlier.Origin, earlier.Corner(), p.Resolution), grid.Unknown)
	m.meanHits = grid.New[hitOffset](m.states.Layout)
	m.sightings = grid.New[sighting](m.states.Layout)
	m.logOdds = grid.Convert(m.states, func(state int8) float32 {
		switch state {
		case grid.Occupied:
			return float32(p.Limit)
		case grid.Free:
			return float32(-p.Limit)
		}
		return 0
	})
	return m
}

// Version returns a counter that rises whenever the result of [Map.Occupancy] changes. It rises by one for each change
// in the state of a cell, and by one each time that the map grows.
func (m *Map) Version() int { return m.version }

// Occupancy returns a trinary copy of the map: each cell is free, occupied or unknown.
func (m *Map) Occupancy() grid.Occupancy { return m.states.Clone() }

// growToFit enlarges the map, if necessary, so that it holds every beam with a margin.
func (m *Map) growToFit(origin geom.Point, beams []Beam) error {
	old := m.logOdds.Layout
	width := m.params.HitDepth + 2*m.params.Resolution
	margin := geom.Point{X: width, Y: width}
	first, last := old.Origin.Add(margin), old.Corner().Sub(margin)
	var outside geom.Path
	check := func(p geom.Point) {
		if !(p.X >= first.X && p.Y >= first.Y && p.X < last.X && p.Y < last.Y) {
			outside = append(outside, p.Sub(margin), p.Add(margin))
		}
	}
	check(origin)
	for _, b := range beams {
		check(origin.Add(b.Direction.Scale(b.Range)))
	}
	if outside == nil {
		return nil
	}
	if old.Size() > 0 {
		outside = append(outside, old.Point(0), old.Point(old.Size()-1))
	}
	low, high := outside.Bounds()
	layout, err := chunkedLayout(low, high, m.params.Resolution)
	if err != nil {
		return err
	}
	for k, i := range m.visitors {
		m.visitors[k] = layout.Index(layout.CellAt(old.Point(i)))
	}
	m.logOdds = m.logOdds.Resample(layout, 0)
	m.meanHits = m.meanHits.Resample(layout, hitOffset{})
	m.states = m.states.Resample(layout, grid.Unknown)
	m.sightings = m.sightings.Resample(layout, sighting{})
	m.version++
	return nil
}

// chunkedLayout returns the smallest layout of whole chunks that holds the box from low to high.
func chunkedLayout(low, high geom.Point, resolution float64) (grid.Layout, error) {
	side := chunkSize * resolution
	left, bottom := math.Floor(low.X/side), math.Floor(low.Y/side)
	width := chunkSize * (math.Floor(high.X/side) + 1 - left)
	height := chunkSize * (math.Floor(high.Y/side) + 1 - bottom)
	if !(width*height <= maxCells) { // The negation also rejects NaN.
		return grid.Layout{}, ErrTooLarge
	}
	origin := geom.Point{X: left * side, Y: bottom * side}
	return grid.Layout{Origin: origin, Resolution: resolution, Width: int(width), Height: int(height)}, nil
}
