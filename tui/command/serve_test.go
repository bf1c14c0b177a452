//go:build unix

package command

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/alecthomas/kong"
)

const (
	right = "\x1b[C"
	quick = "--view roc.trials=0"
	// fiveRows is an image whose last row alone is bright.
	fiveRows = "P2 4 5 9  0 0 0 0  0 0 0 0  0 0 0 0  0 0 0 0  9 9 9 9\n"
)

func TestServeRefusesToStartUnsafely(t *testing.T) {
	c := newCampus(t)
	key, err := os.ReadFile(c.path("ann.pub"))
	c.check(err)
	c.write("limited", `from="192.0.2.1" `+string(key))
	for flags, want := range map[string]string{
		"":                                   "authorized_keys: no such file",
		"--authorized-keys limited":          "limited:1: this key has the option from",
		"--public --authorized-keys ann.pub": "can't be used together",
		"--public --teacher teacher":         "give --teacher a public key",
		"--public --data absent":             "--data: absent: no such file",
		"--public --lessons absent":          "absent",
		"--public --host-key ann.pub":        "ann.pub",
		"--public --max-users 0":             "--max-users",
		"--public --listen 127.0.0.1:x":      "--listen",
	} {
		c.expect(c.local(append([]string{"serve", "--listen", "127.0.0.1:0"}, strings.Fields(flags)...)...), 2, want)
	}
	var defaults root
	if _, err := newParser(&defaults).Parse([]string{"serve"}); err != nil || defaults.Serve.Listen != "127.0.0.1:2222" {
		t.Errorf("it listens on %q by default: %v", defaults.Serve.Listen, err)
	}
}

func TestServeAdmitsTheUsersOwnKeys(t *testing.T) {
	c := newCampus(t)
	key, err := os.ReadFile(c.path("ann.pub"))
	c.check(err)
	c.write("home/.ssh/authorized_keys", string(key))
	c.serve()
	if out, _ := c.expect(c.client("stranger", loopback, "roc"), 255, "Permission denied"); out != "" {
		t.Errorf("a stranger got %q", out)
	}
	term := c.open("ann", 80, 24, "builtin:norms --set clutter.true.sigma=0.75 --ascii "+quick).shows("beta0", "0.75").press("c").shows("builtin:norms")
	term.press("q").exits(0)

	seen, _ := c.expect(exec.Command("ssh-keygen", "-lf", c.path("known_hosts")), 0)
	if !strings.Contains(c.announced, strings.Fields(seen)[1]) || !strings.Contains(c.announced, "ssh -p "+c.port+" 127.0.0.1\n") {
		t.Errorf("the client saw %s, but the server said\n%s", seen, c.announced)
	}
	_, err = os.Stat(c.path("config/clutterlab/host_key"))
	c.check(err)
	c.expect(c.ssh("inspect ann.pub"), 2, "only the built-ins")
}

func TestServedCommandsGiveWhatLocalOnesDo(t *testing.T) {
	c := newCampus(t).serve("--public")
	for _, command := range []string{
		"roc --json --trials 500", "roc builtin:norms --trials 0 --print png", "signatures --print svg",
		"sweep --vary clutter.true.sigma=1:2:3 --trials 100 --print csv",
	} {
		want, _ := c.expect(c.local(strings.Fields(command)...), 0)
		if got, _ := c.expect(c.ssh(command), 0); got != want || got == "" {
			t.Errorf("%s: got %.200q, want %.200q", command, got, want)
		}
	}
	c.expect(c.ssh("check builtin:tank --set clutter.true.sigma=9 --set pose.rotations=1 --set pose.shift=0 --json"), 1, `"pass": false`)
	c.expect(c.ssh("clutterlab roc --set clutter.true.sigma=-1"), 2, "clutter.true.sigma")
	c.expect(c.ssh("roc --trials 200001"), 2, "--max-trials")
	c.expect(c.ssh("roc --set chip.size=512x512"), 2, "--max-scenario")
	c.expect(c.ssh(""), 2, "ssh -t")
}

// Kong's own types for paths, and its variables, would read the server's disk and environment.
func TestServedFlagsAreOnlyText(t *testing.T) {
	_ = kong.Visit(newParser(&served{}).Model, func(node kong.Visitable, next kong.Next) error {
		if value, ok := node.(*kong.Value); ok && (value.Tag.Type != "" || value.Tag.Envs != nil) {
			t.Errorf("%s has the type %q and the variables %q", value.Name, value.Tag.Type, value.Tag.Envs)
		}
		return next(nil)
	})
}

// tree describes every file in a folder, but the client's own.
func (c *campus) tree() (files []string) {
	c.check(filepath.Walk(c.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.Name() != "known_hosts" {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return files
}

func TestServeConfines(t *testing.T) {
	c := newCampus(t)
	scenarioOf := func(template string) string {
		return fmt.Sprintf("[h0]\ntemplate='none'\n[h1]\ntemplate='%s'\n", template)
	}
	for name, text := range map[string]string{
		"outside.pgm": fiveRows, "outside.toml": scenarioOf("builtin:tank"), "data/inside.pgm": fiveRows,
		"data/sub/good.toml": scenarioOf("../inside.pgm"), "data/up.toml": scenarioOf("../outside.pgm"),
		"data/whole.toml": scenarioOf(c.path("outside.pgm")), "data/linked.toml": scenarioOf("link.pgm"),
	} {
		c.write(name, text)
	}
	c.check(os.Symlink("../outside.pgm", c.path("data/link.pgm")))
	c.serve("--public", "--data", c.path("data"), "--host-key", "data/host_key")
	before := c.tree()

	c.expect(c.ssh("roc sub/good.toml --trials 0 --json"), 0, "beta0")
	c.expect(c.ssh("inspect inside.pgm --json"), 0, `"height": 5`)
	const outside, escapes = "is outside what this server offers", "escapes"
	for command, want := range map[string]string{
		"inspect ../outside.pgm": outside, "inspect link.pgm": escapes, "roc ../outside.toml": outside, "roc host_key": outside,
		"roc up.toml": outside, "roc linked.toml": escapes, "roc --set h1.template=../outside.pgm": outside,
		"roc --pin h1.template=../outside.pgm": outside, "inspect absent.png": "no such file", "roc sub": "directory",
		"roc --set clutter.true.model=frames --set clutter.true.path=..": outside,
		"roc --out roc.csv": "cannot write", "signatures --out s.png": "cannot write",
		"sweep --vary pose.shift=0:1:2 --out s.csv": "cannot write", "sweep --vary pose.shift=0:1:2 --figure s.png": "cannot write",
		"check inside.pgm --watch": "over SSH", "check inside.pgm --open": "over SSH", "check inside.pgm --clutter ..": outside,
		"lessons made": "see --help", "synth chips --out made": "see --help", "tcr train . --class car --out m": "see --help", "serve --public": "see --help",
		"touch made": "see --help", "sh": "no shell",
	} {
		if _, complaint := c.expect(c.ssh(command), 2, want); strings.Contains(complaint, c.dir) {
			t.Errorf("%s tells where the data is: %s", command, complaint)
		}
	}
	c.expect(c.ssh("roc whole.toml"), 2, outside)
	c.expect(c.ssh("inspect "+c.path("outside.pgm")), 2, outside)
	c.expect(c.client("ann", "-s", loopback, "sftp"), 255, "subsystem request failed")
	c.expect(c.ssh("scp -t ."), 2)
	c.expect(c.client("ann", "-W", loopback+":"+c.port, loopback), 255, "forwarding failed")
	c.expect(c.client("ann", "-oExitOnForwardFailure=yes", "-NR", "0:"+loopback+":"+c.port, loopback), 255, "forwarding failed")
	c.open("ann", 80, 24, "--screen tcrnet --view tcrnet.images=../outside.pgm").shows("outside what")

	// Saving, exporting and leaving with edits all go to the client.
	term := c.open("ann", 120, 40, quick).shows("Euclidean").press(right).shows("(edited)")
	term.press("s").shows("[clutter.true]").press(" e").shows("on your clipboard")
	term.press("c").shows("ssh -p " + c.port + " 127.0.0.1 'roc").press("\x1aq").shows("To go on from here").exits(0)
	_, raw := term.look()
	copied := regexp.MustCompile("\x1b]52;c;([^\a]*)").FindStringSubmatch(raw)
	if text, _ := base64.StdEncoding.DecodeString(copied[1]); !strings.Contains(string(text), "[clutter.true]") {
		t.Errorf("the client's clipboard got %q", text)
	}
	if after := c.tree(); !slices.Equal(before, after) {
		t.Errorf("the server's files were\n%q\nand are\n%q", before, after)
	}
}

// The server's own terminal has neither colour nor Unicode.
func TestEachClientHasItsOwnLook(t *testing.T) {
	c := newCampus(t).serve("--public")
	const direct, indexed, basic = `[34]8;2;`, `[34]8;5;`, `\[(0;)?(1;)?3[1-6]m`
	for _, want := range []struct {
		variable, colours, never string
		unicode                  bool
	}{
		{"COLORTERM=truecolor", direct, "^$", true}, {"TERM=xterm-256color", indexed, direct, true},
		{"TERM=linux", basic, direct + "|" + indexed, false}, {"LANG=C", indexed, direct, false},
		{"NO_COLOR=1", `\[0;1m`, direct + "|" + indexed + "|" + basic, true},
	} {
		term := c.open("ann", 80, 24, quick, want.variable).shows("Euclidean", "In clutter")
		screen, raw := term.look()
		if !regexp.MustCompile(want.colours).MatchString(raw) || regexp.MustCompile(want.never).MatchString(raw) {
			t.Errorf("%s: the colours are wrong", want.variable)
		}
		if strings.ContainsFunc(raw, func(r rune) bool { return r > unicode.MaxASCII }) != want.unicode {
			t.Errorf("%s: the glyphs are wrong:\n%s", want.variable, screen)
		}
		term.press("A").shows(map[bool]string{true: "beta0", false: "β₀"}[want.unicode])
	}
}

func TestAnOddRowShowsOverSSH(t *testing.T) {
	c := newCampus(t)
	c.write("data/five.pgm", fiveRows)
	term := c.serve("--public", "--data", "data").open("ann", 4, 24, "inspect five.pgm", "COLORTERM=truecolor")
	if term.exits(0); !eventually(func() bool {
		_, raw := term.look()
		return strings.Contains(raw, ";2;255;255;255")
	}) {
		t.Error("the fifth row is not drawn")
	}
}

func TestTinyWindowsAndDroppedClients(t *testing.T) {
	const endless = "2000000000"
	c := newCampus(t).serve("--public", "--max-users", "1", "--max-trials", endless)
	// A session keeps the one place until all its work has stopped.
	freed := func() {
		t.Helper()
		if !eventually(func() bool { return c.ssh("roc --trials 0").Run() == nil }) {
			t.Fatal("the work of a client that was killed goes on")
		}
	}
	term := c.open("ann", 1, 1, "--view roc.trials=1000000").resize(30, 5).shows("Too small").resize(100, 30).shows("Simulating")
	term.resize(1, 1).resize(0, 0).resize(30, 5).shows("Too small").resize(80, 24).shows("Rates", "q quit")
	c.expect(c.ssh("roc"), 75, "the server is full")
	term.kill()
	freed()
	c.open("ann", 80, 24, "roc --trials "+endless).shows("Simulating").kill()
	freed()
}

func TestAClassFollowsUntilTheServerStops(t *testing.T) {
	c := newCampus(t).serve("--public", "--teacher", "teacher.pub")
	student := c.open("no key", 80, 24, "--ascii").shows("Rates")
	teacher := c.open("teacher", 120, 40, "--screen clutter --set clutter.true.length=7.25").shows("1/1 following")
	student.shows("following", "7.25").press("F").shows("on your own")
	teacher.shows("0/1 following").press("1")
	student.press("f").shows("following", "Rates")
	teacher.shows("1/1 following").kill()
	student.shows("The teacher has left")

	c.stop()
	student.shows("shutting down", "clutter.true.length=7.25").exits(75)
	if student.screen.IsAltScreen() || student.screen.CursorHidden() {
		t.Error("the student's terminal was not restored")
	}
}
