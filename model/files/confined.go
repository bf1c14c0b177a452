package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

var (
	errNoFiles = errors.New("this server offers only the built-ins; it was started without --data")
	errOutside = errors.New("is outside what this server offers; give a path from the top of its data folder")
	errSpecial = errors.New("is not an ordinary file or folder")
)

// Nothing holds no file at all.
var Nothing fs.FS = nothing{}

type nothing struct{}

func (nothing) Open(name string) (fs.File, error) { return nil, refusal(name, errNoFiles) }

// Confined is one folder, for readers who may see nothing else. Paths start from its top, and neither ".." nor a
// link leads out. It offers only ordinary files and folders, none whose name starts with a dot, and no error tells
// where it is or what lies outside it.
type Confined struct {
	root    *os.Root
	largest int64
	secrets []fs.FileInfo
}

// Confine opens a folder. Files of more than largest bytes are refused, and so are the secret ones, by any name.
func Confine(folder string, largest int64, secrets ...string) (*Confined, error) {
	c := &Confined{largest: largest}
	for _, path := range secrets {
		info, err := os.Stat(path)
		if err != nil {
			return nil, Named(path, err)
		}
		c.secrets = append(c.secrets, info)
	}
	var err error
	c.root, err = os.OpenRoot(folder)
	return c, Named(folder, err)
}

// Close lets go of the folder.
func (c *Confined) Close() error { return c.root.Close() }

// Stat describes what Open would open.
func (c *Confined) Stat(name string) (fs.FileInfo, error) {
	path := filepath.Clean(name)
	if !filepath.IsLocal(path) || slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), hidden) {
		return nil, refusal(name, errOutside)
	}
	info, err := c.root.Stat(path)
	if err == nil {
		err = c.offers(info)
	}
	if err != nil {
		return nil, refusal(name, err)
	}
	return info, nil
}

// Open opens a file or folder for reading. A file is an io.ReaderAt too.
func (c *Confined) Open(name string) (fs.File, error) {
	seen, err := c.Stat(name)
	if err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, a named pipe that had just taken the file's place would wait for a writer.
	file, err := c.root.OpenFile(filepath.Clean(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, refusal(name, err)
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(seen, opened) || c.offers(opened) != nil {
		file.Close()
		return nil, refusal(name, errors.New("changed while it was being opened; try again"))
	}
	return confinedFile{file, name}, nil
}

func (c *Confined) offers(info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return nil
	case !info.Mode().IsRegular():
		return errSpecial
	case slices.ContainsFunc(c.secrets, func(secret fs.FileInfo) bool { return os.SameFile(secret, info) }):
		return errOutside
	case info.Size() > c.largest:
		return fmt.Errorf("is larger than this server's limit of %d MiB (--max-scenario)", c.largest>>20)
	}
	return nil
}

func hidden(name string) bool { return name != "." && strings.HasPrefix(name, ".") }

// refusal returns err under the name that the reader gave, since the system's own errors hold the whole path.
func refusal(name string, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return &fs.PathError{Op: "read", Path: name, Err: err}
}

type confinedFile struct {
	file *os.File
	name string
}

func (f confinedFile) Close() error { return refusal(f.name, f.file.Close()) }

func (f confinedFile) Stat() (fs.FileInfo, error) {
	info, err := f.file.Stat()
	return info, refusal(f.name, err)
}

func (f confinedFile) Read(p []byte) (int, error) {
	n, err := f.file.Read(p)
	return n, refusal(f.name, err)
}

func (f confinedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	return n, refusal(f.name, err)
}

func (f confinedFile) ReadDir(n int) ([]fs.DirEntry, error) {
	entries, err := f.file.ReadDir(n)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return hidden(e.Name()) }), refusal(f.name, err)
}
