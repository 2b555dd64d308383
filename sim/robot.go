package sim

import (
	"math"
	"math/rand/v2"

	"github.com/wend-robotics/wend/nav/building"
	"github.com/wend-robotics/wend/nav/drive"
	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
	"github.com/wend-robotics/wend/sim/world"
)

// stepsPerSample is the number of steps between two samples of the trace.
const stepsPerSample = 6

// Command is what the robot's controller tells its hardware. A twist of
// exactly zero applies the brakes, which are stronger than the motors.
type Command struct {
	Twist               drive.Twist
	Suction             float64 // share of the nominal power
	Mop, Brushes, Water bool
}

// State is the ground truth about a robot at one moment.
type State struct {
	Time     float64 // s
	Floor    int     // index in the building, from 0
	Pose     geom.Pose
	Velocity drive.Twist
	Vacuum   bool    // the suction is on
	Mop      bool    // a wet pad is on the floor
	Battery  float64 // state of charge, from 0 to 1
	Power    float64 // W into the battery; negative while it discharges
	Docked   bool    // the robot is on the contacts of a dock that has power
}

// Teleported reports whether the robot was carried, or changed floors, since the previous sample of the trace.
func (s State) Teleported(previous State) bool {
	speed := max(math.Abs(s.Velocity.Linear), math.Abs(previous.Velocity.Linear))
	maxDriven := max(0.2, 2*speed*stepsPerSample*dt) // m between two samples
	return s.Floor != previous.Floor || s.Pose.Dist(previous.Pose.Point) > maxDriven
}

// Totals are a robot's statistics since the start of the run.
type Totals struct {
	Energy             float64 // Wh drawn from the battery
	DockedTime         float64 // s
	Contacts           int     // collisions, however light, with anything but walkers
	MovedIntoWalkers   int     // times that the robot moved into a walker
	WalkedInto         int     // times that a walker walked into the robot while that stood or moved away
	DeepestContact     float64 // m of penetration
	LowestBattery      float64 // state of charge, from 0 to 1
	Falls              int     // 0 or 1, since a robot that has fallen stays down
	Snags              int     // times that a cable caught the wheels
	Water, WaterOnRugs float64 // mL
}

// Dials are the settings that may change while a simulation runs.
// Where robots share a building, the lifts follow the Storey of the robot that was added first.
type Dials struct {
	TimeLapse float64 `param:"time_lapse,live" range:"1 100" doc:"factor by which charging is sped up"`
	Storey    float64 `param:"lift_storey,live" range:"1 60" doc:"s for a lift to pass a floor"`
}

var defaultDials = Dials{TimeLapse: 1, Storey: 3}

// Robot is one simulated robot in an [Environment]. Its footprint is a disc or a polygon.
type Robot = Simulation

// Simulation is the same type as [Robot], which lists its methods. This name suits a
// robot that has its environment to itself, as [New] and [Place.Start] return it.
// It is the defined type of the two, since apidiff would report a released type that became an alias.
type Simulation struct {
	Command Command
	Dials   Dials
	// MapOrigin is the pose of the robot's map frame in the world. The simulator does not use it.
	// The code that starts the robot sets it, so that viewers and scores can convert between the frames.
	MapOrigin geom.Pose

	env     *Environment
	floor   *floor // the floor that the robot is on
	house   *House // nil outside a building
	params  Params
	outline geom.Polygon // of the footprint, in the robot's frame; nil for a disc
	random  *rand.Rand

	state  State
	totals Totals
	trace  *trace // nil once tracing has stopped

	// Motion.
	link       commandLink
	contact    contact
	snagSpeed  float64                // m/s at which a cable caught the wheels; 0 while they are free
	obstacles  []obstacle             // the lift doors, people and dock plates around the robot in this step
	encounters map[*walker]*encounter // with the walkers that it touches

	// Motion by another physics engine; see [Robot.Follow].
	external      *Motion       // nil until the first call
	initialEvents []world.Event // applied before the first step, and not yet passed on
	wheelsHeld    bool

	// Sensors. With ideal sensors, encoders, gyro and spinningLidar are nil.
	odometryOrigin geom.Pose
	floorToOdom    *geom.Pose // keeps ideal odometry continuous; nil until the robot changes floors
	encoders       *encoders
	gyro           *gyro
	sweepPoses     []geom.Pose    // the pose at each step since the last scan
	sweepStart     float64        // the share of the first of those steps that had passed at the last scan
	spinningLidar  *spinningLidar // nil without a lidar.model
	bundle         bundle
	cliffFaults    []cliffFaults // by floor, since a floor's events apply only there

	// Cleaning.
	mop           mop
	dustCollected float64 // g
}

// newRobot returns a robot that is not yet among the environment's robots.
func newRobot(e *Environment, p Params, at building.Spot, random *rand.Rand) *Robot {
	outline, _ := p.Outline() // [Params.Check] reports a bad one.
	if outline != nil {
		p.Radius = outline.Reach()
	}
	p = p.withDrawnFlaws(random)
	r := &Robot{
		Dials:       defaultDials,
		env:         e,
		floor:       e.floors[at.Floor],
		params:      p,
		outline:     outline,
		random:      random,
		sweepPoses:  []geom.Pose{at.Pose},
		state:       State{Time: e.now(), Floor: at.Floor, Pose: at.Pose, Battery: p.Battery.Level},
		totals:      Totals{LowestBattery: p.Battery.Level},
		cliffFaults: make([]cliffFaults, len(e.floors)),
		mop:         mop{tank: p.Water.Tank},
	}
	if e.site != nil {
		r.house = newHouse(e)
	}
	if p.hasSensorErrors() {
		r.odometryOrigin = p.Harsh.drawOdometryOrigin(random)
		r.encoders = newEncoders(p.Realistic, r.odometryOrigin.To(at.Pose), random)
		r.gyro = newGyro(p.Realistic, random)
	}
	if p.Lidar.Model != "" {
		r.spinningLidar = newSpinningLidar(p, outline, e.now(), random)
	}
	return r
}

// Params returns the robot's parameters, with the flaws that were drawn and the body's true radius.
// A polygon's true footprint is larger than the one given, by Harsh.Oversize all round.
func (r *Robot) Params() Params { return r.params }

// State returns the current ground truth.
func (r *Robot) State() State { return r.state }

// Totals returns the statistics so far.
func (r *Robot) Totals() Totals { return r.totals }

// Trace returns the ground truth since the robot started, sampled ten times a second.
func (r *Robot) Trace() []State { return r.trace.all() }

// StopTracing discards the trace and records no more. A trace otherwise grows for as long as the simulation runs.
func (r *Robot) StopTracing() { r.trace = nil }

// Solid returns the cells of the robot's floor that currently stop a lidar's rays. The caller must not change them.
func (r *Robot) Solid() grid.Mask { return r.floor.solid }

// Carry teleports the robot to another pose on its floor, as in the kidnapped robot problem.
// Only ideal odometry shows the jump.
func (r *Robot) Carry(to geom.Pose) {
	r.state.Pose = to
	r.contact = contact{}
}

// Step advances the robot's whole environment, other robots included, by 1/[StepRate] of a second.
// It is the same as [Environment.Step].
func (r *Robot) Step() { r.env.Step() }

// EffectiveCommand returns the command that the hardware carries out.
// It is the zero command if the battery is empty or the robot has fallen. Under [Robot.Follow], its twist is
// also zero while the base brakes at a cliff or a cable holds the wheels.
func (r *Robot) EffectiveCommand() Command {
	if r.state.Battery <= 0 || r.totals.Falls > 0 {
		return Command{}
	}
	command := r.Command
	if r.wheelsHeld {
		command.Twist = drive.Twist{}
	}
	return command
}

// beginStep brings the robot up to date with the environment, after the lifts and people have moved.
func (r *Robot) beginStep() {
	r.state.Time = r.env.now()
	r.obstacles = r.obstacles[:0]
	if r.house != nil {
		r.stepInBuilding()
	}
	r.addDockPlates()
}

// finishStep cleans, updates the battery and extends the trace, after the robot has moved.
func (r *Robot) finishStep() {
	command := r.EffectiveCommand()
	r.stepVacuum(command)
	r.stepMop(command)
	r.stepBattery(command)
	if r.env.steps%stepsPerSample == 0 && r.trace != nil {
		r.trace.add(r.state)
	}
}
