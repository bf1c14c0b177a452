package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anmitsu/go-shlex"
	"golang.org/x/crypto/ssh"
)

// statusSentAway is the exit status of a session that the server ended or refused: EX_TEMPFAIL of sysexits.h.
const statusSentAway = 75

// Session is one run of the program for one client.
type Session struct {
	// Context ends when the client goes, presses Ctrl-C or is sent away.
	Context  context.Context
	Args     []string // The client's command, split as a shell would, with nothing expanded.
	Environ  []string // What the client says of its terminal.
	Out, Err io.Writer
	Teacher  bool
	Local    net.Addr // Where the client reached the server.

	conn    *connection
	channel ssh.Channel
	end     context.CancelCauseFunc
	active  atomic.Int64 // When the last key came, in Unix nanoseconds.
	writing sync.Mutex

	// Only a session with a terminal has these.
	window  atomic.Pointer[window]
	resized chan struct{}
	typed   chan []byte
	drawing atomic.Bool // A full-screen program has the keys.
}

// Width returns the width of the client's terminal, or 0 if it asked for none.
func (s *Session) Width() int {
	if w := s.window.Load(); w != nil {
		return w.columns
	}
	return 0
}

// Touch keeps the session from being closed as idle, as a key does.
func (s *Session) Touch() {
	now := time.Now().UnixNano()
	s.active.Store(now)
	s.conn.active.Store(now)
}

func (c *connection) serveSession(ctx context.Context, offered ssh.NewChannel, handle func(*Session) int) {
	channel, requests, err := offered.Accept()
	if err != nil {
		return
	}
	defer channel.Close()
	s := &Session{conn: c, channel: channel, Teacher: c.who.teacher, Local: c.LocalAddr(), resized: make(chan struct{}, 1)}
	s.Context, s.end = context.WithCancelCause(ctx)
	defer s.end(errGone)
	s.Out, s.Err = output{s, channel}, output{s, channel.Stderr()}

	started := make(chan string, 1)
	go s.answer(requests, started)
	status := statusSentAway
	select {
	case command := <-started:
		c.log.Info("session", "command", fmt.Sprintf("%.200s", command), "columns", s.Width())
		status = s.run(command, handle)
	case <-time.After(c.server.Limits.Handshake):
		s.end(fmt.Errorf("no command came within %s (--handshake-timeout)", c.server.Limits.Handshake))
	case <-s.Context.Done():
	}
	// These fail only if the client has gone.
	if cause := context.Cause(s.Context); cause != nil && !errors.Is(cause, context.Canceled) {
		c.log.Info("session ended", "reason", cause)
		_, _ = fmt.Fprintln(s.Err, notice(cause))
		status = statusSentAway
	}
	_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(struct{ Status uint32 }{uint32(status)}))
}

func (s *Session) run(command string, handle func(*Session) int) int {
	defer s.conn.contain(s.end)
	var err error
	if s.Args, err = shlex.Split(command, true); err != nil {
		const statusBadInput = 2
		_, _ = fmt.Fprintln(s.Err, notice(errors.New("the command has an unclosed quote, or ends in a backslash")))
		return statusBadInput
	}
	s.Touch()
	go s.conn.endWhenIdle(s.Context, &s.active, s.end)
	if s.Width() > 0 {
		s.typed = make(chan []byte, 16)
		go s.readKeys()
	}
	return handle(s)
}

// answer answers the client's requests (RFC 4254, section 6) until the channel closes, which ends the session.
func (s *Session) answer(requests <-chan *ssh.Request, started chan<- string) {
	defer s.end(errGone)
	running := false
	for request := range requests {
		var command struct{ Text string }
		granted, starts := false, false
		switch {
		case request.Type == "window-change":
			granted = s.Width() > 0 && s.resize(request.Payload)
		case running:
		case request.Type == "env":
			granted = s.setVariable(request.Payload)
		case request.Type == "pty-req":
			granted = s.Width() == 0 && s.openTerminal(request.Payload)
		case request.Type == "shell", request.Type == "exec" && ssh.Unmarshal(request.Payload, &command) == nil:
			granted, starts = true, true
		default:
			s.conn.log.Warn("refused", "request", fmt.Sprintf("%.40s", request.Type))
		}
		_ = request.Reply(granted, nil) // It fails only if the client has gone.
		if starts {
			running = true
			started <- command.Text
		}
	}
}

// variables is the part of a client's environment that describes its terminal.
var variables = []string{"LANG", "LC_ALL", "LC_CTYPE", "COLORTERM", "COLORFGBG", "NO_COLOR"}

func (s *Session) setVariable(payload []byte) bool {
	var v struct{ Name, Value string }
	if ssh.Unmarshal(payload, &v) != nil || !slices.Contains(variables, v.Name) || len(s.Environ) > 2*len(variables) {
		return false
	}
	s.Environ = append(s.Environ, v.Name+"="+v.Value)
	return true
}

// output is a stream to the client. It gives a terminal its line ends, and drops a client that has stopped reading.
type output struct {
	session *Session
	stream  io.Writer
}

func (o output) Write(p []byte) (int, error) {
	s, sent := o.session, p
	if s.Width() > 0 {
		sent = bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n"))
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	limit := s.conn.server.Limits.Stall
	stalled := time.AfterFunc(limit, func() {
		s.end(fmt.Errorf("output was left unread for %s (--stall-timeout)", limit))
		s.conn.Close()
	})
	defer stalled.Stop()
	const piece = 32 << 10 // A slow reader is not a stalled one.
	for part := range slices.Chunk(sent, piece) {
		if _, err := o.stream.Write(part); err != nil {
			s.end(errGone)
			return 0, err
		}
		stalled.Reset(limit)
	}
	return len(p), nil
}
