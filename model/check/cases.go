package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"clutterlab/compute/scene"
	"clutterlab/model/imagefile"
	"clutterlab/model/labels"
	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

// AllBuiltins stands, among the confusers, for every built-in vehicle.
const AllBuiltins = "builtin"

const (
	usualRotations, usualShift = 36, 2
	usualComponents            = 4 // For a target that is given by examples.
	mostConfusers              = 500
	leastChip                  = 8
)

// cases returns the case of clutter alone and then those of the confusers, all on one chip.
func (c checker) cases() ([]Case, error) {
	base, err := c.base()
	if err != nil {
		return nil, err
	}
	names, err := c.confusers()
	if err != nil {
		return nil, err
	}
	cases := []Case{{Scenario: base}}
	for _, name := range names {
		s := base
		if err := c.name(&s.H[0], name, ""); err != nil {
			return nil, fmt.Errorf("--against: %w", err)
		}
		cases = append(cases, Case{Name: name, Scenario: s})
	}
	if err := c.shareChip(cases); err != nil {
		return nil, err
	}
	for i := range cases {
		if err := c.complete(&cases[i].Scenario); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// base returns the scenario of the template against clutter alone.
func (c checker) base() (scenario.Scenario, error) {
	s := scenario.Plain()
	s.Pose.Rotations, s.Pose.Shift, s.H[0].Template = usualRotations, usualShift, scenario.None
	if err := c.name(&s.H[1], c.Template, c.Class); err != nil {
		return s, err
	}
	if s.H[1].Template == "" {
		s.Strength = 1
	}
	if c.Clutter != "" {
		s.True.Model, s.True.Path = scenario.Frames, c.Clutter
	}
	s, err := s.With(c.Set...)
	if err != nil {
		return s, fmt.Errorf("--set: %w", err)
	}
	if h := s.H[0]; h.Template != scenario.None || h.Signatures != "" {
		return s, fmt.Errorf("--set: check sets h0 itself; give the other target as --against %s", cmp.Or(h.Signatures, h.Template))
	}
	for i := range s.H {
		if s, err = scenario.Must(fmt.Sprintf("h%d.contrast", i)).SetNumber(s, s.H[i].Contrast*c.Contrast); err != nil {
			return s, fmt.Errorf("--contrast: %w", err)
		}
	}
	return s, s.Check()
}

// name makes a path the target of a hypothesis: its template if it is one image, and otherwise its signatures.
func (c checker) name(h *scenario.Hypothesis, path, class string) error {
	if vehicle, builtin := scenario.Builtin(strings.ToLower(path)); builtin {
		h.Template = scenario.BuiltinPrefix + vehicle
		_, err := scene.Find(vehicle)
		if err == nil && class != "" {
			err = fmt.Errorf("--class is for labelled frames, which %s is not", path)
		}
		return err
	}
	if !scenario.IsFile(path) {
		return fmt.Errorf("%q is not a template; name an image, or builtin:NAME", path)
	}
	paths, err := imagefile.List(c.lab.Files, path)
	if err != nil {
		return err
	}
	images := 0
	if err := imagefile.Each(c.lab.Files, paths[0], func(imagefile.Image) error { images++; return nil }); err != nil {
		return err
	}
	if h.Template = path; images > 1 || paths[0] != path || class != "" {
		h.Template, h.Signatures, h.Class = "", path, class
	}
	return c.checkClass(path, class, h.Template != "")
}

// checkClass says in the command's own terms what is wrong with a class, or with the lack of one.
func (c checker) checkClass(path, class string, single bool) error {
	if imagefile.IsCrop(c.lab.Files, path) {
		if class != "" {
			return fmt.Errorf("%s is a crop; give that or --class, not both", path)
		}
		return nil
	}
	frames, err := labels.Read(c.lab.Files, path)
	classes := labels.Classes(frames)
	switch {
	case class == "" && (len(classes) == 0 || len(classes) == 1 && !single):
		return nil
	case err != nil:
		return err
	case len(classes) == 0:
		return fmt.Errorf("%s has no labelled boxes for --class %s to choose from", path, class)
	case class == "" && single:
		if h, w, _, _ := imagefile.Header(c.lab.Files, path); max(h, w) <= 128 {
			return nil // A labelled chip.
		}
		return fmt.Errorf("%s is a whole frame, with labels; crop the target, as FILE[x,y,w,h] (inspect lists the boxes), or give --class: %.200s",
			path, strings.Join(classes, ", "))
	case !(labels.Object{Class: class}).Is(classes...):
		return fmt.Errorf("%s is labelled; give --class, as one of %.200s", path, strings.Join(classes, ", "))
	}
	return nil
}

// confusers lists each other target once. A folder, or all the built-ins, may hold the template: it is left out.
func (c checker) confusers() (names []string, err error) {
	for _, path := range c.Against {
		found := []string{path}
		if all := strings.TrimSuffix(path, ":"); strings.EqualFold(all, AllBuiltins) {
			found = nil
			for _, vehicle := range scene.Vehicles() {
				found = append(found, scenario.BuiltinPrefix+vehicle.Name)
			}
		} else if scenario.IsFile(strings.ToLower(path)) {
			if found, err = imagefile.List(c.lab.Files, path); err != nil {
				return nil, fmt.Errorf("--against: %w", err)
			}
		}
		for _, name := range found {
			if !slices.Contains(names, name) && (name == path || !samePath(name, c.Template)) {
				names = append(names, name)
			}
			if len(names) > mostConfusers {
				return nil, fmt.Errorf("--against: takes at most %s templates", number.Count(mostConfusers))
			}
		}
	}
	return names, nil
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a) // Without a current folder both are empty, and no relative path can be read anyway.
	b, _ = filepath.Abs(b)
	return a == b
}

// shareChip puts every case on the chip that holds them all, so that they meet the same clutter. It is square,
// so that an oblong target survives a quarter turn, unless a spectrum's file fixes its shape.
func (c checker) shareChip(cases []Case) (err error) {
	var common scenario.Size
	own := make([]scenario.Size, len(cases))
	for i, k := range cases {
		if own[i], err = c.lab.Chip(c.ctx, k.Scenario); err != nil {
			return err
		}
		common = study.Holding(common, own[i])
	}
	s := cases[0].Scenario
	if s.Chip == (scenario.Size{}) && s.True.Model != scenario.File && s.Assumed.Model != scenario.File && s.Pose.Rotations > 2 {
		side := max(common.H, common.W, leastChip)
		common = scenario.Size{H: side, W: side}
	}
	for i := range cases {
		if own[i] != common {
			cases[i].Scenario.Chip = common
		}
	}
	return nil
}

// complete sets what depends on the targets themselves: how many components they can give, and the contrast of a
// built-in confuser, which has no units of its own and so is given the energy of a template from a file.
func (c checker) complete(s *scenario.Scenario) error {
	a, err := c.lab.Analyse(c.ctx, *s)
	if err != nil {
		return err
	}
	if s.H[1].Template == "" && !c.sets("signature.components") {
		s.Components = usualComponents
		for i, target := range a.Targets {
			if s.H[i].Signatures != "" {
				s.Components = min(s.Components, len(target.Basis))
			}
		}
	}
	if _, builtin := scenario.Builtin(s.H[0].Template); builtin && a.Targets[1].Origin.Images > 0 && !c.sets("h0.contrast") {
		contrast := scenario.Must("h0.contrast")
		ratio := floats.Norm(a.Targets[1].Template.Data, 2) / floats.Norm(a.Targets[0].Template.Data, 2)
		s.H[0].Contrast = min(max(number.Round(s.H[0].Contrast*ratio, 6), contrast.Min), contrast.Max)
	}
	return nil
}

// sets reports whether the request gives a setting itself.
func (r Request) sets(key string) bool {
	return slices.ContainsFunc(r.Set, func(assignment string) bool {
		typed, _, _ := strings.Cut(assignment, "=")
		return strings.EqualFold(strings.TrimSpace(typed), key)
	})
}
