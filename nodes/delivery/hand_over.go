package delivery

// This file has what happens at a stop: an order is loaded, collected or taken back.

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const (
	// doorTolerance is how far from a room's spot, in metres, the robot is still at that door.
	doorTolerance = 2 * goalTolerance
	maxWrongPINs  = 5
)

// visit travels to a stop, and waits there for a person. It gives the order up if the door cannot be reached or
// nobody comes. A held robot still hands the order over, unless it is driven away.
func (d *delivery) visit(t *ros.Task, s stop) error {
	d.current = s.step
	err := d.travelToStop(t, s)
	if isUnreachable(err) {
		return d.failStep(s.step, err.Error())
	}
	if err != nil {
		return err
	}
	if s.phase == toLoad {
		if err := d.awaitCommitment(t, s); err != nil {
			return err
		}
		if err := d.offerCompartments(s.id); err != nil {
			return err
		}
	}

	d.current = s.step // A new route no longer takes the robot past this door.
	d.setState(wend_msgs.DeliveryStatusAtDoor)
	defer d.setState(wend_msgs.DeliveryStatusDriving)
	timeout, absence := d.LoadTimeout, "nobody took it out at "+s.room
	switch s.phase {
	case toLoad:
		absence = "nobody loaded it at " + s.room
	case toDeliver:
		timeout, absence = d.PickUpTimeout, "nobody picked it up"
	}
	err = d.control.Until(t, ros.Seconds(timeout), func() bool {
		robot, err := d.locator.Pose()
		movedAway := err == nil && robot.Dist(s.spot.Point) > doorTolerance
		return movedAway || !d.queue.isNext(s.step)
	})
	if errors.Is(err, ros.ErrTimeout) {
		return d.failStep(s.step, fmt.Sprintf("%s within %g s", absence, timeout))
	}
	return err
}

// travelToStop does not move a robot that is being loaded or unloaded with one order after another.
func (d *delivery) travelToStop(t *ros.Task, s stop) error {
	robot, err := d.locator.Pose()
	if s.phase != toDeliver && err == nil && d.floor == s.spot.Floor && robot.Dist(s.spot.Point) < goalTolerance {
		return nil
	}
	return d.travel(t, s.spot, func() bool { return d.queue.isNext(s.step) && d.current == s.step })
}

// failStep does nothing if the order has gone on meanwhile.
func (d *delivery) failStep(s step, reason string) error {
	if !d.queue.isNext(s) {
		return nil
	}
	return d.failOrder(s.id, reason)
}

// offerCompartments chooses those that an order is to go into. It returns errReplan if too few are free.
func (d *delivery) offerCompartments(id string) error {
	o, isOpen, _ := d.openOrder(id, "")
	free := d.queue.freeCompartments(d.Compartments)
	if !isOpen || o.Phase != toLoad || len(free) < o.Size {
		d.outdatePlan()
		return errReplan
	}
	o.Compartments = free[:o.Size]
	return d.queue.replace(o)
}

// confirmLoaded counts only while the robot waits for that order. Repeating it does nothing.
func (d *delivery) confirmLoaded(id string) error {
	o, isOpen, err := d.openOrder(id, wend_msgs.OrderDelivered)
	switch {
	case !isOpen || o.Phase != toLoad:
		return err
	case d.progressOf(o) != arrived:
		return errors.New("the robot is not waiting at " + o.PickUp + " for that order")
	}
	o.Phase = toDeliver
	if err := d.queue.replace(o); err != nil {
		return err
	}
	d.node.Log().Info("loaded", "room", o.Room, "compartments", fmt.Sprint(o.Compartments))
	d.publishStatus()
	return nil
}

// collect ends an order as delivered. Without a PIN, that counts wherever the robot is, because the confirmation may arrive late.
func (d *delivery) collect(id, pin string) error {
	o, isOpen, err := d.openOrder(id, wend_msgs.OrderDelivered)
	switch {
	case !isOpen:
		return err
	case o.Phase == toLoad:
		return errors.New("that order has not been loaded")
	case o.Canceled:
		return errors.New("that order was canceled, and goes back to " + o.PickUp)
	case o.PIN == "":
	case o.Phase != toDeliver || d.progressOf(o) != arrived:
		return errors.New("the robot is not waiting at the door with that order")
	case pin == "":
		return errors.New("that order needs its PIN")
	case subtle.ConstantTimeCompare([]byte(pin), []byte(o.PIN)) != 1:
		return d.refusePIN(o)
	}
	if o.Phase == toReturn {
		d.outdatePlan()
	}
	return d.endOrder(o, wend_msgs.OrderDelivered, "")
}

// refusePIN stores the attempt before it answers, so that a restart gives no more of them.
func (d *delivery) refusePIN(o storedOrder) error {
	o.WrongPINs++
	if o.WrongPINs >= maxWrongPINs {
		if err := d.sendBack(o, fmt.Sprintf("the PIN was wrong %d times", o.WrongPINs)); err != nil {
			return err
		}
		return errors.New("the PIN is wrong, and the order goes back to " + o.PickUp)
	}
	if err := d.queue.replace(o); err != nil {
		return err
	}
	return fmt.Errorf("the PIN is wrong; attempts left: %d", maxWrongPINs-o.WrongPINs)
}

// confirmUnloaded ends an order that goes back, wherever the robot is. It also frees the compartments of one that was left in them.
func (d *delivery) confirmUnloaded(id string) error {
	if i := indexOfOrder(d.queue.Ended, id); i >= 0 && d.queue.Ended[i].Phase == toReturn {
		err := d.queue.update(func(s *stored) { s.Ended[i].Compartments = nil })
		d.outdatePlan()
		d.publishStatus()
		return err
	}
	o, isOpen, err := d.openOrder(id, "")
	switch {
	case !isOpen:
		return err
	case o.Phase != toReturn:
		return errors.New("that order is not on its way back; cancel it first")
	case o.Canceled:
		return d.endOrder(o, wend_msgs.OrderCanceled, "")
	}
	return d.endOrder(o, wend_msgs.OrderReturned, o.Message)
}

// freeCompartments returns those of a robot that hold nothing.
func (s stored) freeCompartments(count int) (free []int) {
	var taken []int
	for _, o := range slices.Concat(s.Open, s.leftOnBoard()) {
		if o.isInCompartment() {
			taken = append(taken, o.Compartments...)
		}
	}
	for number := 1; number <= count; number++ {
		if !slices.Contains(taken, number) {
			free = append(free, number)
		}
	}
	return free
}

// leftOnBoard returns the orders that have failed, and that nobody has taken out.
func (s stored) leftOnBoard() (left []storedOrder) {
	for _, o := range s.Ended {
		if o.isInCompartment() {
			left = append(left, o)
		}
	}
	return left
}
