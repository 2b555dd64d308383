package gazebo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wend-robotics/wend/internal/device/gz"
	"github.com/wend-robotics/wend/sim/sdf"
)

// setupTimeout is how long Gazebo may take to load, or to answer a call. It is counted as [gz.Process.Sleep] does.
const setupTimeout = 2 * time.Minute

// Gazebo deadlocks if time starts before its render thread has taken up the work that it was handed during the pause.
// Nothing shows when that is, so time starts only after this many messages of statistics with the lidar there.
const settlingReports = 5

// launch is one life of Gazebo's processes.
type launch struct {
	*server
	client     *gz.Client
	process    *gz.Process
	publishers map[string]func(gz.Message) // by topic

	statsCount atomic.Int64 // messages of statistics so far
	settled    chan struct{}

	ctx     context.Context //nolint:containedctx // it is the launch's own lifetime
	end     context.CancelCauseFunc
	running sync.WaitGroup
}

// launch runs Gazebo from a snapshot, and returns why it has ended.
func (s *server) launch(b *Bridge, world string, from snapshot) error {
	l := &launch{server: s, settled: make(chan struct{})}
	l.ctx, l.end = context.WithCancelCause(s.ctx)
	l.end(l.run(b, world, from))
	l.running.Wait()
	return context.Cause(l.ctx)
}

func (l *launch) run(b *Bridge, world string, from snapshot) (err error) {
	l.client, err = gz.Join(l.ctx, l.partition, func(err error) { l.warn("gz-transport: " + err.Error()) })
	if err != nil {
		return err
	}
	l.process, err = l.gazebo.Start(l.ctx, l.partition, l.log, "-s", "--headless-rendering", "--seed", fmt.Sprint(l.seed),
		"-z", fmt.Sprint(b.Speed/l.Step), "--initial-sim-time", fmt.Sprintf("%.6f", from.time.Seconds()), world)
	if err != nil {
		return err
	}
	l.running.Go(func() {
		l.end(fmt.Errorf("the Gazebo server has ended: %w", cmp.Or(l.process.Wait(), errors.New("it was told to"))))
	})
	if b.Window {
		l.running.Go(l.showWindow)
	}
	lidarOffered := l.connect(b, from.topics)
	l.monitorStats(b, lidarOffered)
	if err := l.setUp(from.requests); err != nil {
		return err
	}
	l.current.Store(l)
	l.running.Go(func() { l.watch(time.Duration(b.HangTimeout * float64(time.Second))) })
	err = l.call(unpause)
	for err == nil {
		select {
		case <-l.ctx.Done():
			return nil
		case r := <-l.requests:
			err = l.call(r)
		}
	}
	return err
}

func (l *launch) showWindow() {
	window, err := l.gazebo.Start(l.ctx, l.partition, l.log, "-g")
	if err == nil {
		err = window.Wait()
	}
	if err != nil && l.ctx.Err() == nil {
		l.warn("going on without Gazebo's window: " + err.Error())
	}
}

// connect advertises and subscribes to the robot's topics. The channel is closed once Gazebo offers the lidar's.
func (l *launch) connect(b *Bridge, topics map[string]func(gz.Message)) (lidarOffered <-chan struct{}) {
	l.publishers = map[string]func(gz.Message){"cmd_vel": l.client.Advertise(prefix+"cmd_vel", "Twist")}
	if building := b.place.Site; building != nil {
		for i := range building.Lifts {
			l.publishers[sdf.Cabin(i)] = l.client.Advertise(prefix+sdf.Cabin(i), "Double")
		}
	}
	for name, handle := range topics {
		offered := l.subscribe(name, handle)
		if name == "scan" {
			lidarOffered = offered
		}
	}
	return lidarOffered
}

// subscribe runs a handler on the node for each message of one of the robot's topics.
// The channel is closed once Gazebo offers the topic.
func (l *launch) subscribe(name string, handle func(gz.Message)) <-chan struct{} {
	return l.client.Subscribe(prefix+name, func(m gz.Message) {
		l.node.Post(func() {
			if l.ctx.Err() == nil {
				handle(m)
			}
		})
	})
}

// monitorStats follows the world's statistics, which show whether it runs, is paused or was reset.
func (l *launch) monitorStats(b *Bridge, lidarOffered <-chan struct{}) {
	var steps, sinceLidar int
	l.client.Subscribe("/world/"+l.Name+"/stats", func(m gz.Message) {
		iterations := m.Int(6)
		paused := m.Int(5) != 0
		if iterations < steps {
			l.end(errors.New("the world was reset in Gazebo, which removes the robot; start again"))
		}
		steps = iterations
		l.statsCount.Add(1)
		select {
		case <-lidarOffered:
			sinceLidar++
			if sinceLidar == settlingReports {
				close(l.settled)
			}
		default:
		}
		if steps > 0 {
			l.node.Post(func() { b.setPaused(paused) })
		}
	})
}

// setUp fills the world, and waits for its sensors. It is paused meanwhile, since time would otherwise run without scans.
func (l *launch) setUp(requests []request) error {
	if err := l.callBy(l.client.Greet, pause); err != nil {
		return err
	}
	for _, r := range requests {
		if err := l.call(r); err != nil {
			return err
		}
	}
	ctx, cancel := l.withTimeout(setupTimeout)
	defer cancel()
	select {
	case <-l.settled:
		return nil
	case <-ctx.Done():
		l.saveStacks()
		return errors.New(`the robot's lidar has not appeared in Gazebo; check the URDF with "gz sdf -p", and that Mesa's EGL is installed`)
	}
}

// withTimeout returns a context that ends once Gazebo has had the chance to run for d.
func (l *launch) withTimeout(d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(l.ctx)
	go func() {
		l.process.Sleep(ctx, d)
		cancel()
	}()
	return ctx, cancel
}

func (l *launch) call(r request) error { return l.callBy(l.client.Call, r) }

func (l *launch) callBy(send func(ctx context.Context, service, kind string, body gz.Message) error, r request) error {
	ctx, cancel := l.withTimeout(setupTimeout)
	defer cancel()
	err := send(ctx, "/world/"+l.Name+"/"+r.service, r.kind, r.body)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		l.saveStacks()
		if l.current.Load() == l {
			return fmt.Errorf("%w in Gazebo; %w", err, errHung)
		}
	}
	return fmt.Errorf("cannot set Gazebo up: %w", err)
}

// watch ends the launch if Gazebo stays silent.
func (l *launch) watch(timeout time.Duration) {
	const period = time.Second
	var silent time.Duration
	for silent < timeout {
		count := l.statsCount.Load()
		if !l.process.Sleep(l.ctx, period) {
			return
		}
		silent += period
		if l.statsCount.Load() != count {
			silent = 0
		}
	}
	l.saveStacks()
	l.end(fmt.Errorf("no word from Gazebo for %v; %w", silent, errHung))
}

func (l *launch) saveStacks() {
	if l.ctx.Err() == nil {
		l.log.Note(l.process.Stacks(l.ctx))
	}
}
