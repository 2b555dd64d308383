package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/wend-robotics/wend/internal/app/buildingimport"
	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/internal/format/buildingfile"
	"github.com/wend-robotics/wend/internal/format/trafficeditor"
	"github.com/wend-robotics/wend/stack"
)

// importBuilding converts a file of traffic-editor, and checks the result.
func (f *importFlags) importBuilding(path string) error {
	if f.width != "" {
		return fmt.Errorf("--width: %s is not a picture, and a file of traffic-editor has its own scale; leave it out", path)
	}
	if err := f.readBody(stack.Courier); err != nil {
		return err
	}
	data, err := input.Read(path, trafficeditor.LimitMB)
	if err != nil {
		return err
	}
	r, err := buildingimport.Import(data, f.Radius, f.margins)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	names, files := buildingfile.Encode(&r.Building)
	if err := cmp.Or(f.refuseToReplace(buildingfile.Name), f.refuseToReplace(names...)); err != nil {
		return err
	}
	if err := names.Prepare(f.out, path); err != nil {
		return err
	}
	if err := names.Write(f.out, files); err != nil {
		return failure{err}
	}
	for _, doubt := range r.Doubts {
		warn(doubt)
	}
	return f.checkBuilding(filepath.Join(f.out, buildingfile.Name), f.out)
}
