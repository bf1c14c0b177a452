package files

import (
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// confinedFolder returns a confined folder with one thing of each kind in it, and the folder around it.
func confinedFolder(t *testing.T) (c *Confined, around string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs links and named pipes")
	}
	around = t.TempDir()
	t.Chdir(around)
	must(t, os.MkdirAll("data/sub/.git", 0o755))
	for _, name := range []string{"outside", "data/plain", "data/sub/deep", "data/.env", "data/sub/.git/config", "data/key"} {
		must(t, os.WriteFile(name, []byte("text of "+name), 0o644))
	}
	must(t, os.WriteFile("data/large", make([]byte, 1<<20+1), 0o644))
	for link, target := range map[string]string{
		"near": "sub/deep", "up": "../outside", "dangling": "../absent", "whole": filepath.Join(around, "outside"),
		"parent": "..", "loop": "loop", "alias": "key", "device": os.DevNull,
	} {
		must(t, os.Symlink(target, "data/"+link))
	}
	must(t, exec.Command("mkfifo", "data/pipe").Run())
	socket, err := net.Listen("unix", "data/socket")
	must(t, err)
	c, err = Confine(filepath.Join(around, "data"), 1<<20, "data/key")
	must(t, err)
	t.Cleanup(func() {
		socket.Close()
		c.Close()
	})
	return c, around
}

func TestConfinedReadsWhatIsInside(t *testing.T) {
	c, _ := confinedFolder(t)
	for path, want := range map[string]string{
		"plain": "plain", "./plain": "plain", "sub/../plain": "plain", "sub//deep": "sub/deep", "near": "sub/deep",
	} {
		if text, err := ReadText(c, path); err != nil || text != "text of data/"+want {
			t.Errorf("%s: got %q, %v", path, text, err)
		}
	}
	file, err := c.Open("plain")
	must(t, err)
	defer file.Close()
	tail := make([]byte, 10)
	if n, err := file.(io.ReaderAt).ReadAt(tail, 13); string(tail[:n]) != "plain" || err != io.EOF { //nolint:errorlint // Readers compare it so.
		t.Errorf("ReadAt gave %q, %v", tail[:n], err)
	}
	if entries, err := fs.ReadDir(c, "sub/"); err != nil || len(entries) != 1 || entries[0].Name() != "deep" {
		t.Errorf("sub holds %v, %v; want deep alone", entries, err)
	}
}

func TestConfinedRefusesAllElse(t *testing.T) {
	c, around := confinedFolder(t)
	const outside, escapes = "is outside what this server offers", "escapes"
	for path, want := range map[string]string{
		"../outside": outside, "../absent": outside, "sub/../../outside": outside, "../data/plain": outside, "..": outside,
		filepath.Join(around, "outside"): outside, filepath.Join(around, "data/plain"): outside,
		".env": outside, "sub/.git/config": outside, "key": outside, "alias": outside,
		"up": escapes, "dangling": escapes, "whole": escapes, "parent/outside": escapes, "device": escapes,
		"pipe": "not an ordinary file", "socket": "not an ordinary file", "large": "limit of 1 MiB",
		"loop": "symbolic links", "absent": "no such file", "sub": "is a directory",
	} {
		_, err := fs.ReadFile(c, path)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		} else if strings.Contains(strings.Replace(err.Error(), path, "", 1), around) {
			t.Errorf("%s: the error tells where the folder is: %v", path, err)
		}
		if _, err := fs.Stat(c, path); err == nil && path != "sub" {
			t.Errorf("%s can be described", path)
		}
	}
}

func TestNothingHoldsNothing(t *testing.T) {
	for _, path := range []string{".", "files.go", "/"} {
		if _, err := fs.Stat(Nothing, path); err == nil || !strings.Contains(err.Error(), "--data") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
