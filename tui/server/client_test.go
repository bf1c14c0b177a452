package server

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/crypto/ssh"

	"clutterlab/tui/canvas"
)

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() ssh.Signer {
	_, key, _ := ed25519.GenerateKey(nil)
	return must(ssh.NewSignerFromKey(key))
}

func lineOf(key ssh.Signer) string { return string(ssh.MarshalAuthorizedKey(key.PublicKey())) }

func keyFile(t *testing.T, text string) KeyFile {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return KeyFile(path)
}

// transcript is a buffer that one goroutine can write while another reads.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *transcript) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *transcript) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

func (b *transcript) await(t *testing.T, text string) {
	t.Helper()
	if !eventually(func() bool { return strings.Contains(b.String(), text) }) {
		t.Fatalf("%q never came, in %q", text, b)
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// toy is a full-screen program that shows its size and its last key. q quits, and ! and # are faults.
type toy struct {
	size tea.WindowSizeMsg
	last string
}

func (*toy) Init() tea.Cmd { return nil }

func (m *toy) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.size = msg
	case tea.KeyPressMsg:
		switch m.last = msg.String(); m.last {
		case "q":
			return nil, tea.Quit
		case "!":
			panic("in Update")
		}
	}
	return nil, nil
}

func (m *toy) Frame() canvas.Canvas {
	if m.last == "#" {
		panic("in Frame")
	}
	c := canvas.New(m.size.Width, m.size.Height, canvas.Look{})
	c.Text(0, 0, fmt.Sprintf("%dx%d", c.W, c.H), canvas.Style{})
	c.Text(0, 1, strings.Repeat(m.last, 3), canvas.Style{})
	return c
}

func handle(s *Session) int {
	if len(s.Args) == 0 {
		_ = s.Show(&toy{})
		return 0
	}
	switch s.Args[0] {
	case "panic":
		panic("in a command")
	case "wait":
		fmt.Fprintln(s.Out, "waiting")
		<-s.Context.Done()
		return 130
	case "flood":
		for s.Context.Err() == nil {
			_, _ = s.Out.Write(make([]byte, 1<<20))
		}
	}
	fmt.Fprintf(s.Out, "%q %q teacher=%v\n", s.Args, s.Environ, s.Teacher)
	return len(s.Args)
}

// testServer is a server on loopback. The test fails if it leaves a goroutine behind.
type testServer struct {
	t       *testing.T
	address string
	key     ssh.Signer
	log     transcript
	stop    func()
}

func start(t *testing.T, access Access, adjust func(*Limits)) *testServer {
	t.Helper()
	before := runtime.NumGoroutine()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ts := &testServer{t: t, address: listener.Addr().String(), key: newKey()}
	s := &Server{
		HostKey: ts.key, Access: access, Log: slog.New(slog.NewTextHandler(&ts.log, nil)), Handle: handle, Keyed: func() {},
		Limits: Limits{Users: 50, PerAddress: 50, Rate: 1000, Handshake: time.Minute, Idle: time.Minute, Stall: time.Minute},
	}
	if adjust != nil {
		adjust(&s.Limits)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { s.Serve(ctx, listener) })
	ts.stop = func() {
		cancel()
		serving.Wait()
	}
	t.Cleanup(func() {
		// The clients have been closed by now, and that alone must end their goroutines.
		if !eventually(func() bool { return runtime.NumGoroutine() <= before+1 }) {
			stacks := make([]byte, 1<<20)
			t.Errorf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
		ts.stop()
	})
	return ts
}

func (ts *testServer) dial(user string, auth ...ssh.AuthMethod) (*ssh.Client, error) {
	client, err := ssh.Dial("tcp", ts.address, &ssh.ClientConfig{User: user, Auth: auth, HostKeyCallback: ssh.FixedHostKey(ts.key.PublicKey())})
	if err == nil {
		ts.t.Cleanup(func() { client.Close() })
	}
	return client, err
}

// visit is a session, as its client sees it.
type visit struct {
	*ssh.Session
	client *ssh.Client
	keys   io.Writer
	out    transcript
}

func newVisit(client *ssh.Client) *visit {
	v := &visit{Session: must(client.NewSession()), client: client}
	v.keys, v.Stdout, v.Stderr = must(v.StdinPipe()), &v.out, &v.out
	return v
}

func (v *visit) start(command string, columns, rows int) *visit {
	if columns >= 0 {
		must(0, v.RequestPty("xterm", rows, columns, nil))
	}
	must(0, v.Start(command))
	return v
}

// run starts a command with no terminal, on a connection of its own.
func (ts *testServer) run(command string) *visit {
	return newVisit(must(ts.dial("anyone"))).start(command, -1, -1)
}

// open starts the toy on a terminal, and waits for its first frame.
func (ts *testServer) open() *visit {
	v := newVisit(must(ts.dial("anyone"))).start("", 40, 10)
	v.out.await(ts.t, "40x10")
	return v
}

func (v *visit) press(keys string) { _, _ = io.WriteString(v.keys, keys) }

// ends waits for the session to end with a status, having said each of texts.
func (v *visit) ends(t *testing.T, status int, texts ...string) {
	t.Helper()
	got, err := 0, v.Wait()
	if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
		got = exit.ExitStatus()
	} else if err != nil {
		t.Fatal(err)
	}
	if got != status {
		t.Errorf("status %d, want %d, after %q", got, status, &v.out)
	}
	for _, text := range texts {
		if !strings.Contains(v.out.String(), text) {
			t.Errorf("%q is not in %q", text, &v.out)
		}
	}
}
