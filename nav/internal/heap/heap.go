// Package heap is the priority queue of the searches. container/heap would
// allocate for every entry.
package heap

// Heap is a binary min-heap. The zero value is empty.
type Heap []Entry

// Entry is something to search from.
type Entry struct {
	Priority float64
	Index    int
}

// Push adds an entry.
func (h *Heap) Push(priority float64, index int) {
	*h = append(*h, Entry{})
	h.rise(len(*h)-1, Entry{priority, index})
}

// Pop removes the entry with the lowest priority.
func (h *Heap) Pop() Entry {
	items, size := *h, len(*h)-1
	top, last := items[0], items[size]
	// The gap sinks all the way first: the last entry nearly always belongs at the bottom.
	gap := 0
	for child := 1; child < size; child = 2*gap + 1 {
		right := 0
		if items[child+1].Priority < items[child].Priority {
			right = 1
		}
		items[gap], gap = items[child+right], child+right
	}
	h.rise(gap, last)
	*h = items[:size]
	return top
}

// rise puts e at i or above. It passes its equals, which heads A* for its goal.
func (h *Heap) rise(i int, e Entry) {
	items := *h
	for i > 0 && e.Priority <= items[(i-1)/2].Priority {
		items[i], i = items[(i-1)/2], (i-1)/2
	}
	items[i] = e
}
