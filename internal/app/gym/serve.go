package gym

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"

	"github.com/wend-robotics/wend/internal/app/python"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/sim"
)

// request is an action or, if it has none, a reset.
type request struct {
	Action *[2]float64
	Seed   uint64
	Start  *[3]float64
	Goal   *[2]float64
}

type observation struct {
	// Sensed is what the robot knows, in 32-bit numbers: the goal in its frame, its speed and turn rate, and the ranges.
	Sensed []byte `json:"sensed"`
	// Truth is x, y and yaw in the world, and the distance to the goal.
	Truth    [4]float64 `json:"truth"`
	Collided bool       `json:"collided"`
}

// Serve describes the robot, and then answers each line of JSON with another, until the input ends.
func (e *Env) Serve(in io.Reader, out io.Writer) error {
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	p := e.params
	rays := len(sim.New(&e.world, p, rand.New(rand.NewPCG(0, 0))).Scan()) // Realistic sensors have a number of their own.
	first, step := p.Lidar.Angles(rays)
	var answer any = map[string]any{
		"version": python.ProtocolVersion, "rays": rays, "first": first, "step": step, "range": p.Lidar.Range,
		"max_speed": p.MaxSpeed, "max_turn_rate": 2 * p.MaxSpeed / p.WheelBase, "extent": e.world.Solid.Corner().Dist(e.world.Solid.Origin),
	}
	for {
		if err := encoder.Encode(answer); err != nil {
			return err
		}
		var r request
		err := decoder.Decode(&r)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		answer = e.answer(r)
	}
}

func (e *Env) answer(r request) any {
	if r.Action != nil && e.sim != nil {
		e.Step(drive.Twist{Linear: r.Action[0], Angular: r.Action[1]})
		return e.observe()
	}
	var start *geom.Pose
	var goal *geom.Point
	if r.Start != nil {
		start = new(geom.NewPose(r.Start[0], r.Start[1], r.Start[2]))
	}
	if r.Goal != nil {
		goal = &geom.Point{X: r.Goal[0], Y: r.Goal[1]}
	}
	if err := e.Reset(r.Seed, start, goal); err != nil {
		return map[string]string{"error": err.Error()}
	}
	return e.observe()
}

func (e *Env) observe() observation {
	odometry, velocity := e.sim.Odometry()
	goal := e.sim.OdometryOrigin().Compose(odometry).Local(e.goal)
	sensed := append([]float32{float32(goal.X), float32(goal.Y), float32(velocity.Linear), float32(velocity.Angular)}, e.sim.Scan()...)
	pose, totals := e.sim.State().Pose, e.sim.Totals()
	return observation{
		Sensed:   python.Array(sensed),
		Truth:    [4]float64{pose.X, pose.Y, pose.Yaw, pose.Dist(e.goal)},
		Collided: totals.Contacts+totals.MovedIntoWalkers+totals.Falls+totals.Snags > 0,
	}
}
