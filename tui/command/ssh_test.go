//go:build unix

package command

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// campus is a folder of throwaway keys and homes, with the real program serving from it on loopback.
type campus struct {
	t         *testing.T
	dir, port string
	server    *exec.Cmd
	announced string
}

func newCampus(t *testing.T) *campus {
	t.Helper()
	for _, program := range []string{"ssh", "ssh-keygen"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs OpenSSH")
		}
	}
	c := &campus{t: t, dir: t.TempDir()}
	for _, name := range []string{"ann", "stranger", "teacher"} {
		c.check(exec.Command("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", c.path(name)).Run())
	}
	return c
}

func (c *campus) check(err error) {
	if c.t.Helper(); err != nil {
		c.t.Fatal(err)
	}
}

func (c *campus) path(name string) string { return filepath.Join(c.dir, name) }

func (c *campus) write(name, text string) {
	c.check(os.MkdirAll(filepath.Dir(c.path(name)), 0o755))
	c.check(os.WriteFile(c.path(name), []byte(text), 0o644))
}

// local returns the program, to be run in the folder, on a terminal with neither colour nor Unicode.
func (c *campus) local(args ...string) *exec.Cmd {
	cmd := exec.Command("clutterlab", args...)
	cmd.Dir = c.dir
	cmd.Env = append(os.Environ(), "HOME="+c.path("home"), "XDG_CONFIG_HOME="+c.path("config"),
		"XDG_STATE_HOME="+c.path("state"), "TERM=dumb", "NO_COLOR=1", "LC_ALL=C")
	return cmd
}

func (c *campus) serve(flags ...string) *campus {
	c.t.Helper()
	c.server = c.local(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	var log bytes.Buffer
	c.server.Stderr = &log
	out, err := c.server.StdoutPipe()
	c.check(err)
	c.check(c.server.Start())
	c.t.Cleanup(func() {
		if c.stop(); !c.server.ProcessState.Success() {
			c.t.Errorf("the server ended with %v:\n%s", c.server.ProcessState, &log)
		}
	})
	for lines := bufio.NewScanner(out); !strings.Contains(c.announced, "Offers"); c.announced += lines.Text() + "\n" {
		if !lines.Scan() {
			c.t.Fatal("the server did not start")
		}
	}
	c.port = strings.Fields(c.announced)[3]
	return c
}

func (c *campus) stop() {
	_ = c.server.Process.Signal(syscall.SIGTERM)
	_ = c.server.Wait()
}

// client returns ssh, with one key and none of this machine's own configuration.
func (c *campus) client(key string, args ...string) *exec.Cmd {
	return exec.Command("ssh", slices.Concat([]string{
		"-F", os.DevNull, "-i", c.path(key), "-oPort=" + c.port, "-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oLogLevel=ERROR",
		"-oUserKnownHostsFile=" + c.path("known_hosts"), "-oStrictHostKeyChecking=accept-new", "-oSendEnv=LANG COLORTERM NO_COLOR",
		"-oKexAlgorithms=curve25519-sha256", // The default is slow.
	}, args)...)
}

const loopback = "127.0.0.1"

// ssh returns Ann's client, for a command with no terminal.
func (c *campus) ssh(command string) *exec.Cmd { return c.client("ann", loopback, command) }

// expect runs a command, which must end with a status and say each of texts. It returns both streams.
func (c *campus) expect(cmd *exec.Cmd, status int, texts ...string) (out, complaint string) {
	c.t.Helper()
	var streams [2]strings.Builder
	cmd.Stdout, cmd.Stderr = &streams[0], &streams[1]
	_ = cmd.Run()
	out, complaint = streams[0].String(), streams[1].String()
	missing := slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(out+complaint, text) })
	if got := cmd.ProcessState.ExitCode(); got != status || missing {
		c.t.Errorf("%s: status %d and %.300q; want %d and %q", cmd.Args[len(cmd.Args)-1], got, out+complaint, status, texts)
	}
	return out, complaint
}

// terminal is a client on an emulated terminal.
type terminal struct {
	*campus
	client *exec.Cmd
	keys   *os.File
	mutex  sync.Mutex
	screen *vt.Emulator
	raw    []byte
}

// open starts a client with a key, a command that may be empty, and variables.
func (c *campus) open(key string, columns, rows int, command string, environ ...string) *terminal {
	c.t.Helper()
	term := &terminal{campus: c, client: c.client(key, "-t", "--", loopback, command), screen: vt.NewEmulator(max(columns, 1), max(rows, 1))}
	term.client.Env = append([]string{"TERM=xterm-256color", "LANG=C.UTF-8"}, environ...)
	var err error
	term.keys, err = pty.StartWithSize(term.client, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	c.check(err)
	go io.Copy(io.Discard, term.screen) //nolint:errcheck // Its answers to queries must go somewhere.
	go io.Copy(term, term.keys)         //nolint:errcheck // It ends with the client.
	c.t.Cleanup(func() {
		term.kill()
		term.keys.Close()
	})
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.raw = append(term.raw, p...)
	return term.screen.Write(p)
}

func (term *terminal) kill() {
	_ = term.client.Process.Kill()
	_ = term.client.Wait()
}

func (term *terminal) press(keys string) *terminal {
	_, err := term.keys.WriteString(keys)
	term.check(err)
	return term
}

func (term *terminal) resize(columns, rows int) *terminal {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.screen.Resize(max(columns, 1), max(rows, 1))
	term.check(pty.Setsize(term.keys, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}))
	return term
}

// look returns the text on the screen, and all that has been sent to it.
func (term *terminal) look() (screen, raw string) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return term.screen.String(), string(term.raw)
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// shows waits until every text is on the screen.
func (term *terminal) shows(texts ...string) *terminal {
	term.t.Helper()
	var screen string
	if !eventually(func() bool {
		screen, _ = term.look()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	}) {
		term.t.Fatalf("%q never showed:\n%s", texts, screen)
	}
	return term
}

func (term *terminal) exits(status int) {
	term.t.Helper()
	if _ = term.client.Wait(); term.client.ProcessState.ExitCode() != status {
		term.t.Errorf("the client ended with %v, want %d", term.client.ProcessState, status)
	}
}
