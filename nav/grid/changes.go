package grid

import "iter"

// Changes yields the indices at which a map differs from an earlier one, or all if their layouts differ.
// It passes quickly over what is the same.
func Changes(before, after Occupancy) iter.Seq[int] {
	const block, page = 64, 1024
	return func(yield func(int) bool) {
		old, cells := before.Cells, after.Cells
		isNew := before.Layout != after.Layout
		if !isNew && len(cells) > 0 && &old[0] == &cells[0] {
			return
		}
		for start := 0; start < len(cells); start += block {
			if !isNew && start%page == 0 && start+page <= len(cells) && *(*[page]int8)(old[start:]) == *(*[page]int8)(cells[start:]) {
				start += page - block
				continue
			}
			end := min(start+block, len(cells))
			if !isNew && end-start == block && *(*[block]int8)(old[start:]) == *(*[block]int8)(cells[start:]) {
				continue
			}
			for i := start; i < end; i++ {
				if (isNew || old[i] != cells[i]) && !yield(i) {
					return
				}
			}
		}
	}
}
