package bench

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
)

// linePeriod is the least time between two lines of progress, where there is no terminal to draw a bar in.
const linePeriod = 10 * time.Second

// progress counts the runs that end.
type progress struct {
	Options
	mutex                  sync.Mutex
	bar                    *progressbar.ProgressBar
	stored, ended, total   int
	notDone                int
	began, lastLinePrinted time.Time
}

func newProgress(o Options, stored, total int) *progress {
	p := &progress{Options: o, stored: stored, ended: stored, total: total, began: time.Now(), lastLinePrinted: time.Now()}
	o.printf("%d runs, of which %d are stored already\n", total, stored)
	if file, ok := o.Console.(*os.File); ok && term.IsTerminal(int(file.Fd())) && stored < total {
		p.bar = progressbar.NewOptions(total-stored, progressbar.OptionSetWriter(file), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetRenderBlankState(true))
	}
	return p
}

func (p *progress) add(r record) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ended++
	if r.Outcome != wend_msgs.RunMissionResultDone {
		p.notDone++
	}
	if p.Progress != nil {
		p.Progress(p.ended, p.total)
	}
	left := time.Since(p.began) / time.Duration(p.ended-p.stored) * time.Duration(p.total-p.ended)
	text := fmt.Sprintf("%d of %d runs, %d not done, about %v to go", p.ended, p.total, p.notDone, left.Round(time.Second))
	switch {
	case p.bar != nil:
		p.bar.Describe(text)
		_ = p.bar.Add(1) // A drawing error must not stop the runs.
	case time.Since(p.lastLinePrinted) >= linePeriod && p.ended < p.total:
		p.lastLinePrinted = time.Now()
		p.printf("%s\n", text)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Exit()
		p.printf("\n")
	}
}
