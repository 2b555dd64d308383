package lab

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wend-robotics/wend/internal/app/planimport"
	"github.com/wend-robotics/wend/internal/format/drawing"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/sim/world"
)

// restartDelay lets the response get out before the nodes close.
const restartDelay = 300 * time.Millisecond

func (l Lab) servePlans(n *ros.Node) {
	ros.Serve(n, "~/load_plan", wend_msgs.LoadPlan, func(r *wend_msgs.LoadPlanRequest) *wend_msgs.LoadPlanResponse {
		plan, err := l.storePlan(r)
		if err != nil {
			return &wend_msgs.LoadPlanResponse{Message: err.Error()}
		}
		n.After(restartDelay, func() { l.Restart(plan) })
		return &wend_msgs.LoadPlanResponse{Success: true}
	})
	ros.Serve(n, "~/import_plan", wend_msgs.ImportPlan, func(r *wend_msgs.ImportPlanRequest) *wend_msgs.ImportPlanResponse {
		response, err := l.importPlan(r)
		if err != nil {
			return &wend_msgs.ImportPlanResponse{Message: err.Error()}
		}
		if r.Load {
			n.After(restartDelay, func() { l.Restart(Plan{File: filepath.Join(l.Folder, planimport.WorldFile)}) })
		}
		return response
	})
}

// storePlan replaces the previous plan only if the new one can be loaded.
func (l Lab) storePlan(r *wend_msgs.LoadPlanRequest) (Plan, error) {
	trial := filepath.Join(l.Folder, "trial")
	plan := Plan{File: filepath.Join(l.Folder, "uploaded plan"), Resolution: r.Resolution}
	err := os.WriteFile(trial, r.Picture, 0o600)
	if err == nil {
		_, err = world.Load(trial, world.Options{Radius: l.Radius, Resolution: r.Resolution})
	}
	if err != nil {
		return plan, errors.New(strings.TrimPrefix(err.Error(), trial+": "))
	}
	return plan, os.Rename(trial, plan.File)
}

// importPlan reads a drawing, and stores its world if that is to be loaded.
func (l Lab) importPlan(request *wend_msgs.ImportPlanRequest) (*wend_msgs.ImportPlanResponse, error) {
	o := drawing.Options{PixelSize: request.Resolution}
	for _, s := range request.Strokes {
		stroke := drawing.Stroke{Radius: s.Radius, Wall: s.Wall}
		for _, p := range s.Points {
			stroke.Points = append(stroke.Points, geom.Point{X: p.X, Y: p.Y})
		}
		o.Strokes = append(o.Strokes, stroke)
	}
	r, err := planimport.Read(request.Picture, o, l.Radius)
	if err != nil {
		return nil, err
	}
	response := &wend_msgs.ImportPlanResponse{Success: true, Message: r.Summary(), Doubts: r.Doubts}
	response.Overlay, err = r.Overlay()
	if err != nil || !request.Load {
		return response, err
	}
	files, err := r.Files("uploaded plan")
	if err != nil {
		return nil, err
	}
	return response, planimport.Names.Write(l.Folder, files)
}
