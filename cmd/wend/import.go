package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/internal/app/planimport"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/internal/format/mapfile"
	"github.com/wend-robotics/wend/stack"
)

type importFlags struct {
	worldFlags
	width, out string
	force      bool
}

func newImport() *cobra.Command {
	var f importFlags
	c := &cobra.Command{
		Use:   "import PICTURE --width METRES | FILE.building.yaml",
		Short: "Make a world of a drawn floor plan, or a building of one from Open-RMF",
		Long: `Reads a drawn plan, such as an estate agent's. It keeps the walls, drops labels, tints,
dimension lines, furniture and door swings, and closes the windows and the outer doors.
It writes world.yaml, its walls as walls.png, and understood.png: look at that one.

--width is the building's width from left to right, and not the picture's. If a dimension
line spans the building, give that line's figure; otherwise measure over the outer walls.

A file of Open-RMF's traffic-editor becomes building.yaml, a map for each floor, and
building.png. Its named places are the rooms, and its chargers the docks.`,
		Example: "  wend world import plan.jpg --width 9 --out home\n  wend clean --world home/world.yaml\n" +
			"  wend world import hotel.building.yaml --out hotel",
		Args: func(c *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one picture or file of traffic-editor, as in: %s plan.png --width 9 --out home", c.CommandPath())
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if mapfile.IsYAML(args[0]) {
				return f.importBuilding(args[0])
			}
			return f.importPicture(args[0])
		},
	}
	c.Flags().SortFlags = false
	c.Flags().StringVar(&f.width, "width", "", "the building's width in `metres`")
	c.Flags().StringVar(&f.out, "out", "out", "`folder` for the files")
	c.Flags().BoolVar(&f.force, "force", false, "replace a world that is in that folder")
	addBody(c, &f.body, stack.Vacuum+", or "+stack.Courier+" for a building")
	return c
}

// parseWidth also takes a figure as plans print it: with its unit, or a decimal comma.
func parseWidth(text string) (float64, error) {
	if text == "" {
		return 0, errors.New("--width: is missing; give the building's width in metres, as in --width 9")
	}
	figure := strings.TrimSpace(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "m"))
	width, err := strconv.ParseFloat(strings.Replace(figure, ",", ".", 1), 64)
	if err != nil {
		return 0, fmt.Errorf("--width: cannot use %q; give the building's width in metres, as in --width 9.5", text)
	}
	if err := drawing.CheckWidth(width); err != nil {
		return 0, fmt.Errorf("--width: %w", err)
	}
	return width, nil
}

// refuseToReplace protects files that the user may have edited.
func (f *importFlags) refuseToReplace(names ...string) error {
	for _, name := range names {
		_, err := os.Lstat(filepath.Join(f.out, name))
		if err == nil && !f.force {
			return fmt.Errorf("--out %s: already has a %s; choose another folder, or add --force to replace it", f.out, name)
		}
	}
	return nil
}

func (f *importFlags) importPicture(path string) error {
	width, err := parseWidth(f.width)
	if err != nil {
		return err
	}
	if err := f.refuseToReplace(planimport.WorldFile, planimport.WallsFile); err != nil {
		return err
	}
	if err := f.readBody(stack.Vacuum); err != nil {
		return err
	}
	file, err := input.Read(path, mapfile.PictureLimitMB)
	if err != nil {
		return err
	}
	r, err := planimport.Read(file, drawing.Options{Width: width}, f.Radius)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := planimport.Names.Prepare(f.out, path); err != nil {
		return err
	}
	files, err := r.Files(filepath.Base(path))
	if err == nil {
		err = planimport.Names.Write(f.out, files)
	}
	if err != nil {
		return failure{err}
	}
	f.print(r, width)
	return nil
}

func (f *importFlags) print(r *planimport.Result, width float64) {
	fmt.Println(r.Summary())
	fmt.Printf("  scale     %g m between the %s of the outer walls; %.4g m a pixel\n", width, r.Measure, r.PixelSize)
	if r.IsSkewed() {
		fmt.Printf("  turned    by %.1f°, to lie straight\n", math.Abs(r.Skew)*180/math.Pi)
	}
	for _, room := range r.Rooms {
		fmt.Printf("  room %-4d %.2f m² at %.1f,%.1f\n", room.ID, room.Area, room.Middle.X, room.Middle.Y)
	}
	fmt.Printf("  dock      %.2f,%.2f,%.2f\n", r.Dock.X, r.Dock.Y, r.Dock.Yaw)
	fmt.Println("  not read  furniture, stairs and the names of rooms")
	fmt.Printf("  world     %s\n", filepath.Join(f.out, planimport.WorldFile))
	fmt.Printf("  picture   %s\n", filepath.Join(f.out, planimport.PictureFile))
	for _, doubt := range r.Doubts {
		warn(doubt)
	}
}
