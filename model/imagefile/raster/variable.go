package raster

import (
	"errors"
	"fmt"
	"strings"
)

// Variable is a named array in a file that may hold several.
type Variable struct {
	Name  string
	Block Block
	Err   error // Why it is no image, or nil.
}

// Choose returns the variable with the given name or, for no name, the only image of more than one pixel.
func Choose(variables []Variable, name string) ([]Block, error) {
	var images []Variable
	var unusable error
	for _, v := range variables {
		switch {
		case name != "" && v.Name != name:
		case v.Err != nil:
			if unusable == nil || errors.Is(v.Err, ErrComplex) {
				unusable = fmt.Errorf("variable %s: %w", v.Name, v.Err)
			}
		case name != "" || min(v.Block.Frames, v.Block.H, v.Block.W) > 0 && max(v.Block.Frames, v.Block.H, v.Block.W) > 1:
			images = append(images, v)
		}
	}
	switch {
	case len(images) == 1:
		return []Block{images[0].Block}, nil
	case len(images) > 1:
		return nil, fmt.Errorf("holds several arrays (%s): add :NAME to the path, as in :%s", names(images), images[0].Name)
	case unusable != nil:
		return nil, unusable
	case name != "":
		return nil, fmt.Errorf("has no variable %q, only: %s", name, names(variables))
	}
	return nil, errors.New("holds no array larger than 1×1")
}

func names(variables []Variable) string {
	const most = 20
	var list []string
	for _, v := range variables[:min(len(variables), most)] {
		list = append(list, v.Name)
	}
	if len(variables) > most {
		list = append(list, fmt.Sprintf("and %d more", len(variables)-most))
	}
	return strings.Join(list, ", ")
}
