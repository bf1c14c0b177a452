package server

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestKeyLines(t *testing.T) {
	key := newKey()
	line := lineOf(key)
	certificate := &ssh.Certificate{Key: key.PublicKey(), CertType: ssh.UserCert}
	must(0, certificate.SignCert(rand.Reader, newKey()))
	for text, refusal := range map[string]string{
		line: "", "\ufeff# mine\r\n\r\n  " + strings.TrimSpace(line) + " me@desk\r\n": "",
		"No-Port-Forwarding,no-X11-forwarding " + line: "", "rubbish\n" + line: "",
		`from="10.0.0.1" ` + line: ":1: this key has the option from,", `command="backup, now" ` + line: "option command,",
		"no-user-rc,restrict " + line: "option restrict,", "no-pty " + line: "option no-pty,",
		"cert-authority " + line: "option cert-authority,", `expiry-time="20200101" ` + line: "option expiry-time,",
		string(ssh.MarshalAuthorizedKey(certificate)): "is a certificate", "#" + line: "holds no keys", "": "holds no keys",
		"-----BEGIN OPENSSH PRIVATE KEY-----\n": "not a public key",
	} {
		file := keyFile(t, text)
		_, _, err := file.Read()
		if file.admits(key.PublicKey()) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%q: got %v, want %q", text, err, refusal)
		}
	}
}

func TestWhoGetsIn(t *testing.T) {
	user, teacher, stranger := newKey(), newKey(), newKey()
	users, teachers := keyFile(t, lineOf(user)), keyFile(t, lineOf(teacher))
	keyless := ssh.KeyboardInteractive(func(string, string, []string, []bool) ([]string, error) { return nil, nil })
	const refused, student, teaching = "refused", "teacher=false", "teacher=true"
	clients := []struct {
		name string
		auth ssh.AuthMethod
	}{
		{"ann", ssh.PublicKeys(user)}, {"ann", ssh.PublicKeys(stranger)}, {"ann", keyless}, {"ann", ssh.PublicKeys(teacher)},
		{TeacherName, ssh.PublicKeys(user)}, {TeacherName, keyless}, {TeacherName, ssh.PublicKeys(stranger, user, teacher)},
	}
	for access, want := range map[Access][]string{
		{}:                                 {refused, refused, refused, refused, refused, refused, refused},
		{Users: users}:                     {student, refused, refused, refused, student, refused, student},
		{Users: users, Teachers: teachers}: {student, refused, refused, teaching, refused, refused, teaching},
		{Public: true}:                     {student, student, student, student, student, student, student},
		{Public: true, Teachers: teachers}: {student, student, student, teaching, refused, refused, teaching},
	} {
		t.Run("", func(t *testing.T) {
			ts := start(t, access, nil)
			for i, c := range clients {
				got := refused
				if client, err := ts.dial(c.name, c.auth); err == nil {
					out, _ := must(client.NewSession()).Output("who")
					got = string(out)
				}
				if !strings.Contains(got, want[i]) {
					t.Errorf("%+v, client %d: %s, want %s", access, i, got, want[i])
				}
			}
		})
	}
}

func TestAKeyCanBeWithdrawnWhileServing(t *testing.T) {
	key := newKey()
	file := keyFile(t, lineOf(key))
	ts := start(t, Access{Users: file}, nil)
	must(ts.dial("ann", ssh.PublicKeys(key)))
	ts.log.await(t, "user=ann key="+ssh.FingerprintSHA256(key.PublicKey()))
	must(0, os.Remove(string(file)))
	if _, err := ts.dial("ann", ssh.PublicKeys(key)); err == nil {
		t.Error("the key still gets in")
	}
}

func TestHostKeyIsMadeOnceForItsOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "host_key")
	if first, second := must(HostKey(path)), must(HostKey(path)); lineOf(first) != lineOf(second) {
		t.Error("the key changed")
	}
	damaged := string(keyFile(t, "not a key"))
	if _, err := HostKey(damaged); err == nil || string(must(os.ReadFile(damaged))) != "not a key" {
		t.Errorf("a file that is no key was taken or replaced: %v", err)
	}
	if runtime.GOOS == "windows" {
		return
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 {
		t.Errorf("its mode is %o", mode)
	}
	must(0, os.Chmod(path, 0o644))
	if _, err := HostKey(path); !strings.Contains(fmt.Sprint(err), "chmod 600") {
		t.Errorf("a key that others can read: %v", err)
	}
}
