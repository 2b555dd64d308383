package run_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/ros"
)

var courierStages = []string{"driving", "calling_lift", "boarding", "riding", "leaving_lift", "at_door", "docking", "charging", "idle"}

// clerk does random things to a courier, and holds the robot to the simulator's truth all the while.
type clerk struct {
	*courier
	random *rand.Rand
	story  []string

	stopped, paused bool
	droveByHand     bool
	stillFrom       time.Duration // when a held robot must have braked
	settledFrom     time.Duration // when the status must have caught up with a start

	ordered  []string
	canceled map[string]bool
	takings  map[string]int // how often a guest has taken each order
	taken    int            // how many of this boot's deliveries are in takings
	offered  string         // the last order that was at a door
}

// playSequence runs one random sequence of commands, and then lets the robot finish.
func playSequence(t *testing.T, seed uint64) {
	k := &clerk{random: rand.New(rand.NewPCG(seed, 1)), canceled: map[string]bool{}, takings: map[string]int{}}
	parameters := "pick_up_timeout: 20, lift_timeout: 20, blocked_timeout: 20"
	if seed%4 == 0 {
		parameters += ", battery.capacity: 10, battery.level: 0.2"
	}
	k.courier = startInInn(t, "", parameters, seed)
	if seed%3 != 0 {
		// Ideal sensors are much cheaper to simulate.
		k.config.Options.Parameters.Set("/**", "sensors", "ideal")
		k.Graph.Close()
		k.boot(seed)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(strings.Join(k.story, "\n"))
		}
	})
	k.watch()
	k.addOrder()
	for range 8 {
		if !k.paused {
			stage := courierStages[k.random.IntN(len(courierStages))]
			k.runUntil(40*time.Second, func() bool { return k.status.State == stage || k.status.Outcome != "" })
		}
		k.Graph.Run(k.someTime())
		k.act()
		if t.Failed() {
			return
		}
	}
	k.finish()
}

// someTime is mostly short, and now and then longer than the time-outs.
func (k *clerk) someTime() time.Duration {
	longest := []float64{0.2, 2, 2, 5, 5, 5}[k.random.IntN(6)]
	if k.paused && k.random.IntN(8) == 0 {
		return 45 * time.Second
	}
	return ros.Seconds(longest * k.random.Float64())
}

func (k *clerk) tell(format string, args ...any) {
	robot := k.Truth.State()
	place := fmt.Sprintf("%v, %s on floor %d at %.2f: ", k.Graph.Now(), k.status.State, robot.Floor+1, robot.Pose)
	k.story = append(k.story, place+fmt.Sprintf(format, args...))
}

func (k *clerk) act() {
	actions := []func(){k.pressStop, k.pressPause, k.takeControls, k.addOrder, k.cancelOrder, k.killNode, k.startAnew, k.pressResume}
	switch {
	case k.stopped:
		actions = append(actions, k.release, k.release, k.release, k.release, k.release)
	case k.paused:
		actions = append(actions, k.pressResume, k.pressResume, k.pressResume, k.pressResume, k.takeControls)
	default:
		actions = append(actions, k.pressStop, k.pressPause, k.takeControls, k.addOrder, k.release)
	}
	actions[k.random.IntN(len(actions))]()
}

// hold expects the robot to stand within a time, unless it must stand already.
func (k *clerk) hold(braking time.Duration) {
	if !k.paused {
		k.stillFrom = k.Graph.Now() + braking
	}
	k.paused = true
}

func (k *clerk) pressStop() {
	k.tell("stop")
	k.setStop(true)
	k.hold(500 * time.Millisecond)
	k.stopped = true
}

func (k *clerk) release() {
	k.tell("release")
	k.stopped = false
	k.setStop(false)
}

func (k *clerk) pressPause() {
	k.tell("pause")
	k.pause()
	k.hold(2 * time.Second)
}

func (k *clerk) pressResume() {
	k.tell("resume")
	k.paused = k.stopped
	if k.resume() == k.stopped {
		k.fail("a resume must succeed unless the emergency stop is on")
	}
}

func (k *clerk) takeControls() {
	twist := drive.Twist{Linear: 0.7*k.random.Float64() - 0.2, Angular: 1.2*k.random.Float64() - 0.6}
	duration := ros.Seconds(0.1 + 4*k.random.Float64())
	k.tell("drive at %.2f for %v", twist, duration)
	if !k.stopped {
		k.stillFrom = k.Graph.Now() + duration + 2*time.Second
	}
	k.droveByHand = true
	k.driveByHand(twist, duration)
	k.paused = true
}

func (k *clerk) addOrder() {
	rooms := k.Truth.House().Rooms
	room := rooms[k.random.IntN(len(rooms))].Name
	k.tell("order %s", room)
	id := k.order(room)
	if slices.Contains(k.ordered, id) {
		k.fail("the id %s is used twice", id)
	}
	k.ordered = append(k.ordered, id)
}

// cancelOrder cancels twice, as a double tap does.
func (k *clerk) cancelOrder() {
	id := k.ordered[k.random.IntN(len(k.ordered))]
	k.tell("cancel %s", id)
	k.canceled[id] = k.cancel(id)
	if k.cancel(id) != k.canceled[id] || !k.canceled[id] && k.listed(id).State != wend_msgs.OrderDelivered {
		k.fail("only a delivered order cannot be canceled")
	}
}

func (k *clerk) killNode() {
	down := ros.Seconds(3 * k.random.Float64())
	k.tell("kill the delivery node for %v", down)
	k.settledFrom = k.Graph.Now() + down + 4*time.Second
	k.restart(down)
	k.Graph.Run(deskTick)
}

// startAnew ends the whole program, cleanly or by a crash, and starts it again.
func (k *clerk) startAnew() {
	k.check() // This counts an order that a guest has only just taken.
	if k.random.IntN(2) == 0 {
		k.tell("kill everything")
		k.crash(k.Graph.Close)
	} else {
		k.tell("restart everything")
		k.Graph.Close()
	}
	k.boot(k.random.Uint64())
	k.watch()
}

// watch checks the run that has just been started, from now on.
func (k *clerk) watch() {
	k.stillFrom = 0
	k.settledFrom = 4 * time.Second
	k.taken = 0
	k.Operator.Every(deskTick, k.check)
}

func (k *clerk) fail(format string, args ...any) {
	if !k.t.Failed() {
		k.tell("FAILED")
		k.t.Errorf("%s\n%+v\n%+v", fmt.Sprintf(format, args...), k.status, k.Truth.State())
	}
}

func (k *clerk) check() {
	robot, h := k.Truth.State(), k.Truth.House()
	for ; k.taken < len(h.Delivered); k.taken++ {
		k.takings[k.offered]++
	}
	if i := slices.IndexFunc(k.status.Orders, func(o wend_msgs.Order) bool { return o.State == wend_msgs.OrderAtDoor }); i >= 0 {
		k.offered = k.status.Orders[i].ID
	}
	standsHeld := k.paused && k.Graph.Now() >= k.stillFrom
	if standsHeld && robot.Velocity != (drive.Twist{}) {
		k.fail("the wheels turn while the robot is held")
	}
	if k.Graph.Now() < k.settledFrom {
		return
	}

	door, _ := h.Lifts[0].Door(robot.Floor)
	awayFromLift := door.Local(robot.Pose.Point).X < -0.6
	switch {
	case k.paused && k.status.State != wend_msgs.DeliveryStatusPaused:
		k.fail("the status does not say that the robot is held")
	case awayFromLift && k.status.Floor != "" && k.status.Floor != h.Floors[robot.Floor].Name:
		k.fail("the status has the wrong floor")
	case standsHeld && k.Graph.Now() > k.stillFrom+4*time.Second && awayFromLift && h.Lifts[0].Session != "":
		k.fail("a held robot keeps a lift that it is not in")
	case k.status.Outcome != "" && k.status.Outcome != wend_msgs.RunMissionResultDone:
		k.fail("the round has failed, although nothing is wrong with the building")
	}
	k.checkOrders()
}

func (k *clerk) checkOrders() {
	robot := k.Truth.State()
	for _, id := range k.ordered {
		o := k.listed(id)
		room, _ := k.Truth.House().Room(o.Room)
		switch {
		case o.ID == "":
			k.fail("order %s is lost", id)
		case k.takings[id] > 1:
			k.fail("order %s was handed over twice", id)
		case o.State == wend_msgs.OrderFailed:
			k.fail("order %s has failed", id)
		case o.State == wend_msgs.OrderDelivered && k.takings[id] == 0:
			k.fail("order %s is said to be delivered, but no guest has it", id)
		case o.State == wend_msgs.OrderAtDoor && (robot.Floor != room.Floor || robot.Pose.Dist(room.Point) > 0.6):
			k.fail("order %s is said to be at its door", id)
		case k.canceled[id] && o.State != wend_msgs.OrderCanceled:
			k.fail("order %s is no longer canceled", id)
		}
	}
}

// finish lets the robot go, and checks that it ends its work.
func (k *clerk) finish() {
	k.release()
	k.pressResume()
	k.Graph.Run(5 * time.Second)
	k.runUntil(20*time.Minute, func() bool { return k.t.Failed() || k.status.State == wend_msgs.DeliveryStatusIdle })
	k.Graph.Run(time.Second)

	robot, h := k.Truth.State(), k.Truth.House()
	if k.status.State != wend_msgs.DeliveryStatusIdle || !robot.Docked || robot.Floor != 0 || h.Lifts[0].Session != "" {
		k.fail("the robot has not ended on its home dock")
	}
	if !k.droveByHand && h.BoardedUnasked > 0 {
		k.fail("the robot has boarded without a session")
	}
	for _, id := range k.ordered {
		if !k.canceled[id] && k.listed(id).State != wend_msgs.OrderDelivered {
			k.fail("order %s is not delivered", id)
		}
	}
}

func playSequences(t *testing.T, from, to uint64) {
	for seed := from; seed < to; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			playSequence(t, seed)
		})
	}
}

func TestCourierUnderRandomCommands(t *testing.T) { playSequences(t, 0, 12) }

// In this sequence, the robot is driven up to the shut door of a lift.
func TestACourierThatIsFoundAtTheOtherEndOfTheCabinIsNotLost(t *testing.T) {
	playSequences(t, 1985, 1986)
}
