// Package server gives SSH clients sessions of one program, and nothing else: no shell, forwarding or file transfer.
// It decides who is let in and how much each may take, and draws on their terminals.
package server

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

const version = "SSH-2.0-clutterlab"

// Server is an SSH server. Its fields must be set before Serve, and then left alone.
type Server struct {
	HostKey ssh.Signer
	Access  Access
	Limits  Limits
	Log     *slog.Logger
	// Handle serves one session and returns its exit status. It must return soon after the session's context ends.
	Handle func(*Session) int
	// Keyed is called for keys and clicks, so that background work can give way. A session calls it at most ten
	// times a second, so that one who holds a key down cannot stop that work.
	Keyed func()

	connections, sessions *places
}

var errStopping = errors.New("the server is shutting down")

// Serve serves clients until ctx ends. Then it closes the listener, ends every session, and returns.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	s.sessions = newPlaces("sessions", s.Limits.Users, s.Limits.PerAddress)
	s.connections = newPlaces("connections", connectionsPerUser*s.Limits.Users, connectionsPerUser*s.Limits.PerAddress)
	serving, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { listener.Close() })
	var clients sync.WaitGroup
	s.accept(serving, listener, &clients)
	stop(errStopping)

	ended := make(chan struct{})
	go func() {
		clients.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(2 * farewell): // Every connection is closed by now; what is left is work that cannot be stopped.
	}
}

func (s *Server) accept(ctx context.Context, listener net.Listener, clients *sync.WaitGroup) {
	pace := newPace(s.Limits.Rate)
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // Such as running out of file descriptors, which passes.
			s.Log.Error("cannot accept", "error", err)
			time.Sleep(time.Second)
			continue
		}
		c := &connection{Conn: conn, server: s, client: addressOf(conn.RemoteAddr()), log: s.Log.With("from", conn.RemoteAddr())}
		var leave func()
		if err = pace.allow(c.client); err == nil {
			leave, err = s.connections.take(c.client)
		}
		clients.Go(func() {
			defer conn.Close()
			if err != nil {
				c.log.Warn("refused", "reason", err)
				turnAway(conn, err)
				return
			}
			defer leave()
			c.serve(ctx)
		})
	}
}

// turnAway tells a client why it is refused, at no cost in cryptography.
func turnAway(conn net.Conn, reason error) {
	// These fail only if the client has gone.
	_ = conn.SetDeadline(time.Now().Add(farewell))
	_, _ = conn.Write(append([]byte(version+"\r\n"), disconnection(reason)...))
	const greeting = 1 << 14 // Closing with it unread would reset the connection, and lose the message.
	_, _ = io.CopyN(io.Discard, conn, greeting)
}

// disconnection returns SSH_MSG_DISCONNECT as a packet from before the key exchange (RFC 4253, sections 6 and 11.1).
func disconnection(reason error) []byte {
	const byApplication, block, header, leastPadding = 11, 8, 5, 4
	payload := ssh.Marshal(struct {
		Code              uint32 `sshtype:"1"`
		Message, Language string
	}{Code: byApplication, Message: notice(reason)})
	padding := leastPadding + (block-(header+len(payload)+leastPadding)%block)%block
	packet := binary.BigEndian.AppendUint32(nil, uint32(1+len(payload)+padding))
	return append(append(append(packet, byte(padding)), payload...), make([]byte, padding)...)
}

func notice(reason error) string { return "clutterlab: " + reason.Error() }
