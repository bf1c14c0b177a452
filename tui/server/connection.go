package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"
)

// farewell is how long a client that is being sent away has to take its last output.
const farewell = time.Second

var (
	errGone  = errors.New("the client has gone")
	errFault = errors.New("an internal error ended this session; the server's log has the details")
)

// connection is one client's socket.
type connection struct {
	net.Conn
	server *Server
	client address
	log    *slog.Logger
	who    identity
	heard  atomic.Bool
	// active is when any of its sessions last started or had a key, in Unix nanoseconds.
	active atomic.Int64
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.heard.Store(true)
	}
	return n, err
}

func (c *connection) serve(ctx context.Context) {
	ctx, end := context.WithCancelCause(ctx)
	var sessions sync.WaitGroup
	defer sessions.Wait()
	defer end(errGone)
	defer c.contain(end)
	context.AfterFunc(ctx, func() { time.AfterFunc(farewell, func() { c.Close() }) })

	conn, channels, requests, err := c.handshake()
	if err != nil {
		c.log.Warn("not signed in", "reason", err)
		return
	}
	c.who = identityOf(conn)
	c.log.Info("connected", "user", conn.User(), "key", c.who.fingerprint, "teacher", c.who.teacher)
	began := time.Now()
	defer func() { c.log.Info("disconnected", "after", time.Since(began).Round(time.Millisecond)) }()
	go ssh.DiscardRequests(requests) // Remote forwarding is one of them.
	c.active.Store(began.UnixNano())
	go c.endWhenIdle(ctx, &c.active, end)

	for channel := range channels {
		if channel.ChannelType() != "session" {
			c.log.Warn("refused", "channel", channel.ChannelType())
			_ = channel.Reject(ssh.Prohibited, "clutterlab forwards nothing") // It fails only if the client has gone.
			continue
		}
		leave, err := c.seat()
		if err != nil {
			// A rejected channel's reason is hidden by ssh -q, so the client gets a session that says it.
			c.log.Warn("refused", "reason", err)
			c.serveSession(ctx, channel, func(s *Session) int {
				s.end(err)
				return statusSentAway
			})
			continue
		}
		sessions.Go(func() {
			defer leave()
			c.serveSession(ctx, channel, c.server.Handle)
		})
	}
}

// seat takes a place for a session. A full server still has one for its teacher.
func (c *connection) seat() (leave func(), err error) {
	if c.who.teacher {
		return func() {}, nil
	}
	return c.server.sessions.take(c.client)
}

func (c *connection) handshake() (*ssh.ServerConn, <-chan ssh.NewChannel, <-chan *ssh.Request, error) {
	config := c.server.Access.config()
	config.AddHostKey(c.server.HostKey)
	encrypted := make(chan ssh.ServerPreAuthConn, 1)
	config.PreAuthConnCallback = func(conn ssh.ServerPreAuthConn) { encrypted <- conn }

	late := fmt.Errorf("signing in took over %s (--handshake-timeout); try again", c.server.Limits.Handshake)
	timer := time.AfterFunc(c.server.Limits.Handshake, func() {
		defer c.Close()
		// In the middle of the key exchange nothing can be said. Errors mean that the client has gone.
		_ = c.SetDeadline(time.Now().Add(farewell))
		select {
		case conn := <-encrypted:
			_ = conn.SendAuthBanner(notice(late) + "\n")
		default:
			if !c.heard.Load() {
				_, _ = c.Write(disconnection(late))
			}
		}
	})
	conn, channels, requests, err := ssh.NewServerConn(c, config)
	if !timer.Stop() && err != nil {
		err = late
	}
	return conn, channels, requests, err
}

// endWhenIdle calls end once the time in active is too long ago, unless ctx ends first.
func (c *connection) endWhenIdle(ctx context.Context, active *atomic.Int64, end context.CancelCauseFunc) {
	limit := c.server.Limits.Idle
	for left := limit; left > 0; left = limit - time.Since(time.Unix(0, active.Load())) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
	}
	end(fmt.Errorf("no key was pressed for %s (--idle-timeout)", limit))
}

// contain, when deferred, makes a panic the end of one client's work and no one else's.
func (c *connection) contain(end context.CancelCauseFunc) {
	if fault := recover(); fault != nil {
		c.log.Error("panic", "value", fault, "stack", string(debug.Stack()))
		end(errFault)
	}
}
