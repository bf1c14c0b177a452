// Package weights reads and writes trained models and checkpoints, as safetensors files.
package weights

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"clutterlab/assets/models"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
)

const (
	builtinPrefix = "builtin:"
	extension     = ".safetensors"
	maxBytes      = 256 << 20
)

// Synthetic and ThermalCars name the built-in models.
const (
	Synthetic   = builtinPrefix + "synthetic"    // The paper's architecture, trained on rendered scenes.
	ThermalCars = builtinPrefix + "thermal-cars" // The best recipe, trained on real frames.
)

// Builtins returns the names of the built-in models.
func Builtins() []string { return []string{Synthetic, ThermalCars} }

// Load returns the model in a file, which may be a checkpoint, or the built-in one with that name.
func Load(fsys fs.FS, name string) (*tcrnet.Model, error) {
	path := name
	if short, ok := strings.CutPrefix(name, builtinPrefix); ok {
		if !slices.Contains(Builtins(), name) {
			return nil, fmt.Errorf("%s: no such model is built in: choose %s", name, strings.Join(Builtins(), " or "))
		}
		fsys, path = models.Files, short+extension
	}
	c, err := read(fsys, path)
	return c.Model, files.Named(name, err)
}

// Save replaces the file at path with a model, all or nothing.
func Save(path string, m *tcrnet.Model) error {
	return SaveCheckpoint(path, Checkpoint{Checkpoint: tcrnet.Checkpoint{Model: m}})
}

// Checkpoint is an unfinished run.
type Checkpoint struct {
	tcrnet.Checkpoint
	Run string // A digest of the data and settings, which another run must match in order to resume.
}

// LoadCheckpoint returns the checkpoint in a file.
func LoadCheckpoint(fsys fs.FS, path string) (Checkpoint, error) {
	c, err := read(fsys, path)
	return c, files.Named(path, err)
}

// SaveCheckpoint replaces the file at path with a checkpoint, all or nothing.
func SaveCheckpoint(path string, c Checkpoint) error {
	data, err := encode(c)
	if err != nil {
		return files.Named(path, err)
	}
	return files.Write(path, data)
}

func read(fsys fs.FS, path string) (Checkpoint, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return Checkpoint{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return Checkpoint{}, err
	case info.IsDir():
		return Checkpoint{}, fmt.Errorf("is a folder, not a model: name a file made by tcr train, %s", strings.Join(Builtins(), " or "))
	case info.Size() > maxBytes:
		return Checkpoint{}, fmt.Errorf("is larger than the limit of %d MiB for a model", maxBytes>>20)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxBytes))
	if err != nil {
		return Checkpoint{}, err
	}
	return decode(data)
}
