package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wend-robotics/wend/internal/file/output"
	"github.com/wend-robotics/wend/internal/format/picture"
	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/sim/site"
	"github.com/wend-robotics/wend/sim/world"
)

const buildingPicture = "building.png"

// checkBuilding makes the checks of the delivery node and of the simulator, prints all that they find, and draws the building.
func (f *worldFlags) checkBuilding(name, out string) error {
	s, inFile, doubts := site.Check(name, f.Radius)
	var problems []string
	for _, problem := range slices.Concat(inFile, doubts) {
		problems = append(problems, problem.Error())
	}
	if s == nil {
		return listProblems(problems)
	}
	told := s.Told(nil)
	p := picture.Building{Title: filepath.Base(name), Building: told, FirstProblem: len(problems) + 1}
	p.Problems = building.Drivable(told, f.Radius, f.margins).Problems()
	for _, problem := range p.Problems {
		problems = append(problems, name+": "+problem.Text)
	}
	p.Caption = fmt.Sprintf("floors %d, rooms %d, lifts %d, doors %d; problems %d",
		len(s.Floors), len(s.Rooms), len(s.Lifts), len(s.Doors), len(problems))
	if !slices.Contains(problems, s.Warning) {
		warn(s.Warning)
	}
	printSite(s)
	if err := drawBuilding(p, out, s.Sources); err != nil {
		warn("no picture: " + err.Error())
	}
	return listProblems(problems)
}

func printSite(s *site.Site) {
	var rooms []string
	for _, room := range s.Rooms {
		rooms = append(rooms, room.Name)
	}
	slices.Sort(rooms)
	fmt.Printf("%s\n  floors    %d\n  lifts     %d\n  rooms     %s\n", s.Name, len(s.Floors), len(s.Lifts), strings.Join(rooms, ","))
	fmt.Printf("  doors     %d\n  docks     %d\n", len(s.Doors), len(s.Docks))
	var walkers []world.Walker
	for _, w := range s.Worlds {
		walkers = append(walkers, w.Walkers...)
	}
	printWalkers(walkers)
}

func drawBuilding(p picture.Building, out string, inputs []string) error {
	names := output.Names{buildingPicture}
	png, err := p.PNG()
	if err := cmp.Or(err, names.Prepare(out, inputs...)); err != nil {
		return err
	}
	if err := names.Write(out, map[string][]byte{buildingPicture: png}); err != nil {
		return err
	}
	fmt.Printf("  picture   %s\n", filepath.Join(out, buildingPicture))
	return nil
}

// listProblems prints them with the numbers that the picture has, and returns the first as an error.
func listProblems(problems []string) error {
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return errors.New(problems[0])
	}
	for i, problem := range problems {
		fmt.Printf("  problem   %d. %s\n", i+1, problem)
	}
	return fmt.Errorf("%d problems, of which the first is: %s", len(problems), problems[0])
}
