package study

import (
	"context"
	"fmt"

	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/scene"
	"clutterlab/compute/signature"
	"clutterlab/model/scenario"
)

// Target is one hypothesis on the chip.
type Target struct {
	glrt.Target
	// Shares is each component's part of the signatures' variance. It is nil for a ready basis.
	Shares []float64
	// Origin is that of the template or, if it is their mean, of the signatures. It is zero for what is not a file.
	Origin Origin
}

// targetFiles is what a hypothesis reads from disk.
type targetFiles struct {
	template, signatures, basis *stack
}

func (l *Lab) readTargets(ctx context.Context, s scenario.Scenario) (read [2]targetFiles, chip scenario.Size, err error) {
	for i, h := range s.H {
		if read[i], err = l.readTarget(ctx, i, h); err != nil {
			return read, chip, err
		}
	}
	chip, err = chipSize(s, read)
	return read, chip, err
}

func (l *Lab) readTarget(ctx context.Context, i int, h scenario.Hypothesis) (read targetFiles, err error) {
	key := fmt.Sprintf("h%d.", i)
	if read.template, err = l.readImages(ctx, key+"template", h.Template, h.Background); err != nil {
		return read, err
	}
	if read.template != nil && len(read.template.images) != 1 {
		return read, fmt.Errorf("%stemplate: %s holds %d images; give one, or give them as %[1]ssignatures",
			key, h.Template, len(read.template.images))
	}
	if _, builtin := scenario.Builtin(h.Basis); builtin || h.Basis == scenario.None {
		return read, fmt.Errorf("%sbasis must be a file, got %q", key, h.Basis)
	}
	if read.signatures, err = l.readSignatures(ctx, key, h); err != nil {
		return read, err
	}
	read.basis, err = l.read(ctx, key+"basis", h.Basis)
	return read, err
}

type targetKey struct {
	scenario.Hypothesis
	files targetFiles
	stage stage
}

// size estimates the bytes that assembling the target takes.
func (key targetKey) size() int64 {
	chips := heatingChips
	if key.files.signatures != nil {
		chips = len(key.files.signatures.images)
	} else if key.Signatures != "" {
		chips = key.stage.count(signatureChips)
	}
	return 2 * key.stage.size(chips) // The examples, and their centred copy.
}

func (l *Lab) target(ctx context.Context, s scenario.Scenario, i int, read targetFiles, chip scenario.Size) (*Target, error) {
	key := targetKey{s.H[i], read, stage{chip, s.Scene}}
	key.Observed = ""
	key.stage.Noise = scene.SensorNoise // In noisier examples, PCA would find the noise.
	if key.Signatures != scenario.BuiltinScene {
		key.stage.Trees = 0
	}
	if need := key.size(); need > l.limits.Memory {
		return nil, fmt.Errorf("h%d.signatures need %s on chips of %d×%d, past the limit of %s; give fewer, or lower the chip size",
			i, gibibytes(need), chip.H, chip.W, gibibytes(l.limits.Memory))
	}
	t, err := l.buildTarget(ctx, key)
	if err != nil {
		return nil, about(fmt.Sprintf("h%d", i), err)
	}
	if key.Signatures != "" && s.Components > len(t.Basis) {
		return nil, fmt.Errorf("signature.components is %d, but the chips of h%d.signatures (%s) give only %d",
			s.Components, i, key.Signatures, len(t.Basis))
	}
	return t, nil
}

func (l *Lab) buildTarget(ctx context.Context, key targetKey) (*Target, error) {
	return memo(ctx, l.cache, key, func() (t *Target, size int64, err error) {
		if contrast := key.Contrast; contrast != 1 {
			key.Contrast = 1
			if t, err = l.buildTarget(ctx, key); err == nil {
				t = t.scaled(contrast)
			}
		} else {
			t, err = inLane(ctx, l, key.size(), func() (*Target, error) { return assemble(ctx, key) })
		}
		if err != nil {
			return nil, 0, err
		}
		return t, bytesOf(t.Template) + bytesOf(t.Basis...), nil
	})
}

func assemble(ctx context.Context, key targetKey) (*Target, error) {
	t, chip := new(Target), key.stage.chip
	vehicle, err := builtinVehicle(key.Template)
	switch {
	case err != nil:
		return nil, err
	case vehicle != nil:
		t.Template = vehicle.Template(key.stage.view())
	case key.files.template != nil:
		t.Template, t.Origin = key.files.template.onChip(key.Background, chip)[0], key.files.template.origin
	default:
		t.Template = grid.New(chip.H, chip.W)
	}
	var examples []grid.Grid
	switch {
	case key.files.basis != nil:
		t.Basis = allOnChip(key.files.basis.images, scenario.Background{}, chip)
		return t, nil
	case key.files.signatures != nil:
		examples = key.files.signatures.onChip(key.Background, chip)
		if key.Template == "" {
			t.Origin = key.files.signatures.origin
		}
	case key.Signatures != "":
		examples, err = key.stage.chips(ctx, key.Hypothesis, key.Signatures, signatureChips)
	case vehicle != nil:
		examples = vehicle.Signatures(key.stage.view(), heatingChips, heatingSeed)
	default:
		return t, nil
	}
	if err != nil {
		return nil, err
	}
	components, err := signature.Leading(ctx, examples, scenario.MaxComponents)
	if err != nil {
		return nil, err
	}
	if key.Template == "" {
		t.Template = components.Mean
	}
	t.Basis, t.Shares = components.Basis(), components.Shares
	return t, nil
}

func (t *Target) scaled(contrast float64) *Target {
	scale := func(v float64) float64 { return contrast * v }
	out := &Target{Target: glrt.Target{Template: t.Template.Map(scale)}, Shares: t.Shares, Origin: t.Origin}
	for _, vector := range t.Basis {
		out.Basis = append(out.Basis, vector.Map(scale))
	}
	return out
}
