// Package lesson reads lessons: steps of a few sentences beside the live workbench, each with a scenario,
// something to predict and try, and a check that notices when it is done.
package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"clutterlab/assets"
	"clutterlab/model/files"
	"clutterlab/model/scenario"
)

// Lesson is one file. Its scenario and assignments are where each step starts from.
type Lesson struct {
	Title, Summary string
	Scenario       string
	Set            []string
	Steps          []Step `toml:"step"`
}

// Step is one thing to try.
type Step struct {
	Text, Predict, Try, Answer string

	// Set changes the lesson's scenario. View sets rows of the Screen, and Row is the one that is chosen.
	Set, View   []string
	Screen, Row string
	Pin         bool // The starting scenario is pinned as a baseline.

	// The step is done when every condition holds. Solution is assignments, to settings or rows, that get there.
	Check    []Condition
	Solution []string

	Start scenario.Scenario `toml:"-"`
}

// Builtin returns the lessons that come with the program.
var Builtin = sync.OnceValue(func() []Lesson {
	lessons, err := Load(assets.Lessons, "lessons")
	if err != nil {
		panic(err) // A test reads them.
	}
	return lessons
})

// Load reads every .toml file in a folder, in the order of their names.
func Load(fsys fs.FS, folder string) ([]Lesson, error) {
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil {
		return nil, files.Named(folder, err)
	}
	var lessons []Lesson
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(path.Ext(name), ".toml") && name[0] != '.' {
			lesson, err := read(fsys, path.Join(filepath.ToSlash(folder), name))
			if err != nil {
				return nil, err
			}
			lessons = append(lessons, lesson)
		}
	}
	if lessons == nil {
		return nil, fmt.Errorf("%s: holds no lessons (.toml files)", folder)
	}
	return lessons, nil
}

func read(fsys fs.FS, file string) (l Lesson, err error) {
	text, err := files.ReadText(fsys, file)
	if err != nil {
		return l, err
	}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&l); err != nil {
		return l, located(file, err)
	}
	if l.Title == "" || l.Steps == nil {
		return l, fmt.Errorf("%s: a lesson needs a title and at least one [[step]]", file)
	}
	if scenario.IsFile(l.Scenario) && !filepath.IsAbs(l.Scenario) {
		l.Scenario = filepath.Join(filepath.Dir(file), l.Scenario)
	}
	base, err := scenario.Load(fsys, cmp.Or(l.Scenario, scenario.DefaultName))
	if err != nil {
		return l, files.Named(file, err)
	}
	for i := range l.Steps {
		if err := l.Steps[i].prepare(base, l.Set); err != nil {
			return l, fmt.Errorf("%s: step %d: %w", file, i+1, err)
		}
	}
	return l, nil
}

func located(file string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: a lesson has no key %q", file, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("%s:%d: %s", file, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return files.Named(file, err)
}

func (s *Step) prepare(base scenario.Scenario, shared []string) (err error) {
	if s.Try == "" || len(s.Check) == 0 {
		return errors.New("needs something to try, and a check")
	}
	// Line ends in the file are only there to keep its lines short.
	for _, text := range []*string{&s.Text, &s.Predict, &s.Try, &s.Answer} {
		*text = strings.Join(strings.Fields(*text), " ")
	}
	s.Screen = cmp.Or(s.Screen, "roc")
	if s.Start, err = base.With(slices.Concat(shared, s.Set)...); err != nil {
		return err
	}
	return s.Start.Check()
}
