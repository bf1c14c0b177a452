package server

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/crypto/ssh"

	"clutterlab/model/files"
)

// HostKey reads the server's private key, and makes it first if there is none. Only its owner may read it.
func HostKey(path string) (ssh.Signer, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := makeHostKey(path); err != nil {
			return nil, files.Named(path, err)
		}
	case err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		return nil, fmt.Errorf("%s: others may read or change this host key; run chmod 600 on it", path)
	}
	text, err := files.ReadText(files.Disk, path)
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParsePrivateKey([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: is not a private key without a passphrase (%w); name a new file to have one made", path, err)
	}
	return key, nil
}

func makeHostKey(path string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(key, "clutterlab")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, pem.EncodeToMemory(block), 0o600)
}

// KeyFile is the path of a list of public keys, in OpenSSH's authorized_keys format.
type KeyFile string

// enforced is the options that forbid what this server never offers.
var enforced = []string{"no-agent-forwarding", "no-port-forwarding", "no-user-rc", "no-x11-forwarding"}

// Read returns the keys that the file admits, and for each other line why it admits no one.
// A file that admits no one at all is an error.
func (f KeyFile) Read() (keys []ssh.PublicKey, skipped []error, err error) {
	text, err := files.ReadText(files.Disk, string(f))
	if err != nil {
		return nil, nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if key, err := parseKey(line); err != nil {
			skipped = append(skipped, fmt.Errorf("%s:%d: %w", f, i+1, err))
		} else {
			keys = append(keys, key)
		}
	}
	switch {
	case keys != nil:
		return keys, skipped, nil
	case skipped != nil:
		return nil, skipped, fmt.Errorf("%w, and no other line admits anyone", skipped[0])
	}
	return nil, nil, fmt.Errorf("%s: holds no keys", f)
}

func parseKey(line string) (ssh.PublicKey, error) {
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return nil, errors.New("this is not a public key, as in a .pub file")
	}
	if _, certificate := key.(*ssh.Certificate); certificate {
		return nil, errors.New("this is a certificate, whose terms are not enforced here")
	}
	for _, option := range options {
		if name, _, _ := strings.Cut(option, "="); !slices.Contains(enforced, strings.ToLower(option)) {
			return nil, fmt.Errorf("this key has the option %s, which is not enforced here", name)
		}
	}
	return key, nil
}

// admits reads the file afresh, so that a key can be added or withdrawn while the server runs.
func (f KeyFile) admits(key ssh.PublicKey) bool {
	if f == "" {
		return false
	}
	keys, _, _ := f.Read() // A file that cannot be read admits no one.
	return slices.ContainsFunc(keys, func(k ssh.PublicKey) bool { return slices.Equal(k.Marshal(), key.Marshal()) })
}
