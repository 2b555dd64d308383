package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

const (
	barSteps    = 1000
	redrawEvery = 80 * time.Millisecond
)

// progress is a bar on a terminal, and elsewhere a line for each change of state.
type progress struct {
	silent bool
	bar    *progressbar.ProgressBar
	state  string
	drawn  time.Time
}

func newProgress(silent bool) *progress {
	p := &progress{silent: silent}
	if !silent && term.IsTerminal(int(os.Stderr.Fd())) {
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	return p
}

func (p *progress) show(s wend_msgs.MissionStatus) {
	changed := s.State != p.state
	p.state = s.State
	if p.silent || s.State == wend_msgs.MissionStatusIdle || !changed && (p.bar == nil || time.Since(p.drawn) < redrawEvery) {
		return
	}
	p.drawn = time.Now()
	text := fmt.Sprintf("%-9s %6.1f m² mapped %6.1f m² cleaned", s.State, s.MappedM2, s.CleanedM2)
	if p.bar == nil {
		fmt.Fprintln(os.Stderr, text)
		return
	}
	p.bar.Describe(text)
	// A full bar would stop redrawing. One that cannot be drawn is no reason to stop.
	_ = p.bar.Set(min(int(barSteps*s.Progress), barSteps-1))
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
