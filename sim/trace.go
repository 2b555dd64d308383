package sim

// traceChunk is in samples.
const traceChunk = 4096

// trace holds a robot's samples in chunks. One slice would need twice its size whenever it grew.
type trace [][]State

func (t *trace) add(s State) {
	if last := (*t)[len(*t)-1]; len(last) == cap(last) {
		*t = append(*t, make([]State, 0, traceChunk))
	}
	last := &(*t)[len(*t)-1]
	*last = append(*last, s)
}

// all joins the chunks, with room for more samples.
func (t *trace) all() []State {
	if len(*t) == 0 {
		return nil
	}
	if len(*t) > 1 {
		joined := make([]State, 0, len((*t)[0])+len(*t)*traceChunk)
		for _, chunk := range *t {
			joined = append(joined, chunk...)
		}
		*t = trace{joined}
	}
	return (*t)[0]
}
