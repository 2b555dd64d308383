package run

import (
	"encoding/json"
	"math"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim"
	"github.com/wend-robotics/wend/sim/score"
	"github.com/wend-robotics/wend/sim/site"
)

const reportVersion = 1

// Report is report.json, as docs/commands.md describes it.
type Report struct {
	Version int    `json:"version"`
	Job     string `json:"job"`
	World   string `json:"world"`
	Floor   string `json:"floor,omitempty"`
	Seed    uint64 `json:"seed"`
	Outcome string `json:"outcome"`
	Message string `json:"message,omitempty"`

	SimTime          float64 `json:"sim_time_s"`
	WallTime         float64 `json:"wall_time_s"`
	DockedTime       float64 `json:"docked_time_s"`
	Distance         float64 `json:"distance_m"`
	Energy           float64 `json:"energy_wh"`
	LowestBattery    float64 `json:"lowest_battery"`
	Contacts         int     `json:"contacts"`
	DeepestContact   float64 `json:"deepest_contact_m"`
	MovedIntoWalkers int     `json:"moved_into_walkers"`
	WalkedInto       int     `json:"walked_into"`
	Falls            int     `json:"falls"`
	Snags            int     `json:"snags"`
	Recharges        int     `json:"recharges"`
	Docked           bool    `json:"docked"`
	Home             bool    `json:"home"`
	Sensors          string  `json:"sensors"`
	PoseError        float64 `json:"pose_error_m"`

	Warnings []string `json:"warnings"`
	*Mapping
	*Cleaning
	*Delivery
	*Trip
}

// Mapping is the part of a report that a job on one floor has.
type Mapping struct {
	Coverable float64 `json:"coverable_m2"`
	Mapped    float64 `json:"mapped"`
}

// Cleaning is the part of a report that only a cleaning job has.
type Cleaning struct {
	Coverage      float64 `json:"coverage"`
	OwnCoverage   float64 `json:"own_coverage"`
	CoverageTight float64 `json:"coverage_tight"`
	Uncleaned     float64 `json:"uncleaned_m2"`
	PathRatio     float64 `json:"path_ratio"`
	Repeated      float64 `json:"repeated_m2"`
	DustRemoved   float64 `json:"dust_removed"`
	Mopped        float64 `json:"mopped"`
	FilmRemoved   float64 `json:"film_removed"`
	Water         float64 `json:"water_ml"`
	WaterOnRugs   float64 `json:"water_on_rugs_ml"`
	WetRug        float64 `json:"wet_rug_m2"`
	WetDust       float64 `json:"wet_dust_m2"`
	Strategy      string  `json:"strategy"`
	Mode          string  `json:"mode"`
}

// Result is a run that has ended.
type Result struct {
	Report
	Score    score.Score
	recorder *Recorder  // nil in the cell model
	site     *site.Site // nil unless the run is a delivery round
	states   []sim.State
	brief    score.Brief
	robotMap grid.Occupancy // in the world frame
}

// JSON returns the contents of report.json.
func (r Report) JSON() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "  ")
	return append(text, '\n'), err
}

// Done reports whether the job was done in full.
func (r Report) Done() bool { return r.Outcome == wend_msgs.RunMissionResultDone }

// Speed returns how many times faster than real time the run was. Time on the dock does not count.
func (r Report) Speed() float64 { return (r.SimTime - r.DockedTime) / r.WallTime }

func round(v float64) float64 { return math.Round(v*1e5) / 1e5 }
