package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// CheckWritable returns an error if Write could not replace path, so that a command can find out before long work.
// It leaves the disk as it was.
func CheckWritable(path string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: is a folder, link or device: name an ordinary file to write", path)
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".tmp-"+filepath.Base(path))
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s: the folder %s does not exist: make it first", path, filepath.Dir(path))
	}
	if err != nil {
		return Named(path, err)
	}
	return Named(path, errors.Join(probe.Close(), os.Remove(probe.Name())))
}
