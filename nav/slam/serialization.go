package slam

import (
	"bytes"
	"encoding/gob"
	"errors"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/internal/match"
	"github.com/wend-robotics/wend/nav/internal/posegraph"
)

// archive is a serialized pose graph. It is encoded with gob, which matches fields by name. So the field names of these
// types, and of the types that they contain, are the stored format and must not change.
type archive struct {
	Submaps []archivedSubmap
	Edges   []posegraph.Edge
}

// archivedSubmap is the stored form of a submap and its pose.
type archivedSubmap struct {
	Pose    geom.Pose
	Surfels []match.Surfel
	Views   []archivedView // submap.keyScans
	Parent  int
	Inserts int            // submap.scanCount
	Way     match.Estimate // submap.fromParent
}

// archivedView is the stored form of a keyScan.
type archivedView struct {
	Time   float64
	Spot   [3]int // keyScan.viewpoint
	Robot  geom.Pose
	Origin geom.Point
	Beams  []int16 // the x and the y of each packedBeam in turn
}

// Snapshot returns a function that serializes the graph as it is now. The function may run on another goroutine while
// the graph changes.
func (g *Graph) Snapshot() func() ([]byte, error) {
	snapshot := g.clone()
	return snapshot.encode
}

func (g *poseGraph) encode() ([]byte, error) {
	stored := archive{Edges: g.edges}
	for i, s := range g.submaps {
		stored.Submaps = append(stored.Submaps, archiveSubmap(s, g.poses[i]))
	}
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(stored)
	return out.Bytes(), err
}

func archiveSubmap(s submap, pose geom.Pose) archivedSubmap {
	stored := archivedSubmap{Pose: pose, Surfels: s.surface.Surfels, Parent: s.parent, Inserts: s.scanCount, Way: s.fromParent}
	for _, scan := range s.keyScans {
		beams := make([]int16, 0, 2*len(scan.beams))
		for _, b := range scan.beams {
			beams = append(beams, b.x, b.y)
		}
		view := archivedView{Time: scan.time, Spot: scan.viewpoint, Robot: scan.robot, Origin: scan.origin, Beams: beams}
		stored.Views = append(stored.Views, view)
	}
	return stored
}

// Restore deserializes a graph from the output of [Graph.Snapshot]. The robot's pose is not stored, so the caller must
// relocalize the robot and call [Graph.Resume].
func Restore(data []byte) (*Graph, error) {
	var stored archive
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
		return nil, err
	}
	if !stored.complete() {
		return nil, errors.New("the pose graph lacks a submap")
	}
	g := &Graph{poseGraph: poseGraph{edges: stored.Edges}, initialized: true}
	endTime := stored.endTime()
	for _, s := range stored.Submaps {
		g.poses = append(g.poses, s.Pose)
		g.submaps = append(g.submaps, s.restore(endTime))
	}
	return g, nil
}

// complete reports whether the archive has a first submap, and every submap that an edge refers to.
func (a archive) complete() bool {
	exists := func(i int) bool { return i >= 0 && i < len(a.Submaps) }
	for _, e := range a.Edges {
		if !exists(e.From) || !exists(e.To) {
			return false
		}
	}
	return exists(0)
}

// endTime returns the time of the newest scan, but at least 0.
func (a archive) endTime() (end float64) {
	for _, s := range a.Submaps {
		for _, v := range s.Views {
			end = max(end, v.Time)
		}
	}
	return end
}

// restore returns the submap with its scans shifted to negative times, given the archive's end time. The clock may have
// restarted, and restored scans must stay older than new ones.
func (s archivedSubmap) restore(endTime float64) submap {
	restored := submap{
		surface:          match.NewSurface(s.Surfels),
		parent:           s.Parent,
		fromParent:       s.Way,
		scanCount:        s.Inserts,
		scanCountAtMatch: s.Inserts,
	}
	for _, v := range s.Views {
		beams := make([]packedBeam, len(v.Beams)/2)
		for i := range beams {
			beams[i] = packedBeam{x: v.Beams[2*i], y: v.Beams[2*i+1]}
		}
		scan := &keyScan{time: v.Time - endTime - 1, restored: true, viewpoint: v.Spot, robot: v.Robot, origin: v.Origin, beams: beams}
		restored.keyScans = append(restored.keyScans, scan)
	}
	return restored
}
