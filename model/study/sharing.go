package study

import (
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"clutterlab/compute/parallel"
	"clutterlab/model/imagefile"
)

// sharing keeps the users of one lab out of each other's way.
type sharing struct {
	// A stage that cannot be cut into steps waits in one of two lanes, so that small ones never wait for a large one.
	small, large *semaphore.Weighted
	keyed        atomic.Int64 // When a key was last pressed, in Unix nanoseconds.
	trickle      *rate.Limiter
}

// largeStage is the size in bytes from which a stage is large. Smaller ones take some tens of milliseconds.
const largeStage = 12 << 20

func newSharing() *sharing {
	const stepsPerSecond = 8 // A step takes every core for about 15 ms.
	return &sharing{
		small: semaphore.NewWeighted(int64(parallel.Workers)), large: semaphore.NewWeighted(1),
		trickle: rate.NewLimiter(stepsPerSecond, 1),
	}
}

// Keyed tells the lab that someone has pressed a key, so that background steps leave the cores to its answer.
func (l *Lab) Keyed() { l.sharing.keyed.Store(time.Now().UnixNano()) }

// giveWay waits for a pause in the keys. While there is none it lets a step through now and then, so that
// background work slows and never stops.
func (s *sharing) giveWay(ctx context.Context) error {
	const pause = 20 * time.Millisecond
	for time.Since(time.Unix(0, s.keyed.Load())) < pause && ctx.Err() == nil && !s.trickle.Allow() {
		time.Sleep(pause / 4)
	}
	return ctx.Err()
}

// inLane runs a stage that needs so many bytes. In a shared lab it waits its turn, and a large one is refused
// when memory is short. The stage must not wait for another, nor for a Turn.
func inLane[V any](ctx context.Context, l *Lab, need int64, stage func() (V, error)) (value V, err error) {
	if l.limits.Total == 0 {
		return stage()
	}
	lane := l.sharing.small
	if need >= largeStage {
		lane = l.sharing.large
	}
	if err := lane.Acquire(ctx, 1); err != nil {
		return value, err
	}
	defer lane.Release(1)
	if lane == l.sharing.large && !l.makeRoom(need) {
		return value, fmt.Errorf("the server has no room just now for the %s that this needs (--max-memory); "+
			"try a smaller scenario, or again later", gibibytes(need))
	}
	return stage()
}

// memoInLane is memo, for a stage that waits in a lane if it has to be computed.
func memoInLane[V any](ctx context.Context, l *Lab, key any, need int64, compute func() (V, int64, error)) (V, error) {
	return memo(ctx, l.cache, key, func() (value V, size int64, err error) {
		value, err = inLane(ctx, l, need, func() (V, error) {
			value, size, err = compute()
			return value, err
		})
		return value, size, err
	})
}

// makeRoom reports whether so many more bytes fit within the total, if need be without the cache. It goes by
// the heap itself, since results that have left the cache live on while they are on someone's screen.
func (l *Lab) makeRoom(need int64) bool {
	fits := func() bool {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(heap)
		return int64(heap[0].Value.Uint64())+need <= l.limits.Total
	}
	if fits() {
		return true
	}
	if runtime.GC(); fits() {
		return true
	}
	l.cache.forget()
	runtime.GC()
	return fits()
}

// setBy returns, for a shared lab, the words that name the server's flag for a limit.
func (l *Lab) setBy(flag string) string {
	if l.limits.Total == 0 {
		return ""
	}
	return " (the server's " + flag + ")"
}

// sizeOf estimates the bytes that the images at a path take once read. A folder counts as large.
func (l *Lab) sizeOf(path string) int64 {
	const growth = 8 // From one byte a pixel.
	if info, err := fs.Stat(l.Files, imagefile.File(l.Files, path)); err == nil && info.IsDir() {
		return l.limits.Memory
	} else if err == nil {
		return min(growth*info.Size(), l.limits.Memory)
	}
	return 0
}
