package npy

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"

	"clutterlab/compute/grid"
	"clutterlab/model/imagefile/raster"
)

// OpenArchive reads the headers in a .npz file.
func OpenArchive(file *io.SectionReader) ([]raster.Variable, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("the archive is cut off or damaged: %w", err)
	}
	var variables []raster.Variable
	for _, member := range archive.File {
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			block, err := openMember(member, file.Size()*raster.MaxInflation)
			variables = append(variables, raster.Variable{Name: name, Block: block, Err: err})
		}
	}
	if len(variables) == 0 {
		return nil, errors.New("is a zip archive with no NumPy array in it: unpack it, or save a spreadsheet as CSV")
	}
	return variables, nil
}

// openMember keeps no decompressor open, as an archive may have thousands of members.
func openMember(member *zip.File, size int64) (raster.Block, error) {
	r, err := member.Open()
	if err != nil {
		return raster.Block{}, err
	}
	defer r.Close()
	block, err := open(r, size)
	block.Load = func() ([]grid.Grid, error) { return loadMember(member, size) }
	return block, err
}

func loadMember(member *zip.File, size int64) ([]grid.Grid, error) {
	r, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	block, err := open(r, size)
	if err != nil {
		return nil, err
	}
	frames, err := block.Load()
	if err != nil {
		return nil, err
	}
	return frames, raster.Verify(r)
}
