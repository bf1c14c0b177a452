package server

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

var public = Access{Public: true}

func TestACommandGetsItsWordsAndItsTerminalsVariables(t *testing.T) {
	ts := start(t, public, nil)
	v := newVisit(must(ts.dial("anyone")))
	must(0, v.Setenv("LANG", "C"))
	if v.Setenv("TERMINFO", "/tmp") == nil {
		t.Error("any variable is taken")
	}
	v.start(`say 'two words' "$HOME" a;b`, 80, 24).ends(t, 4, `["say" "two words" "$HOME" "a;b"] ["LANG=C" "TERM=xterm"]`, "\r\n")
	ts.run(`say 'open`).ends(t, 2, "unclosed quote")
}

func TestNothingButSessions(t *testing.T) {
	ts := start(t, public, nil)
	client := must(ts.dial("anyone"))
	if _, err := client.Dial("tcp", ts.address); !strings.Contains(fmt.Sprint(err), "forwards nothing") {
		t.Errorf("local forwarding: %v", err)
	}
	if _, err := client.Listen("tcp", "127.0.0.1:0"); err == nil {
		t.Error("remote forwarding was granted")
	}
	v := newVisit(client)
	if v.RequestSubsystem("sftp") == nil {
		t.Error("sftp was granted")
	}
	for _, request := range []string{"auth-agent-req@openssh.com", "x11-req"} {
		if must(v.SendRequest(request, true, nil)) {
			t.Errorf("%s was granted", request)
		}
	}
	v.start("wait", -1, -1)
	if must(v.SendRequest("exec", true, ssh.Marshal(struct{ Command string }{"again"}))) {
		t.Error("one session ran a second command")
	}
}

func TestSessionsAreLimited(t *testing.T) {
	for flag, adjust := range map[string]func(*Limits){
		"--max-users": func(l *Limits) { l.Users = 2 }, "--max-per-address": func(l *Limits) { l.PerAddress = 2 },
	} {
		t.Run(flag, func(t *testing.T) {
			teacher := newKey()
			ts := start(t, Access{Public: true, Teachers: keyFile(t, lineOf(teacher))}, adjust)
			client := must(ts.dial("ann", ssh.PublicKeys(newKey())))
			first := newVisit(client).start("wait", -1, -1)
			newVisit(client).start("wait", -1, -1)
			newVisit(client).start("wait", -1, -1).ends(t, statusSentAway, flag)
			newVisit(must(ts.dial(TeacherName, ssh.PublicKeys(teacher)))).start("who", -1, -1).ends(t, 1, "teacher=true")

			first.Close() // One session of a connection that lives on.
			if !eventually(func() bool {
				out, _ := must(client.NewSession()).Output("who")
				return len(out) > 0
			}) {
				t.Error("a closed session keeps its place")
			}
		})
	}
}

func TestConnectionsAreLimited(t *testing.T) {
	for flag, adjust := range map[string]func(*Limits){
		"--max-rate": func(l *Limits) { l.Rate = connectionsPerUser }, "--max-users": func(l *Limits) { l.Users = 1 },
	} {
		t.Run(flag, func(t *testing.T) {
			ts := start(t, public, adjust)
			for range connectionsPerUser {
				must(ts.dial("anyone"))
			}
			if _, err := ts.dial("anyone"); !strings.Contains(fmt.Sprint(err), flag) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAnIPv6NetworkIsOneAddress(t *testing.T) {
	of := func(ip string) address { return addressOf(&net.TCPAddr{IP: net.ParseIP(ip), Port: len(ip)}) }
	if of("2001:db8::1") != of("2001:db8::ffff:2") || of("2001:db8::1") == of("2001:db8:0:1::1") || of("192.0.2.1") == of("192.0.2.2") {
		t.Error("clients are told apart wrongly")
	}
}

func TestTimeLimits(t *testing.T) {
	const short = 300 * time.Millisecond
	t.Run("handshake", func(t *testing.T) {
		ts := start(t, public, func(l *Limits) { l.Handshake = short })
		silent := must(net.Dial("tcp", ts.address))
		defer silent.Close()
		if said := must(io.ReadAll(silent)); !strings.Contains(string(said), "--handshake-timeout") {
			t.Errorf("got %q", said)
		}
	})
	t.Run("idle", func(t *testing.T) {
		ts := start(t, public, func(l *Limits) { l.Idle = 3 * short })
		ts.open().ends(t, statusSentAway, restore, "--idle-timeout")
		ts.run("wait").ends(t, statusSentAway, "--idle-timeout")
	})
	t.Run("stall", func(t *testing.T) {
		ts := start(t, public, func(l *Limits) { l.Stall = short })
		session := must(must(ts.dial("anyone")).NewSession())
		must(session.StdoutPipe())
		must(0, session.Start("flood"))
		ts.log.await(t, "--stall-timeout")
	})
}

func TestAPanicEndsOneSession(t *testing.T) {
	ts := start(t, public, nil)
	other := ts.open()
	ts.run("panic").ends(t, statusSentAway, "internal error")
	ts.log.await(t, "in a command")
	for _, key := range []string{"!", "#"} {
		v := ts.open()
		v.press(key)
		v.ends(t, statusSentAway, restore, "internal error")
	}
	other.press("z")
	other.out.await(t, "zzz")
}

func TestStoppingRestoresTerminals(t *testing.T) {
	ts := start(t, public, nil)
	shown, waiting := ts.open(), ts.run("wait")
	waiting.out.await(t, "waiting")
	silent := must(net.Dial("tcp", ts.address))
	defer silent.Close()
	ts.stop()
	shown.ends(t, statusSentAway, restore, "shutting down")
	waiting.ends(t, statusSentAway, "shutting down")
}

func TestSizes(t *testing.T) {
	ts := start(t, public, nil)
	v := newVisit(must(ts.dial("anyone"))).start("", 0, 0)
	v.out.await(t, "80x24")
	for i := range 2000 {
		must(0, v.WindowChange(i%50, i%200))
	}
	must(0, v.WindowChange(1<<30, 1<<30))
	v.out.await(t, fmt.Sprintf("%dx%d", mostColumns, mostRows))
	v.press("q")
	v.ends(t, 0, restore)
}

func TestCtrlCEndsACommand(t *testing.T) {
	v := newVisit(must(start(t, public, nil).dial("anyone"))).start("wait", 80, 24)
	v.press("\x03")
	v.ends(t, 130)
}

func TestAnEndlessPasteIsRefused(t *testing.T) {
	v := start(t, public, nil).open()
	v.press("\x1b[200~" + strings.Repeat("x", 2*longestEvent))
	v.ends(t, statusSentAway, restore, "64 KiB")
}

// What is checked is start's own rule, that no goroutine is left.
func TestClientsThatGoInMidFloodLeaveNothing(t *testing.T) {
	ts := start(t, public, nil)
	for i := range 10 {
		v := ts.open()
		v.press(strings.Repeat("a", 100*i) + "q" + strings.Repeat("b", 20_000))
		v.client.Close()
	}
}
