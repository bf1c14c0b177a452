package command

import (
	"runtime"
	"runtime/debug"
)

// putOffFirstCollection lets the heap reach 64 MB, where Go would collect garbage at 4, 8, 16 and 32.
// Those collections find little, and cost a short command a tenth of its time. Later ones come as usual.
func putOffFirstCollection() {
	const percent = 1600 // Of 4 MB.
	runtime.AddCleanup(new(*int), func(usual int) {
		if since := debug.SetGCPercent(usual); since != percent {
			debug.SetGCPercent(since) // The command has chosen its own.
		}
	}, debug.SetGCPercent(percent))
}
