package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/crypto/ssh"
	"golang.org/x/time/rate"
)

// window is the part of a client's terminal that is drawn on.
type window struct{ columns, rows int }

const (
	usualColumns, usualRows = 80, 24 // For a terminal that does not know its size.
	mostColumns, mostRows   = 500, 150
)

func (s *Session) openTerminal(payload []byte) bool {
	var request struct {
		Term string
		Size []byte `ssh:"rest"`
	}
	if ssh.Unmarshal(payload, &request) != nil || !s.resize(request.Size) {
		return false
	}
	s.Environ = append(s.Environ, "TERM="+request.Term)
	return true
}

func (s *Session) resize(payload []byte) bool {
	var size struct {
		Columns, Rows uint32
		Rest          []byte `ssh:"rest"`
	}
	if ssh.Unmarshal(payload, &size) != nil {
		return false
	}
	s.window.Store(&window{
		int(min(cmp.Or(size.Columns, usualColumns), mostColumns)), int(min(cmp.Or(size.Rows, usualRows), mostRows)),
	})
	signal(s.resized)
	return true
}

// signal leaves a note in a channel of one place, unless one is waiting there.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// readKeys keeps what is typed for a full-screen program. Until there is one, Ctrl-C ends the session.
func (s *Session) readKeys() {
	const interrupt, piece = 0x03, 1024
	defer close(s.typed)
	for {
		keys := make([]byte, piece)
		n, err := s.channel.Read(keys)
		if err != nil {
			return
		}
		if !s.drawing.Load() && bytes.IndexByte(keys[:n], interrupt) >= 0 {
			s.end(context.Canceled)
		}
		select {
		case s.typed <- keys[:n]:
		case <-s.Context.Done():
			return
		}
	}
}

// What one client may send: far more than a hand does. The rest waits its turn.
const (
	eventsPerSecond = 200
	longestEvent    = 64 << 10 // In bytes. The longest is a paste.
)

var errLongInput = errors.New("over 64 KiB was pasted at once")

// keyboard is what a client types, until ctx ends.
type keyboard struct {
	ctx     context.Context
	session *Session
	pace    *rate.Limiter
	pending atomic.Int64 // Bytes since the last event.
}

// Read needs room for a piece of what readKeys reads.
func (k *keyboard) Read(p []byte) (int, error) {
	select {
	case keys, open := <-k.session.typed:
		if k.pending.Add(int64(len(keys))) > longestEvent {
			k.session.end(errLongInput)
		} else if open && k.pace.WaitN(k.ctx, len(keys)) == nil {
			return copy(p, keys), nil
		}
	case <-k.ctx.Done():
	}
	return 0, io.EOF
}

// sendKeys gives a program the client's keys and clicks until ctx ends. Bubble Tea's own reader has no limits,
// and is left behind for ever by a program that ends with keys unread.
func (s *Session) sendKeys(ctx context.Context, program *tea.Program) {
	input := &keyboard{ctx: ctx, session: s, pace: rate.NewLimiter(longestEvent, longestEvent)}
	events := make(chan uv.Event)
	go func() {
		defer close(events)
		defer s.conn.contain(s.end)
		_ = uv.NewTerminalReader(input, uv.Environ(s.Environ).Getenv("TERM")).StreamEvents(ctx, events) // Input ends only with EOF.
	}()
	pace := rate.NewLimiter(eventsPerSecond, eventsPerSecond)
	keyed := rate.Sometimes{Interval: 100 * time.Millisecond}
	for event := range events {
		input.pending.Store(0)
		if _, moved := event.(uv.MouseMotionEvent); moved && pace.Tokens() < 1 {
			continue // A drag that falls behind would go on after the hand has stopped.
		}
		if pace.Wait(ctx) == nil {
			s.Touch()
			keyed.Do(s.conn.server.Keyed)
			program.Send(event)
		}
	}
}

// sendSizes gives a program the latest size of the terminal, at first and as it changes, until ctx ends.
func (s *Session) sendSizes(ctx context.Context, program *tea.Program) {
	const rest = 50 * time.Millisecond // Each size costs a whole screen.
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.resized:
			program.Send(*s.window.Load())
			time.Sleep(rest)
		}
	}
}
