package search

// heap is a binary min-heap. container/heap would allocate for every entry.
type heap []entry

type entry struct {
	priority float64
	index    int
}

func (h *heap) push(e entry) {
	*h = append(*h, e)
	h.rise(len(*h)-1, e)
}

func (h *heap) pop() entry {
	items, size := *h, len(*h)-1
	top, last := items[0], items[size]
	// The gap sinks all the way first: the last entry nearly always belongs at the bottom.
	gap := 0
	for child := 1; child < size; child = 2*gap + 1 {
		right := 0
		if items[child+1].priority < items[child].priority {
			right = 1
		}
		items[gap], gap = items[child+right], child+right
	}
	h.rise(gap, last)
	*h = items[:size]
	return top
}

// rise puts e at i or above. Among equals the newest goes first, which heads A* for its goal.
func (h *heap) rise(i int, e entry) {
	items := *h
	for i > 0 && e.priority <= items[(i-1)/2].priority {
		items[i], i = items[(i-1)/2], (i-1)/2
	}
	items[i] = e
}
