package dispatcher

import "path"

// noteEvent puts an order's state into the next book's outbox, if that is not its state in this one.
func (d *dispatcher) noteEvent(next *book, e entry) {
	i := indexOf(d.book.Open, e.ID)
	if d.URL == "" || i >= 0 && d.book.Open[i].State == e.State {
		return
	}
	event := e.Event(e.State, e.Message, d.node.ROSTime())
	if e.Robot != "" {
		event.Robot = path.Join(e.Robot, "delivery")
	}
	for _, number := range []byte(e.Compartments) {
		event.Compartments = append(event.Compartments, int(number))
	}
	next.Add(d.node, event)
}

// Oldest implements [webhook.Outbox].
func (d *dispatcher) Oldest() (id int, body []byte) { return d.book.First() }

// Remove implements [webhook.Outbox].
func (d *dispatcher) Remove(id int) error {
	next := d.book
	next.Drop(id)
	return d.store(next)
}
