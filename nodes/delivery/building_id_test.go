package delivery

import (
	"os"
	"testing"

	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nodes/internal/courier"
)

// corridors returns a building of two floors of a length in metres, with rooms on the first.
func corridors(name string, length float64, rooms ...string) *building.Building {
	floor := grid.New[int8](grid.Covering(geom.Point{}, geom.Point{X: length, Y: 3}, 0.1))
	b := &building.Building{Name: name, Floors: []building.Floor{{Name: "1", Map: floor}, {Name: "2", Map: floor}}}
	for _, room := range rooms {
		b.Rooms = append(b.Rooms, building.Room{Name: room})
	}
	return b
}

func TestAQueueFollowsItsBuilding(t *testing.T) {
	home := corridors("a", 10, "101")
	queue := stored{Open: []storedOrder{{Terms: courier.Terms{ID: "1", Room: "101"}}}}.forBuilding(home)
	for name, c := range map[string]struct {
		building *building.Building
		open     int
	}{
		"edited":  {corridors("a", 10, "101", "102"), 1},
		"moved":   {corridors("b", 10, "101"), 1},
		"another": {corridors("b", 10, "101", "102"), 0},
	} {
		there := queue.forBuilding(c.building)
		back := there.forBuilding(home)
		if len(there.Open) != c.open || len(back.Open) != 1 {
			t.Errorf("%s: got %+v, and then %+v", name, there, back)
		}
	}
}

func TestAQueueOfTheReleaseIsPlacedByTheMapBesideIt(t *testing.T) {
	text, err := os.ReadFile("testdata/release/delivery.json")
	if err != nil {
		t.Fatal(err)
	}
	hotel := corridors("hotel", 14, "101")
	q := newQueue(t.TempDir())
	if err := os.WriteFile(q.store.Path(), text, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := mapfile.Save(hotel.Floors[1].Map, q.mapPath(), ""); err != nil {
		t.Fatal(err)
	}
	if err := q.load(); err != nil {
		t.Fatal(err)
	}
	q.noteMapLength()
	grand := q.forBuilding(corridors("grand_hotel", 44, "101", "120"))
	if len(grand.Open) > 0 {
		t.Errorf("the orders have crossed: %+v", grand)
	}
	for _, s := range []stored{q.forBuilding(hotel), grand.forBuilding(hotel)} {
		if len(s.Open) != 2 || len(s.Ended) != 2 || s.Serial != 4 {
			t.Errorf("got %+v", s)
		}
	}
}
