package dashboard

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/wend-robotics/wend/msgs/geometry_msgs"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

type boxRequest struct {
	At *point `json:"at"`
}

func (d *Dashboard) dropBox(t *ros.Task, _ *http.Request, b boxRequest) error {
	if b.At == nil {
		return errors.New("at: is missing; give [x, y]")
	}
	return d.boxes.call(d, t, &wend_msgs.PlaceBoxesRequest{Boxes: []geometry_msgs.Point{b.At.msg()}})
}

func (d *Dashboard) clearBoxes(t *ros.Task, _ *http.Request, _ noBody) error {
	return d.boxes.call(d, t, &wend_msgs.PlaceBoxesRequest{Clear: true})
}

// comparison is the state of the latest comparison of coverage strategies.
type comparison struct {
	running  bool
	task     *ros.Task
	count    int
	pictures map[string][]byte
}

type comparisonRequest struct {
	World string `json:"world"`
}

func (d *Dashboard) compare(_ *ros.Task, _ *http.Request, body comparisonRequest) error {
	c := &d.comparison
	if err := d.requireServer(compareAction + sendGoal); err != nil {
		return err
	}
	if c.running {
		return httpError{http.StatusConflict, "a comparison is under way; wait for its end, or cancel it"}
	}
	c.running = true
	c.count++
	report := func(progress float32, trials []wend_msgs.Trial, failure string) {
		d.cache.set("comparison", object{
			"number": c.count, "running": c.running, "progress": number(progress), "failure": failure,
			"trials": mapSlice(trials, func(t wend_msgs.Trial) object {
				return object{
					"strategy": t.Strategy, "outcome": t.Outcome, "time": number(t.TimeS),
					"coverage": number(t.Coverage), "repeated": number(t.RepeatedM2), "energy": number(t.EnergyWh),
				}
			}),
		})
	}
	report(0, nil, "")
	c.task = d.node.Spawn(func(t *ros.Task) {
		onFeedback := func(f *wend_msgs.CompareFeedback) { report(f.Progress, nil, "") }
		result, err := d.comparer.Call(t, &wend_msgs.CompareGoal{World: body.World}, onFeedback)
		c.running = false
		switch {
		case t.Err() != nil:
			report(0, nil, "the comparison was canceled")
		case err != nil:
			report(0, nil, cmp.Or(result.ErrorMsg, "the comparison broke off; try again"))
		default:
			c.pictures = map[string][]byte{"tracks.png": result.Tracks, "curves.png": result.Curves}
			report(1, result.Trials, "")
		}
	})
	return nil
}

func (d *Dashboard) cancelComparison(*ros.Task, *http.Request, noBody) error {
	if d.comparison.running {
		d.comparison.task.Cancel()
	}
	return nil
}

func (d *Dashboard) servePicture(w http.ResponseWriter, r *http.Request) error {
	pictures, err := fetch(r.Context(), d, func() map[string][]byte { return d.comparison.pictures })
	if picture := pictures[r.PathValue("picture")]; picture != nil {
		return send(w, "image/png", picture)
	}
	return cmp.Or[error](err, httpError{http.StatusNotFound, "there is no such picture; compare first"})
}
