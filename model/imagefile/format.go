package imagefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"clutterlab/compute/grid"
	"clutterlab/model/files"
	"clutterlab/model/imagefile/mat"
	"clutterlab/model/imagefile/npy"
	"clutterlab/model/imagefile/pgm"
	"clutterlab/model/imagefile/photo"
	"clutterlab/model/imagefile/raster"
	"clutterlab/model/imagefile/tiff"
	"clutterlab/model/table"
)

// A binary format is known by a file's first bytes. Its extensions only say which files of a folder to try.
type format struct {
	extensions []string
	magic      []string
	open       func(*io.SectionReader) ([]raster.Block, error)
	variables  func(*io.SectionReader) ([]raster.Variable, error) // In place of open, for a file of named arrays.
}

var formats = []format{
	{extensions: []string{".png"}, magic: []string{"\x89PNG"}, open: photo.OpenPNG},
	{extensions: []string{".jpg", ".jpeg"}, magic: []string{"\xff\xd8"}, open: photo.OpenJPEG},
	{extensions: []string{".tif", ".tiff"}, magic: []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, open: tiff.Open},
	{extensions: []string{".pgm"}, magic: []string{"P2", "P5"}, open: pgm.Open},
	{extensions: []string{".mat"}, magic: []string{"MATLAB"}, variables: mat.Open},
	{extensions: []string{".npy"}, magic: []string{npy.Magic}, open: npy.Open},
	{extensions: []string{".npz"}, magic: []string{"PK"}, variables: npy.OpenArchive},
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// withBlocks opens a file and, if its header is within the limits, calls use before closing it.
func withBlocks(fsys fs.FS, path, variable string, use func([]raster.Block) error) error {
	// Opening a pipe could wait for ever, and a device has no end.
	info, err := fs.Stat(fsys, path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("is not an ordinary file")
	}
	file, err := fsys.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, ok := file.(io.ReaderAt)
	if !ok {
		data, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		content = bytes.NewReader(data)
	}
	blocks, err := openBlocks(io.NewSectionReader(content, 0, info.Size()), path, variable)
	if err != nil {
		return err
	}
	if err := raster.Check(blocks...); err != nil {
		return err
	}
	return use(blocks)
}

func openBlocks(file *io.SectionReader, path, variable string) ([]raster.Block, error) {
	if file.Size() == 0 {
		return nil, errors.New("the file is empty")
	}
	start := make([]byte, min(file.Size(), 8))
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, raster.Explain(err)
	}
	if slices.Contains([]string{".csv", ".tsv", ".txt"}, extension(path)) {
		return openMatrix(file)
	}
	for _, f := range formats {
		if !slices.ContainsFunc(f.magic, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }) {
			continue
		}
		if f.open != nil {
			return f.open(file)
		}
		variables, err := f.variables(file)
		if err != nil {
			return nil, err
		}
		return raster.Choose(variables, variable)
	}
	return nil, errors.New("is not a PNG, JPEG, TIFF, PGM, .npy, .npz, .mat (v5 to v7) or CSV file: save it as one of these")
}

// openMatrix reads the size of a matrix in text.
func openMatrix(file *io.SectionReader) ([]raster.Block, error) {
	text, err := files.Text(file, file.Size())
	if err != nil {
		return nil, err
	}
	m, err := table.FindMatrix(text)
	if err != nil {
		return nil, err
	}
	load := func() ([]grid.Grid, error) {
		g, err := m.Load()
		return []grid.Grid{g}, err
	}
	return []raster.Block{{Frames: 1, H: m.H, W: m.W, Sample: Sample{Bits: 64, Signed: true, Float: true}, Load: load}}, nil
}
