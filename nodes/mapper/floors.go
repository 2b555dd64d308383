package mapper

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/rooms"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	maxFloors = 20
	// newFloor stands for a floor that the robot does not know, where one is asked for by name.
	newFloor = "new"
	// settleTime passes between the news of another floor and its map, so that no node takes that for the last floor's.
	settleTime = 250 * time.Millisecond
)

// floors keeps the list of floors, and tells the other nodes which one's files to use.
type floors struct {
	state.FloorList
	folder    state.Params
	file      *state.File[state.FloorList]
	publisher *ros.Publisher[*wend_msgs.Storeys]
	// onPublish gets each message before the other nodes do.
	onPublish func(*wend_msgs.Storeys)

	// status is the next message, but for what the list gives.
	status wend_msgs.Storeys
}

func openFloors(n *ros.Node, p state.Params) (*floors, error) {
	file, _, err := state.Open[state.FloorList](n, p, state.FloorListName)
	if err != nil {
		return nil, err
	}
	list, err := state.LoadFloorList(p)
	return &floors{
		FloorList: list, folder: p, file: file,
		publisher: ros.Advertise[*wend_msgs.Storeys](n, "floors", ros.LatchedQoS()),
		status:    wend_msgs.Storeys{Shown: list.Current, State: wend_msgs.StoreysSure},
	}, err
}

func (f *floors) publish() {
	m := f.status
	m.Robot = f.Current
	for _, floor := range f.Floors {
		m.Floors = append(m.Floors, wend_msgs.Storey{ID: floor.ID, Name: floor.Name})
	}
	f.onPublish(&m)
	f.publisher.Publish(&m)
}

// setState publishes a state, unless it is the present one.
func (f *floors) setState(name, question string, alike []uint16) {
	if name != f.status.State || question != f.status.Message {
		f.status.State, f.status.Message, f.status.Alike = name, question, alike
		f.publish()
	}
}

func (f *floors) index(id uint16) int {
	return slices.IndexFunc(f.Floors, func(floor state.Floor) bool { return floor.ID == id })
}

func (f *floors) name(id uint16) string { return f.Floors[f.index(id)].Name }

// find returns the id of a floor that is given by its name or its id.
func (f *floors) find(name string) (uint16, error) {
	name = strings.TrimSpace(name)
	var names []string
	for _, floor := range f.Floors {
		if strings.EqualFold(floor.Name, name) || strconv.Itoa(int(floor.ID)) == name {
			return floor.ID, nil
		}
		names = append(names, floor.Name)
	}
	return 0, fmt.Errorf("there is no floor %.70q; the robot knows: %s", name, strings.Join(names, ", "))
}

// checkName returns an error unless a floor, or with the id 0 a new one, can have a name.
func (f *floors) checkName(id uint16, name string) error {
	if err := rooms.CheckName(name); err != nil {
		return err
	}
	other, err := f.find(name)
	if err == nil && other != id {
		return fmt.Errorf("%q already means another floor; choose another name", name)
	}
	_, err = strconv.Atoi(name)
	if err == nil || strings.EqualFold(name, newFloor) {
		return fmt.Errorf("%q cannot name a floor, since a number is an id, and %q is a floor that is not mapped yet", name, newFloor)
	}
	return nil
}

func (f *floors) checkRoomForMore() error {
	if len(f.Floors) >= maxFloors || f.LastID == ^uint16(0) {
		return fmt.Errorf("%d floors are the limit; remove one", maxFloors)
	}
	return nil
}

// add appends a floor with a default name, and returns its id. It is stored once the robot is on it.
func (f *floors) add() uint16 {
	number := len(f.Floors) + 1
	for f.checkName(0, state.DefaultFloorName(number)) != nil {
		number++
	}
	f.LastID++
	f.Floors = append(slices.Clone(f.Floors), state.Floor{ID: f.LastID, Name: state.DefaultFloorName(number)})
	return f.LastID
}

// moveTo notes the floor that the robot is on, and shows it.
func (f *floors) moveTo(id uint16) {
	if id != f.Current {
		f.Current = id
		_ = f.file.Save(f.FloorList) // The file reports its own failure.
	}
	f.show(id)
}

func (f *floors) show(id uint16) {
	f.status.Shown = id
	f.publish()
}

// replace adopts a list once it is stored.
func (f *floors) replace(list state.FloorList) error {
	if err := f.file.Save(list); err != nil {
		return err
	}
	f.FloorList = list
	return nil
}

func (f *floors) rename(id uint16, name string) error {
	name = strings.TrimSpace(name)
	if err := f.checkName(id, name); err != nil {
		return err
	}
	list := f.FloorList
	list.Floors = slices.Clone(list.Floors)
	list.Floors[f.index(id)].Name = name
	if err := f.replace(list); err != nil {
		return err
	}
	f.publish()
	return nil
}

// remove deletes a floor and its files. If the robot is on it, the robot counts as having been last on the first of the others.
func (f *floors) remove(id uint16) error {
	if len(f.Floors) == 1 {
		return errors.New("this is the only floor; to start anew, use an empty state folder")
	}
	list := f.FloorList
	list.Floors = slices.Delete(slices.Clone(list.Floors), f.index(id), f.index(id)+1)
	if list.Current == id {
		list.Current = list.Floors[0].ID
	}
	if err := f.replace(list); err != nil {
		return err
	}
	if f.status.Shown == id {
		f.status.Shown = f.Current
	}
	f.publish()
	return state.RemoveFloor(f.folder, id)
}
