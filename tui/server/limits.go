package server

import (
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// Limits bound what clients can take. Messages name the flag of the serve command that sets each.
type Limits struct {
	Users, PerAddress int // Sessions at once: in all, and from one address.
	Rate              int // New connections a minute from one address, all of which may come at once.
	// Handshake is the time to sign in and start a session, Idle the time without a key, and Stall the time that a
	// client may leave its output unread.
	Handshake, Idle, Stall time.Duration
}

// connectionsPerUser leaves room, beside those being served, for clients who are signing in or being refused.
const connectionsPerUser = 4

// address stands for one client. An IPv6 machine has a whole /64 to itself.
type address = netip.Prefix

func addressOf(remote net.Addr) address {
	parsed, _ := netip.ParseAddrPort(remote.String()) // Any but an IP address counts as one client.
	ip := parsed.Addr().Unmap()
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64))
	return prefix
}

// places is a bounded number of something that clients hold.
type places struct {
	noun             string
	most, perAddress int

	mutex sync.Mutex
	taken int
	held  map[address]int
}

func newPlaces(noun string, most, perAddress int) *places {
	return &places{noun: noun, most: most, perAddress: perAddress, held: map[address]int{}}
}

// take gives a client one place, or says why not.
func (p *places) take(client address) (leave func(), err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.taken >= p.most:
		return nil, fmt.Errorf("the server is full, with %d %s (--max-users); try again later", p.taken, p.noun)
	case p.held[client] >= p.perAddress:
		return nil, fmt.Errorf("your address already has %d %s (--max-per-address); close one and try again", p.perAddress, p.noun)
	}
	p.taken++
	p.held[client]++
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.taken--
		if p.held[client]--; p.held[client] == 0 {
			delete(p.held, client)
		}
	}, nil
}

// pace bounds how often each client connects. It is for one goroutine.
type pace struct {
	perMinute int
	recent    *lru.Cache[address, *rate.Limiter]
}

func newPace(perMinute int) pace {
	const remembered = 10_000
	recent, _ := lru.New[address, *rate.Limiter](remembered) // The size is positive.
	return pace{perMinute, recent}
}

func (p pace) allow(client address) error {
	limiter, known := p.recent.Get(client)
	if !known {
		limiter = rate.NewLimiter(rate.Limit(p.perMinute)/60, p.perMinute)
		p.recent.Add(client, limiter)
	}
	if !limiter.Allow() {
		return fmt.Errorf("your address has made over %d connections a minute (--max-rate); wait a little and try again", p.perMinute)
	}
	return nil
}
