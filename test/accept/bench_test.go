//go:build accept

package accept_test

import (
	"flag"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/wend-robotics/wend/internal/app/run"
	"github.com/wend-robotics/wend/internal/format/movingai"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/search"
)

var released = flag.String("released", "", "the program, as built from the released commit")

func needData(b *testing.B) {
	if *data == "" {
		b.Skip("give DATA")
	}
}

// asGonum returns a map as gonum's graph, and the octile heuristic.
func asGonum(m search.Costs) (graph.Graph, path.Heuristic) {
	g := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	open := func(x, y int) bool { return m.Get(grid.Cell{X: x, Y: y}, search.Blocked) != search.Blocked }
	for i := range m.Cells {
		for j := range m.Neighbours(i, grid.ByCorners) {
			if a, b := m.Cell(i), m.Cell(j); j > i && open(a.X, a.Y) && open(b.X, b.Y) && open(a.X, b.Y) && open(b.X, a.Y) {
				g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(i), simple.Node(j), m.Point(i).Dist(m.Point(j))))
			}
		}
	}
	return g, func(a, b graph.Node) float64 {
		d := m.Point(int(a.ID())).Sub(m.Point(int(b.ID())))
		return max(math.Abs(d.X), math.Abs(d.Y)) + (math.Sqrt2-1)*min(math.Abs(d.X), math.Abs(d.Y))
	}
}

// BenchmarkSearch takes every twentieth query, short and long, in turns for gonum and for Wend.
func BenchmarkSearch(b *testing.B) {
	needData(b)
	for _, name := range []string{"32room_000", "Berlin_0_512"} {
		b.Run(name, func(b *testing.B) {
			m, err := movingai.ReadMap(filepath.Join(*data, "movingai", name+".map.gz"))
			if err != nil {
				b.Fatal(err)
			}
			queries, err := movingai.ReadScenario(filepath.Join(*data, "movingai", name+".map.scen.gz"), m.Layout)
			if err != nil {
				b.Fatal(err)
			}
			g, octile := asGonum(m)
			began := time.Now()
			uniform := search.NewUniform(m)
			setUp := time.Since(began)
			var s search.Searcher
			var ours, theirs time.Duration
			const repeats = 10 // One pass is too short to time.
			count := 0.0
			for i := 10; i < len(queries); i += 20 {
				count++
				start := m.Index(queries[i].Start)
				goal := m.Index(queries[i].Goal)
				began = time.Now()
				shortest, _ := path.AStar(simple.Node(start), simple.Node(goal), g, octile)
				_, want := shortest.To(int64(goal))
				theirs += time.Since(began)
				got, _ := s.Across(uniform, start, goal, math.Inf(1))
				if math.Abs(got.Cost-want) > 1e-6 {
					b.Fatalf("query %d: %g, but gonum finds %g", i, got.Cost, want)
				}
			}
			began = time.Now()
			for range repeats {
				for i := 10; i < len(queries); i += 20 {
					s.Across(uniform, m.Index(queries[i].Start), m.Index(queries[i].Goal), math.Inf(1))
				}
			}
			ours = time.Since(began) / repeats
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1e3*ours.Seconds()/count, "ms")
			b.ReportMetric(1e3*theirs.Seconds()/count, "gonum-ms")
			b.ReportMetric(1e3*setUp.Seconds(), "set-up-ms")
			atLeast(b, theirs.Seconds()/ours.Seconds(), 1000, "x-gonum")
		})
	}
}

func atLeast(b *testing.B, got, target float64, unit string) {
	b.ReportMetric(got, unit)
	b.ReportMetric(target, unit+"-target")
	if got < target {
		b.Errorf("%.3g %s; want %g", got, unit, target)
	}
}

// BenchmarkMissions runs each mission with the release and with this version, since machines differ by half.
// It fails on a step back from what has been reached, and reports the goals beside that.
func BenchmarkMissions(b *testing.B) {
	if *released == "" {
		b.Fatal("give -released, as make bench does")
	}
	worlds := []string{"flat"}
	if *data != "" {
		worlds = append(worlds, find(b, "floorplans/*_furnitures.png")...)
	}
	for _, c := range []struct {
		sensors        string
		minSpeed, goal float64 // times the release's
	}{{"ideal", 0.9, 2}, {"realistic", 1, 1.5}} {
		for _, world := range worlds {
			b.Run(c.sensors+"/"+strings.TrimSuffix(filepath.Base(world), "_furnitures.png"), func(b *testing.B) {
				then, _, usedThen := simulateWith(b, *released, "clean", world, 1, "--sensors", c.sensors)
				now, _, usedNow := simulate(b, "clean", world, 1, "--sensors", c.sensors)
				speed, memory := now.Speed()/then.Speed(), usedNow.megabytes/usedThen.megabytes
				maxMemory := 1.1 // times the release's
				if world == "flat" {
					maxMemory = 1.5 // Nearly half of it is the program itself.
				}
				b.ReportMetric(0, "ns/op")
				for unit, value := range map[string]float64{
					"x-real-time": now.Speed(), "x-speed": speed, "x-speed-goal": c.goal,
					"MB": usedNow.megabytes, "x-memory": memory, "x-memory-goal": 0.5,
				} {
					b.ReportMetric(value, unit)
				}
				if speed < c.minSpeed || memory > maxMemory {
					b.Errorf("%.2f times the release's speed, in %.2f times its memory; want at least %g, and at most %g",
						speed, memory, c.minSpeed, maxMemory)
				}
			})
		}
	}
}

// BenchmarkTenTimesTheArea compares two generated offices.
func BenchmarkTenTimesTheArea(b *testing.B) {
	clean := func(area string) (run.Report, usage) {
		dir := b.TempDir()
		execute(b, *wend, "world", "generate", "--kind", "office", "--area", area, "--out", dir)
		r, _, used := simulate(b, "clean", filepath.Join(dir, "world.yaml"), 1)
		return r, used
	}
	small, smallUse := clean("100")
	large, largeUse := clean("1000")
	cost := (large.WallTime / large.SimTime) / (small.WallTime / small.SimTime)
	memory := largeUse.megabytes / smallUse.megabytes
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(large.Coverable/small.Coverable, "x-area")
	b.ReportMetric(cost, "x-cost")
	b.ReportMetric(memory, "x-memory")
	if cost > 2 || memory > 10 {
		b.Errorf("a second costs %.2f times as much, in %.1f times the memory; want at most 2 and 10", cost, memory)
	}
}
