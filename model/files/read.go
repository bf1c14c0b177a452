package files

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxText is the size in bytes of the largest text file that is read.
const MaxText = 512 << 20

var errLongText = fmt.Errorf("larger than the limit of %d MiB for a text file", MaxText>>20)

// ReadText returns the text of the file at path, as Text does. Its errors name the file.
func ReadText(fsys fs.FS, path string) (string, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return "", Named(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", Named(path, err)
	}
	text, err := Text(file, info.Size())
	return text, Named(path, err)
}

// Text reads r to its end. A byte-order mark selects UTF-8 or UTF-16 and is dropped; other bytes pass unchanged.
// The size is that of the file, or 0 for a pipe.
func Text(r io.Reader, size int64) (string, error) {
	if size > MaxText {
		return "", errLongText
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxText+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxText {
		return "", errLongText
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}

// Stat lets readers learn what a path is without opening it, which for a named pipe would wait for a writer.
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
