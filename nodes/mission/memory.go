package mission

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/wend-robotics/wend/internal/file/floordir"
	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nodes/internal/state"
	"github.com/wend-robotics/wend/ros"
)

const (
	// maxRuns is the length of the stored history.
	maxRuns = 1000
	// A run's figures are saved every minSavePeriod, or whenever its time has grown by saveFraction if that is longer.
	minSavePeriod = 5 * time.Second
	saveFraction  = 0.02
	// resumableArea is the cleaned area, in m², after which a run can be resumed where it was. By then the coverage node has
	// overwritten the stored progress of the previous run.
	resumableArea = 0.4
)

// stored is the content of mission.json.
type stored struct {
	// Mapped is true once exploration has run to its end on the first floor. AlsoMapped lists the others on which it has.
	Mapped     bool     `json:"mapped"`
	AlsoMapped []uint16 `json:"also_mapped,omitempty"`
	// Unfinished is the run under way. After a restart the robot resumes it by itself, unless ShutDown is true.
	Unfinished *openRun `json:"unfinished,omitempty"`
	// ShutDown is true if the last run was stopped on purpose, by closing the node at work or to be charged by hand.
	ShutDown bool        `json:"shut_down,omitempty"`
	Runs     []storedRun `json:"runs"`
}

// Check implements [state.Content].
func (s stored) Check() error {
	if slices.ContainsFunc(s.Runs, func(r storedRun) bool { return r.Job == "" || r.Outcome == "" }) {
		return errors.New("a run has no job or no outcome")
	}
	return nil
}

type storedOrder struct {
	Strategy string       `json:"strategy"`
	Mode     string       `json:"mode"`
	Rooms    []string     `json:"rooms,omitempty"`
	Zone     [][2]float64 `json:"zone,omitempty"`
	Spots    [][2]float64 `json:"spots,omitempty"`
}

func newStoredOrder(o wend_msgs.CleaningOrder) storedOrder {
	return storedOrder{
		Strategy: o.Strategy,
		Mode:     o.Mode,
		Rooms:    o.Rooms,
		Zone:     state.Pairs(o.Zone),
		Spots:    state.Pairs(o.Spots),
	}
}

func (o storedOrder) msg() wend_msgs.CleaningOrder {
	return wend_msgs.CleaningOrder{
		Strategy: o.Strategy,
		Mode:     o.Mode,
		Rooms:    o.Rooms,
		Zone:     state.Points(o.Zone),
		Spots:    state.Points(o.Spots),
	}
}

type storedRun struct {
	Began     int64       `json:"began"` // Began is in seconds since 1970, or on the virtual clock.
	Job       string      `json:"job"`
	Floor     uint16      `json:"floor,omitempty"`
	Order     storedOrder `json:"order"`
	Outcome   string      `json:"outcome"`
	Message   string      `json:"message,omitempty"`
	Duration  float32     `json:"duration_s"`
	Cleaned   float32     `json:"cleaned_m2"`
	Recharges uint16      `json:"recharges"`
}

func (r storedRun) msg() wend_msgs.Run {
	return wend_msgs.Run{
		Began:     ros.Stamp(time.Duration(r.Began) * time.Second),
		Job:       r.Job,
		Order:     r.Order.msg(),
		Outcome:   r.Outcome,
		Message:   r.Message,
		DurationS: r.Duration,
		CleanedM2: r.Cleaned,
		Recharges: r.Recharges,
	}
}

// memory is the state that survives a restart of the node. Every change is saved at once. If a save fails, the change
// still holds, so that the job can finish.
type memory struct {
	stored
	node    *ros.Node
	file    *state.File[stored]
	history *ros.Publisher[*wend_msgs.History]

	// These are on the node's clock. The unfinished run would have begun at startedAt, had the node never restarted.
	startedAt, savedAt time.Duration
}

func openMemory(n *ros.Node, p state.Params) (*memory, error) {
	file, content, err := state.Open[stored](n, p, "mission")
	if err != nil {
		return nil, err
	}
	m := &memory{node: n, file: file, history: ros.Advertise[*wend_msgs.History](n, "history", ros.LatchedQoS())}
	if content != nil {
		m.stored = *content
	}
	m.publishHistory()
	return m, nil
}

func (m *memory) save() {
	m.savedAt = m.node.Now()
	_ = m.file.Save(m.stored) // The file reports a failure, and the run checks for one when it ends.
}

func (m *memory) publishHistory() {
	history := &wend_msgs.History{}
	for _, run := range m.Runs {
		history.Runs = append(history.Runs, run.msg())
	}
	m.history.Publish(history)
}

func (m *memory) isMapped(floor uint16) bool {
	return floor == floordir.First && m.Mapped || slices.Contains(m.AlsoMapped, floor)
}

func (m *memory) setMapped(floor uint16) {
	switch {
	case m.isMapped(floor):
		return
	case floor == floordir.First:
		m.Mapped = true
	default:
		m.AlsoMapped = append(m.AlsoMapped, floor)
	}
	m.save()
}

// begin stores a run before it does anything, so that no crash can lose it. If the unfinished run has the same order,
// begin returns that to go on with. Otherwise the unfinished run goes into the history as canceled.
func (m *memory) begin(run openRun) openRun {
	switch {
	case m.Unfinished == nil:
	case m.Unfinished.sameOrder(run):
		m.Unfinished.RoomIDs = run.RoomIDs
		m.Unfinished.Began = cmp.Or(m.Unfinished.Began, run.Began)
		run = *m.Unfinished
	case m.Unfinished.Duration > 0:
		m.record(m.Unfinished.ended(&wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultCanceled}))
	}
	m.Unfinished, m.ShutDown = &run, false
	m.startedAt = m.node.Now() - ros.Seconds(float64(run.Duration))
	m.save()
	return run
}

// move replaces the unfinished run by the same order on another floor. If it had got anywhere, it goes into the history.
func (m *memory) move(run openRun) openRun {
	if !m.Unfinished.Fresh {
		const message = "the robot was on another floor than it had begun on"
		m.record(m.Unfinished.ended(&wend_msgs.RunMissionResult{Outcome: wend_msgs.RunMissionResultCanceled, Message: message}))
	}
	m.Unfinished = nil
	return m.begin(run)
}

// setRoomIDs stores the ids of ordered rooms that were not known when the run began.
func (m *memory) setRoomIDs(ids []string) {
	if !slices.Equal(m.Unfinished.RoomIDs, ids) {
		m.Unfinished.RoomIDs = ids
		m.save()
	}
}

// update takes the figures of the run under way from its status, and saves them from time to time.
func (m *memory) update(status wend_msgs.MissionStatus) {
	run := m.Unfinished
	elapsed := m.node.Now() - m.startedAt
	run.Duration = float32(elapsed.Seconds())
	run.Cleaned, run.Progress, run.Recharges = status.CleanedM2, status.Progress, status.Recharges
	becomesResumable := run.Fresh && run.Cleaned > resumableArea
	run.Fresh = run.Fresh && !becomesResumable
	if becomesResumable || m.node.Now()-m.savedAt >= max(minSavePeriod, ros.Seconds(saveFraction*elapsed.Seconds())) {
		m.save()
	}
}

// end adds the unfinished run to the history. It stays unfinished instead if the node is closing. If the robot must be
// charged by hand, the run ends but its order stays. An order that is refused before any work leaves no trace.
func (m *memory) end(result *wend_msgs.RunMissionResult, paused bool) {
	run := m.Unfinished
	switch {
	case m.node.Closed():
		m.ShutDown = !paused // A paused run comes back paused, to wait for its resume.
	case result.Outcome == wend_msgs.RunMissionResultBatteryLow:
		m.record(run.ended(result))
		m.ShutDown = true
		run.Began, run.Duration, run.Recharges = 0, 0, 0
	case result.Outcome == wend_msgs.RunMissionResultBadOrder && run.Fresh:
		m.Unfinished = nil
	default:
		m.record(run.ended(result))
		m.Unfinished = nil
	}
	m.save()
}

func (m *memory) record(run storedRun) {
	m.Runs = append(m.Runs, run)
	m.Runs = m.Runs[max(0, len(m.Runs)-maxRuns):]
	m.publishHistory()
}
