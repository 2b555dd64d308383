package dashboard

// This file has the routes by which a building is commissioned on the robot's maps.

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/nav/space"
	"github.com/wend-robotics/wend/nodes/dashboard/internal/commission"
	"github.com/wend-robotics/wend/nodes/internal/state"
)

const draftLimit = 1 << 20

// CheckBuildingsWith makes the page offer commissioning. Call it before [Dashboard.Listen].
// The function lists what is wrong with a building file, and puts a problem that has no place on the floor -1.
func (d *Dashboard) CheckBuildingsWith(check func(file string, radius float64, margins space.Margins) []building.Problem) {
	d.desk.Check = func(file string) []building.Problem {
		return check(file, d.startupParams.Radius, d.startupParams.Margins)
	}
}

// canCommission is false for a courier, which drives on the maps of a building that exists already.
func (d *Dashboard) canCommission() bool {
	return d.desk.Check != nil && d.isServed("map") && !d.isServed(d.addOrder.name)
}

func (d *Dashboard) openDraft() (err error) {
	file := ""
	if d.Folder != "" {
		file, err = filepath.Abs(commission.File(d.Folder))
	}
	if err != nil {
		return err
	}
	shownMap := 0 // Each change of the maps adds one, so the last tells whether they must be encoded again.
	d.desk, err = commission.Open(d.Folder, func(s commission.Status) {
		if len(s.Maps) > 0 && s.Maps[len(s.Maps)-1].ID != shownMap {
			shownMap = s.Maps[len(s.Maps)-1].ID
			d.cache.setLazy("commission_maps", 0, func() any { return mapSlice(s.Maps, describeMap) })
		}
		d.cache.set("commission", object{
			"revision": s.Revision, "draft": s.Draft, "checked": s.Checked, "problems": append([]commission.Problem{}, s.Problems...),
			"saved": s.Saved, "file": file,
		})
	})
	return err
}

func describeMap(m commission.Map) object {
	return object{"id": m.ID, "source": m.Source, "map": newLayer(m.Grid.Grid), "docks": append([]commission.Pose{}, m.Docks...)}
}

// mapperFile is the part of map.json that a building needs. The mapper owns that file, but it publishes only
// the floor that is shown, and showing another costs the robot its pose.
type mapperFile struct {
	Floor state.Grid[int8] `json:"floor"`
}

func (f mapperFile) Check() error { return f.Floor.CheckNotEmpty() }

// mappedFloor is what the robot knows of a floor.
type mappedFloor struct {
	id        uint16 // 0 if there is no such floor
	occupancy grid.Occupancy
	docks     []geom.Pose
}

// publishedFloor has a map only for the floor that is shown, which the id 0 also means.
func (d *Dashboard) publishedFloor(id uint16) mappedFloor {
	switch {
	case id == 0 || id == d.floors.Shown:
		return mappedFloor{d.floors.Shown, d.knownMap, d.knownDocks}
	case d.floorName(id) == "":
		return mappedFloor{}
	}
	return mappedFloor{id: id}
}

// addStored adds what only a state folder has: the map of a floor that is not shown, and all docks.
func (f *mappedFloor) addStored(stateFolder string) error {
	if stateFolder == "" {
		return nil
	}
	folder := floordir.Path(stateFolder, f.id)
	f.docks = state.DockPoses(folder)
	if f.occupancy.Size() > 0 {
		return nil
	}
	stored, err := (&state.Store[mapperFile]{Folder: folder, Name: "map"}).Load()
	if stored != nil {
		f.occupancy = stored.Floor.Grid
	}
	return err
}

type mapRequest struct {
	Floor uint16 `json:"floor"`
}

func (d *Dashboard) takeMap(w http.ResponseWriter, r *http.Request) error {
	body, err := readJSON[mapRequest](w, r, bodyLimit)
	if err != nil {
		return err
	}
	f, err := fetch(r.Context(), d, func() mappedFloor { return d.publishedFloor(body.Floor) })
	if err != nil || f.id == 0 {
		return cmp.Or(err, fmt.Errorf("floor: there is none with the id %d", body.Floor))
	}
	err = f.addStored(d.startupParams.Folder)
	if err != nil || f.occupancy.Size() == 0 {
		return cmp.Or(err, errors.New("there is no map of that floor at hand; map it, or show it first"))
	}
	docks := mapSlice(f.docks, func(p geom.Pose) commission.Pose { return commission.Pose{At: commission.Point{p.X, p.Y}, Yaw: p.Yaw} })
	id, err := d.desk.AddMap(commission.Map{Source: f.id, Grid: state.Grid[int8]{Grid: f.occupancy}, Docks: docks})
	if err != nil {
		return withStatus(err)
	}
	return send(w, "application/json", fmt.Appendf(nil, `{"id": %d}`, id))
}

type draftRequest struct {
	Revision *int              `json:"revision"`
	Draft    *commission.Draft `json:"draft"`
}

func (d *Dashboard) putDraft(w http.ResponseWriter, r *http.Request) error {
	body, err := readJSON[draftRequest](w, r, draftLimit)
	if err != nil || body.Revision == nil || body.Draft == nil {
		return cmp.Or(err, errors.New("give the draft, and the revision that it replaces"))
	}
	return respondEmpty(w, withStatus(d.desk.Replace(*body.Revision, *body.Draft)))
}

type saveRequest struct {
	Revision *int `json:"revision"`
}

func (d *Dashboard) saveBuilding(w http.ResponseWriter, r *http.Request) error {
	body, err := readJSON[saveRequest](w, r, bodyLimit)
	if err != nil || body.Revision == nil {
		return cmp.Or(err, errors.New("revision: is missing; give that of the draft to save"))
	}
	return respondEmpty(w, withStatus(d.desk.Save(*body.Revision)))
}

func (d *Dashboard) serveBuilding(w http.ResponseWriter, _ *http.Request) error {
	archive, err := d.desk.Zip()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", `attachment; filename="building.zip"`)
	return send(w, "application/zip", archive)
}

// withStatus gives an error of the desk its HTTP status.
func withStatus(err error) error {
	_, notStored := errors.AsType[commission.StorageError](err)
	switch {
	case notStored:
		return httpError{http.StatusInsufficientStorage, err.Error()}
	case errors.Is(err, commission.ErrOutdated):
		return httpError{http.StatusConflict, err.Error()}
	}
	return err
}
