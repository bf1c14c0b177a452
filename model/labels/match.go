package labels

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"clutterlab/model/imagefile"
)

// match returns, for each frame, the name among names that stands for it, or "". A name may have folders before it,
// another letter case, and another extension or none. The closest spelling wins, and then the one in a folder that
// is named like this one.
func (f *folder) match(names []string) ([]string, error) {
	spellings := []func(string) string{
		func(name string) string { return name },
		fold,
		func(name string) string { return fold(withoutImageExtension(name)) },
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	matched, taken := make([]string, len(f.frames)), map[string]bool{}
	for _, spell := range spellings {
		index := map[string][]string{}
		for _, name := range names {
			if key := spell(path.Base(slashed(name))); !taken[name] {
				index[key] = append(index[key], name)
			}
		}
		for i, file := range f.files {
			candidates := index[spell(file)]
			if matched[i] != "" || len(candidates) == 0 {
				continue
			}
			candidates = prefer(candidates, func(name string) bool {
				return slices.Contains(strings.Split(fold(path.Dir(slashed(name))), "/"), fold(f.name))
			})
			if len(candidates) > 1 {
				return nil, fmt.Errorf("both %q and %q may mean %s: use one name for it", candidates[0], candidates[1], f.frames[i].Path)
			}
			matched[i], taken[candidates[0]] = candidates[0], true
		}
	}
	return matched, nil
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// prefer returns the wanted paths if there are any, and otherwise all.
func prefer(paths []string, wanted func(string) bool) []string {
	if kept := keep(paths, wanted); len(kept) > 0 {
		return kept
	}
	return paths
}

func withoutImageExtension(name string) string {
	if imagefile.IsImage(name) {
		return stem(name)
	}
	return name
}
