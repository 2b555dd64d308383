package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap of a large floor is mostly grids, which hold no pointers. So it is cheap to collect, and need not double in between.
const (
	minHeapGrowth     = 15       // %
	defaultHeapGrowth = 100      // %
	minHeadroom       = 12 << 20 // bytes
)

// tuneCollector keeps the garbage collector's pace fitted to the heap, unless GOGC sets it.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growth := 100 * minHeadroom / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(growth, minHeapGrowth), defaultHeapGrowth)))
	// This runs again after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { tuneCollector() }, struct{}{})
}
