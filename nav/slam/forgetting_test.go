package slam

import (
	"slices"
	"testing"

	"github.com/wend-robotics/wend/internal/testkit/sketch"
	"github.com/wend-robotics/wend/internal/testkit/sketch/scanner"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/internal/match"
)

func TestALaterRunReplacesScansAndErodesWhatHasGone(t *testing.T) {
	room := sketch.Fine(1, `
		#######
		#.....#
		#.....#
		#....##
		#######`)
	box := geom.Point{X: 3.5, Y: 3.2}
	withBox := room.Clone()
	withBox.FillDisc(box, 0.35, grid.Occupied)
	way := geom.Path{{X: 1.5, Y: 1.5}, {X: 4.5, Y: 1.7}, {X: 1.5, Y: 1.9}}
	count := func(g *Graph) (onBox, onWalls, oldScans int) {
		for i, s := range g.submaps {
			for _, f := range match.Transform(s.surface.Surfels, g.poses[i]) {
				if f.Dist(box) < 0.45 {
					onBox++
				} else {
					onWalls++
				}
			}
			oldScans += len(slices.DeleteFunc(slices.Clone(s.keyScans), func(k *keyScan) bool { return !k.restored }))
		}
		return onBox, onWalls, oldScans
	}

	g := &Graph{}
	for _, scan := range scanner.Drive(withBox, way, 0, 0) {
		g.Add(scan)
	}
	data, err := g.Snapshot()()
	if err != nil {
		t.Fatal(err)
	}
	g, err = Restore(data)
	if err != nil {
		t.Fatal(err)
	}
	boxBefore, wallsBefore, scansBefore := count(g)
	resumed := false
	for truth, scan := range scanner.Drive(room, way, 0, 0) {
		if !resumed {
			g.Resume(scan, truth)
			resumed = true
		}
		g.Add(scan)
	}
	boxAfter, wallsAfter, scansAfter := count(g)
	if boxBefore < 10 || 3*boxAfter > boxBefore || wallsAfter < wallsBefore || scansBefore < 10 || scansAfter > 0 {
		t.Errorf("surfels on the box: %d, then %d; on the walls: %d, then %d; scans of the first run: %d, then %d",
			boxBefore, boxAfter, wallsBefore, wallsAfter, scansBefore, scansAfter)
	}
}
