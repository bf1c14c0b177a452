package study

// Aside returns a lab for work whose many results pass quickly, such as a sweep. It starts with what l has
// finished and takes turns with l's users, but keeps what it adds to itself, and so pushes nothing out of l's cache.
func (l *Lab) Aside() *Lab {
	aside := *l
	aside.cache = newCache(l.limits.Cache)
	if l.limits.Total > 0 {
		const users = 64 // Each of whom may have one.
		aside.cache.budget /= users
	}
	l.cache.mutex.Lock()
	defer l.cache.mutex.Unlock()
	for _, key := range l.cache.entries.Keys() {
		if e, _ := l.cache.entries.Peek(key); e.size > 0 { // One that is still being computed has no size.
			aside.cache.entries.Add(key, e)
			aside.cache.size += e.size
		}
	}
	return &aside
}
