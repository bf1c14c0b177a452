package study

import (
	"context"
	"io/fs"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"clutterlab/model/imagefile"
)

// cache keeps recent results up to a size in bytes. However large they are, it keeps the few newest,
// which are those of the scenario in hand.
type cache struct {
	mutex        sync.Mutex
	entries      *simplelru.LRU[any, *entry]
	size, budget int64
}

const (
	alwaysKept = 24
	leastSize  = 16 << 10 // Covers an entry's small parts, and so bounds the number of entries.
)

type entry struct {
	done  chan struct{}
	value any // Nil if the work failed.
	size  int64
}

func newCache(budget int64) *cache {
	c := &cache{budget: budget}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ any, e *entry) { c.size -= e.size }) // The size is positive.
	return c
}

// memo returns the value under key, and computes it, with its size in bytes, if no one has. A caller who finds
// another at work waits, and takes over if that work fails or is cancelled.
func memo[V any](ctx context.Context, c *cache, key any, compute func() (V, int64, error)) (value V, err error) {
	for {
		e, mine := c.claim(key)
		if mine {
			var size int64
			defer func() { c.settle(key, e, size) }()
			if value, size, err = compute(); err == nil {
				e.value = value
			}
			return value, err
		}
		select {
		case <-ctx.Done():
			return value, ctx.Err()
		case <-e.done:
			if e.value != nil {
				return e.value.(V), nil
			}
		}
	}
}

func (c *cache) claim(key any) (e *entry, mine bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e, found := c.entries.Get(key); found {
		return e, false
	}
	e = &entry{done: make(chan struct{})}
	c.entries.Add(key, e)
	return e, true
}

func (c *cache) settle(key any, e *entry, size int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer close(e.done)
	if held, _ := c.entries.Peek(key); held != e {
		return
	}
	if e.value == nil {
		c.entries.Remove(key)
		return
	}
	e.size = size + leastSize
	c.size += e.size
	const hardCap = 16 // Times the budget: past it, not even the newest are all kept.
	for n := c.entries.Len(); n > 1 && c.size > c.budget && (n > alwaysKept || c.size > hardCap*c.budget); n-- {
		c.entries.RemoveOldest()
	}
}

// forget drops every finished result. Those who hold one keep it.
func (c *cache) forget() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, key := range c.entries.Keys() {
		if e, _ := c.entries.Peek(key); e.size > 0 {
			c.entries.Remove(key)
		}
	}
}

// source is a path as it is now. Saving the file, or one in the folder, makes another source.
type source struct {
	path  string
	stamp int64
}

func (l *Lab) source(path string) source {
	s := source{path: path}
	add := func(info fs.FileInfo, err error) {
		if err == nil { // The reader says what is wrong with a file that is not there.
			s.stamp = 31*s.stamp + info.ModTime().UnixNano() + info.Size()
		}
	}
	file := imagefile.File(l.Files, path)
	add(fs.Stat(l.Files, file))
	children, _ := fs.ReadDir(l.Files, file)
	for _, child := range children {
		add(child.Info())
	}
	return s
}
