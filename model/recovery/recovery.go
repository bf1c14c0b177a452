// Package recovery keeps the scenarios that were left unsaved, so that quitting need not ask.
package recovery

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"clutterlab/model/files"
	"clutterlab/model/scenario"
)

// kept is how many are kept, so that one workbench does not overwrite what another left.
const kept = 50

// Folder is where the unsaved scenarios are, each an ordinary scenario file.
type Folder string

// UserFolder returns the folder in the user's state directory.
func UserFolder() Folder { return Folder(filepath.Join(xdg.StateHome, "clutterlab", "unsaved")) }

// List returns the paths of the unsaved scenarios, newest first.
func (f Folder) List() []string {
	names, _ := fs.Glob(os.DirFS(string(f)), "*.toml") // The pattern is well formed.
	for i, name := range names {
		names[i] = filepath.Join(string(f), name)
	}
	slices.Reverse(names)
	return names
}

// flag is an empty file that stands for a scenario that no one has been told of yet.
func (f Folder) flag() string { return filepath.Join(string(f), "new") }

// TakeNews reports whether a scenario has been kept since it was last called.
func (f Folder) TakeNews() bool { return os.Remove(f.flag()) == nil }

// baselineSuffix names the file of a scenario's pinned baseline, beside its own.
const baselineSuffix = ".pinned"

// Baseline returns the baseline that was kept with the scenario at path, or nil.
func Baseline(path string) *scenario.Scenario {
	if pinned, err := scenario.Load(files.Disk, path+baselineSuffix); err == nil {
		return &pinned
	}
	return nil
}

// Keep saves a scenario with its baseline, if it has one, and drops the oldest past the number kept.
func (f Folder) Keep(s scenario.Scenario, pinned *scenario.Scenario) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return files.Named(string(f), err)
	}
	path := filepath.Join(string(f), time.Now().UTC().Format("20060102-150405.000000")+".toml")
	if err := s.Save(path); err != nil {
		return err
	}
	if pinned != nil {
		if err := pinned.Save(path + baselineSuffix); err != nil {
			return err
		}
	}
	if err := files.Write(f.flag(), nil); err != nil {
		return err
	}
	all := f.List()
	for _, old := range all[min(kept, len(all)):] {
		if err := errors.Join(os.Remove(old), os.RemoveAll(old+baselineSuffix)); err != nil {
			return files.Named(old, err)
		}
	}
	return nil
}
