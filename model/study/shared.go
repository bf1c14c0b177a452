package study

import "context"

// Shared returns the value under key in a lab's cache, and computes it, with its size in bytes, if no one has.
// The key's type should be the caller's own. Call it outside a Turn: it may wait for work that needs one.
func Shared[V any](ctx context.Context, l *Lab, key any, compute func() (V, int64, error)) (V, error) {
	return memo(ctx, l.cache, key, compute)
}

// Stamp returns a part of a key that changes when the file at a path is saved, or one in that folder.
func (l *Lab) Stamp(path string) int64 { return l.source(path).stamp }
