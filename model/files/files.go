// Package files is the one door to the disk. Readers take an fs.FS, so that a remote user can be given less of it.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/moby/sys/atomicwriter"
)

// Disk opens any path as the operating system spells it, absolute or relative to the current folder.
var Disk fs.FS = disk{}

type disk struct{}

func (disk) Open(name string) (fs.File, error) { return os.Open(name) }

// Write replaces the file at path with data, all or nothing.
func Write(path string, data []byte) error {
	return Named(path, atomicwriter.WriteFile(path, data, 0o644))
}

// Named returns err as "path: cause", without the system call that failed. It returns nil for nil.
func Named(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
