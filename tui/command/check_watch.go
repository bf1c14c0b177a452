package command

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/scenario"
	"clutterlab/tui/console"
)

// watch checks at every save, until it is interrupted. A file that cannot be read is reported, and waited for.
func (cmd *checkCommand) watch(c *console.Console) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("--watch: %w", err)
	}
	defer watcher.Close()
	paths, err := cmd.inputs(c.Files)
	if err != nil {
		return err
	}
	for _, path := range paths {
		// Editors save by renaming a new file over the old, which only the folder sees.
		if err := watcher.Add(filepath.Dir(path)); err != nil {
			return files.Named(path, err)
		}
		if info, err := fs.Stat(c.Files, path); err == nil && info.IsDir() {
			if err := watcher.Add(path); err != nil {
				return files.Named(path, err)
			}
		}
	}
	for c.Context.Err() == nil {
		if _, err := cmd.once(c); err != nil && c.Context.Err() == nil {
			_, _ = fmt.Fprintln(c.Err, "clutterlab:", c.Look().Spell(files.Printable(err.Error())))
		}
		_, _ = fmt.Fprintf(c.Err, "\nChecked at %s. Waiting for a save; Ctrl-C stops.\n\n", time.Now().Format(time.TimeOnly))
		if err := awaitSave(c, watcher, paths); err != nil {
			return err
		}
	}
	return c.Context.Err()
}

// inputs returns the files and folders that the check reads, in full, and what any links among them point to.
func (cmd *checkCommand) inputs(fsys fs.FS) ([]string, error) {
	s, err := scenario.Plain().With(cmd.Set...)
	if err != nil {
		return nil, fmt.Errorf("--set: %w", err)
	}
	named := append([]string{cmd.Template, cmd.Clutter}, cmd.Against...)
	for _, setting := range scenario.Settings {
		if setting.IsPath {
			named = append(named, setting.Text(s))
		}
	}
	var paths []string
	for _, name := range slices.DeleteFunc(named, func(name string) bool { return !scenario.IsFile(name) }) {
		path, err := filepath.Abs(imagefile.File(fsys, name))
		if err != nil {
			return nil, files.Named(name, err)
		}
		paths = append(paths, path)
		if target, err := filepath.EvalSymlinks(path); err == nil {
			paths = append(paths, target)
		}
	}
	return paths, nil
}

// awaitSave returns once one of the paths, or an image in one, has changed and then been left alone for a moment.
func awaitSave(c *console.Console, watcher *fsnotify.Watcher, paths []string) error {
	const quiet = 150 * time.Millisecond
	var settled <-chan time.Time
	for {
		select {
		case <-c.Context.Done():
			return c.Context.Err()
		case <-settled:
			return nil
		case err := <-watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return fmt.Errorf("--watch: %w", err)
			}
			settled = time.After(quiet)
		case event := <-watcher.Events:
			inFolder := slices.Contains(paths, filepath.Dir(event.Name)) && imagefile.IsImage(event.Name)
			if event.Op != fsnotify.Chmod && (inFolder || slices.Contains(paths, event.Name)) {
				settled = time.After(quiet)
			}
		}
	}
}
