package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/internal/app/statefolder"
	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/internal/groundtruth/reframe"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/sim/world"
)

var roomOutputs = output.Names{"rooms.png", "names.png"}

type roomsFlags struct {
	out, floor string
	resolution float64
	edits      []*wend_msgs.EditRoomsRequest
}

func newRooms() *cobra.Command {
	var f roomsFlags
	c := &cobra.Command{
		Use:   "rooms MAP",
		Short: "Segment a floor into rooms, and rename, merge or split them",
		Long: `MAP is a map_server YAML, a picture, a world, or a state folder. Only in a state
folder are the changes kept. They are made in the order given, and a room is
known by its name or its number.

The output folder gets rooms.png, which has a pixel for each cell, a colour for
each room and black elsewhere, and names.png, which is for people.`,
		Example: `  wend rooms map.yaml
  wend rooms home --rename 2=kitchen --merge 4,5 --split 1=3,0,3,5`,
		Args: oneArgument("name one map or state folder, as in: wend rooms map.yaml"),
		RunE: func(_ *cobra.Command, args []string) error { return f.run(args[0]) },
	}
	c.Flags().SortFlags = false
	c.Flags().StringVar(&f.out, "out", "out", "`folder` for the pictures")
	addFloorChoice(c, &f.floor)
	c.Flags().Float64Var(&f.resolution, "resolution", 0, "`metres` a pixel, for a picture (default 0.05)")
	f.addEdit(c, wend_msgs.EditRoomsRequestRename, "ROOM=NAME", "give a room a name", parseRename)
	f.addEdit(c, wend_msgs.EditRoomsRequestMerge, "A,B", "give the first room the floor of the others", parseMerge)
	f.addEdit(c, wend_msgs.EditRoomsRequestSplit, "ROOM="+areaPlaceholder, "cut a room along the line through two points", parseSplit)
	c.Flags().BoolFunc(wend_msgs.EditRoomsRequestReset, "drop all earlier changes, and segment the map again", func(string) error {
		f.edits = append(f.edits, &wend_msgs.EditRoomsRequest{Action: wend_msgs.EditRoomsRequestReset})
		return nil
	})
	return c
}

// addEdit adds a flag that queues an edit. The function parse fills in the request, and reports whether the text is valid.
func (f *roomsFlags) addEdit(c *cobra.Command, action, placeholder, usage string, parse func(*wend_msgs.EditRoomsRequest, string) bool) {
	c.Flags().Var(funcFlag{placeholder, func(text string) error {
		r := &wend_msgs.EditRoomsRequest{Action: action}
		f.edits = append(f.edits, r)
		valid := parse(r, text)
		if !valid {
			return errors.New("write " + placeholder)
		}
		return nil
	}}, action, usage)
}

func parseRename(r *wend_msgs.EditRoomsRequest, text string) bool {
	room, name, found := strings.Cut(text, "=")
	r.Rooms = []string{room}
	r.Name = name
	return found
}

func parseMerge(r *wend_msgs.EditRoomsRequest, text string) bool {
	r.Rooms = splitNames(text)
	return len(r.Rooms) > 1
}

func parseSplit(r *wend_msgs.EditRoomsRequest, text string) bool {
	room, line, _ := strings.Cut(text, "=")
	r.Rooms = []string{room}
	r.Line = convert.PointsMsg(parsePoints(line))
	return len(r.Line) == 2
}

// load returns either the path of a state folder and an empty world, or no path and the world that source names.
func (f *roomsFlags) load(source string) (folder string, w *world.World, err error) {
	info, err := os.Stat(source)
	if err != nil || !info.IsDir() {
		w, err = world.Load(source, world.Options{Resolution: f.resolution, NoDock: true})
		return "", w, err
	}
	if f.resolution != 0 {
		return "", nil, errors.New("--resolution: only a bare picture takes one; leave it out")
	}
	m, err := statefolder.OpenExisting(source)
	if err != nil {
		return "", nil, err
	}
	m.Close()
	if m.Floor.Size() == 0 && len(m.Rooms.Rooms) == 0 && f.floor == "" {
		return "", nil, fmt.Errorf("%s: holds no map yet; run: wend explore --state %[1]s", source)
	}
	return source, &world.World{}, nil
}

func (f *roomsFlags) run(source string) error {
	folder, w, err := f.load(source)
	if err != nil {
		return err
	}
	warn(w.Warning)
	if err := roomOutputs.Prepare(f.out, w.Sources...); err != nil {
		return err
	}
	m, err := statefolder.Open(folder)
	if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Show(f.floor); err != nil {
		return fmt.Errorf("--floor: %w", err)
	}
	if folder == "" {
		m.UseMap(w.Plan())
	}
	if len(m.Rooms.Rooms) == 0 {
		f.edits = append([]*wend_msgs.EditRoomsRequest{{Action: wend_msgs.EditRoomsRequestUpdate}}, f.edits...)
	}
	for i, r := range f.edits {
		r.Line = reframe.Points(r.Line, m.Frame.Inverse())
		err := m.EditRooms(r)
		if err != nil && i > 0 && folder != "" {
			return fmt.Errorf("--%s: %w; the changes before this one are kept", r.Action, err)
		}
		if err != nil {
			return fmt.Errorf("--%s: %w", r.Action, err)
		}
	}
	return f.show(source, m)
}

func (f *roomsFlags) show(source string, m *statefolder.Folder) error {
	if len(m.Rooms.Rooms) == 0 {
		return fmt.Errorf("%s: has no floor that is large enough for a room; floor must be white or free, and the resolution right", source)
	}
	drawing := picture.Rooms{Title: filepath.Base(source), Floor: reframe.Map(m.Floor, m.Frame), Plan: convert.Rooms(m.Rooms)}
	drawing.Plan.Labels = reframe.Grid(drawing.Plan.Labels, m.Frame, 0)
	labels, labelsErr := drawing.Labels()
	names, namesErr := drawing.PNG()
	if err := errors.Join(labelsErr, namesErr); err != nil {
		return failure{err}
	}
	if err := roomOutputs.Write(f.out, map[string][]byte{"rooms.png": labels, "names.png": names}); err != nil {
		return failure{fmt.Errorf("cannot write the results: %w", err)}
	}
	rows := []string{"number\tname\tm²\tmiddle"}
	for _, r := range m.Rooms.Rooms {
		middle := m.Frame.Global(convert.Point(r.Middle))
		rows = append(rows, fmt.Sprintf("%d\t%s\t%.1f\t%.2f,%.2f", r.ID, r.Name, r.AreaM2, middle.X, middle.Y))
	}
	printTable(rows)
	fmt.Println("picture:", filepath.Join(f.out, "names.png"))
	return nil
}
