package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/ros"
)

// FloorListName names the file of a [FloorList].
const FloorListName = "floors"

// floorFiles names the files that each floor has.
var floorFiles = []string{"map", "rooms", "zones", "hazards", "surfaces", "progress", "dock"}

// FloorList is the content of floors.json, which the mapper owns. The other nodes read it to start on the right floor.
type FloorList struct {
	Floors []Floor `json:"floors"`
	// Current is the floor that the robot was last on.
	Current uint16 `json:"current"`
	// LastID is the highest id that a floor has had.
	LastID uint16 `json:"last_id"`
}

// Floor is an entry of a [FloorList].
type Floor struct {
	ID   uint16 `json:"id"`
	Name string `json:"name"`
}

// DefaultFloorName names a floor until its owner does.
func DefaultFloorName(number int) string { return fmt.Sprint("floor ", number) }

// Check implements [Content].
func (l FloorList) Check() error {
	var previous uint16
	for _, f := range l.Floors {
		if f.ID <= previous || f.ID > l.LastID {
			return errors.New("a floor has no id of its own")
		}
		if err := rooms.CheckName(f.Name); err != nil {
			return err
		}
		previous = f.ID
	}
	if !slices.ContainsFunc(l.Floors, func(f Floor) bool { return f.ID == l.Current }) {
		return errors.New("the current floor is not on the list")
	}
	return nil
}

// LoadFloorList returns the list of a state folder, which may be none. Without floors.json, it lists the floors that have files.
func LoadFloorList(p Params) (FloorList, error) {
	if p.Folder == "" {
		return listOf(floordir.First), nil
	}
	list, err := (&Store[FloorList]{Folder: p.Folder, Name: FloorListName}).Load()
	if list == nil {
		return listOf(floordir.All(p.Folder)...), err
	}
	return *list, nil
}

func listOf(ids ...uint16) FloorList {
	list := FloorList{Current: floordir.First, LastID: slices.Max(ids)}
	for _, id := range ids {
		list.Floors = append(list.Floors, Floor{ID: id, Name: DefaultFloorName(int(id))})
	}
	return list
}

// OnFloors calls use with each message of the topic floors. Without Wend's mapper, there is none.
func OnFloors(n *ros.Node, use func(*wend_msgs.Storeys)) {
	ros.Subscribe(n, "floors", ros.LatchedQoS(), use)
}

// RemoveFloor deletes the files of a floor that no node has open.
func RemoveFloor(p Params, floor uint16) error {
	switch {
	case p.Folder == "":
		return nil
	case floor != floordir.First:
		return os.RemoveAll(floordir.Path(p.Folder, floor))
	}
	for _, name := range floorFiles {
		err := os.Remove((&Store[FloorList]{Folder: p.Folder, Name: name}).Path())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
