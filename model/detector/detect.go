package detector

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
)

// Found is the detections in one image, strongest first.
type Found struct {
	Image      string // The frame's path, with #N for one of a stack.
	Detections []tcrnet.Detection
}

// Detect calls visit for each of the frames in order, with a result for each image in its file.
// It holds few frames in memory, however many there are.
func Detect(ctx context.Context, fsys fs.FS, m *tcrnet.Model, frames []Frame, visit func(frame int, found []Found) error) error {
	sizes, err := measure(ctx, fsys, m.Preprocessing, frames)
	if err != nil {
		return err
	}
	return inGroups(sizes, func(from, to int) error {
		found := make([][]Found, to-from)
		err := each(ctx, to-from, func(i int) (err error) {
			found[i], err = detectFile(ctx, fsys, m, frames[from+i])
			return err
		})
		for i := 0; i < len(found) && err == nil; i++ {
			err = visit(from+i, found[i])
		}
		return err
	})
}

func detectFile(ctx context.Context, fsys fs.FS, m *tcrnet.Model, frame Frame) (found []Found, err error) {
	err = imagefile.Each(fsys, frame.Path, func(image imagefile.Image) error {
		response, err := m.Respond(ctx, image.Grid, frame.Range)
		if err == nil {
			found = append(found, Found{image.Name, response.Peaks()})
		}
		return files.Named(image.Name, err)
	})
	return found, err
}

// WriteDetections writes the detections in frames to a CSV file, all or nothing, and returns their number.
// It tells progress how many frames are done.
func WriteDetections(ctx context.Context, fsys fs.FS, m *tcrnet.Model, frames []Frame, path string, progress func(done int)) (rows int, err error) {
	err = stream(path, func(out io.Writer) error {
		table := csv.NewWriter(bufio.NewWriterSize(out, 1<<16))
		write := func(cells ...string) { _ = table.Write(cells) } // Error reports it.
		write("image", "x", "y", "score")
		err := Detect(ctx, fsys, m, frames, func(frame int, found []Found) error {
			for _, f := range found {
				name := files.Cell(f.Image)
				for _, d := range f.Detections {
					write(name, strconv.FormatFloat(d.X, 'f', 2, 64), strconv.FormatFloat(d.Y, 'f', 2, 64), strconv.FormatFloat(d.Score, 'g', -1, 32))
				}
				rows += len(f.Detections)
			}
			progress(frame + 1)
			return files.Named(path, table.Error())
		})
		table.Flush()
		return cmp.Or(err, files.Named(path, table.Error()))
	})
	return rows, err
}

// stream is files.Write for contents too large to hold: the file at path is replaced only if write succeeds.
func stream(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".tmp-"+filepath.Base(path))
	if err != nil {
		return files.Named(path, err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if err := cmp.Or(file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return files.Named(path, err)
	}
	return files.Named(path, os.Rename(file.Name(), path))
}
