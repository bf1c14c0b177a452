package files

import (
	"errors"
	"io/fs"
	"os"
)

// Sparing returns fsys, except that it refuses to open a file that is about to be written. A command that was
// told to write over one of its own inputs then stops before it does. It reports whether the file exists.
func Sparing(fsys fs.FS, output string) (fs.FS, bool) {
	info, err := fs.Stat(fsys, output)
	if err != nil || !info.Mode().IsRegular() {
		return fsys, false
	}
	return sparing{fsys, info}, true
}

type sparing struct {
	fs.FS
	output fs.FileInfo
}

func (s sparing) Stat(name string) (fs.FileInfo, error) { return fs.Stat(s.FS, name) }

func (s sparing) Open(name string) (fs.File, error) {
	if info, err := s.Stat(name); err == nil && os.SameFile(info, s.output) {
		return nil, errors.New("is both read and written by this command; choose another name for the output")
	}
	return s.FS.Open(name)
}
