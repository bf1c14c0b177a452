package glrt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"clutterlab/compute/roc"
)

// The settings of subset simulation.
const (
	tailLevels      = 14  // a fifth survives each, which leaves 2e-10
	surviving       = 0.2 // share of a level's particles that seed the next
	moves           = 2   // from one particle to the next, which would otherwise be too alike
	fewestRuns      = 16  // enough for their spread to give an interval
	fewestInRun     = 100
	runBytes        = 32 << 20 // of particles, unless that is fewer than fewestInRun
	largestTailChip = 512      // on a side; a run then holds 400 MiB
	wantedAccepts   = 0.5      // share of moves, which the step is tuned to
)

// Tail estimates P_FC down to 1e-9 by subset simulation (Au and Beck, 2001). Trials under H₀ are the particles of
// a level. The fifth with the highest Λ seed the next, by random moves that keep both the clutter's distribution
// and Λ above the level. Each level takes about so many trials, and at least 3,200, shared among independent runs.
// The whole costs about twelve times as many plain trials. Unless progress is nil, Tail calls it after each level
// of each run, one call at a time. The clutter must be Gaussian.
func (s *Simulator) Tail(ctx context.Context, trials int, progress func(done, total int)) (*roc.Tail, error) {
	if s.clutter.Real != nil {
		return nil, errors.New("the far tail needs Gaussian clutter: real patches cannot show rates below one in their number")
	}
	if h, w := s.detector.space.h, s.detector.space.w; h*w > largestTailChip*largestTailChip {
		return nil, fmt.Errorf("the far tail takes chips of up to %d×%[1]d pixels, not %d×%d: crop the templates", largestTailChip, h, w)
	}
	particles := max(min(trials/(fewestRuns*moves), runBytes/(16*len(s.colour))), fewestInRun)
	runs := make([][]roc.Weighted, max(trials/(particles*moves), fewestRuns))
	var lock sync.Mutex
	done := 0
	advance := func(levels int) {
		lock.Lock()
		defer lock.Unlock()
		if done += levels; progress != nil {
			progress(done, len(runs)*tailLevels)
		}
	}
	err := s.detector.each(ctx, len(runs), func(b *bench, i int) {
		c := climb{simulator: s, bench: b, random: s.random(^uint64(i)), step: 0.6}
		runs[i] = c.run(ctx, particles, advance)
	})
	if err != nil {
		return nil, err
	}
	return roc.NewTail(runs), nil
}

// climb is one run of subset simulation.
type climb struct {
	simulator *Simulator
	bench     *bench
	random    *rand.Rand
	step      float64 // share of fresh noise in a move, by amplitude
}

// particle is a trial and its Λ.
type particle struct {
	trial
	score float64
}

// run returns the scores of every level, weighted by the probability that each stands for.
func (c *climb) run(ctx context.Context, n int, advance func(levels int)) (sample []roc.Weighted) {
	particles := make([]particle, n)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		particles[i] = c.evaluate(c.simulator.draw(c.random, c.bench.space.newField()))
	}
	weight, level := 1/float64(n), 0
	for ; level < tailLevels && ctx.Err() == nil; level++ {
		slices.SortStableFunc(particles, func(a, b particle) int { return cmp.Compare(a.score, b.score) })
		threshold := particles[n-1-int(surviving*float64(n))].score
		cut := slices.IndexFunc(particles, func(p particle) bool { return p.score > threshold })
		if cut < 0 { // Λ goes no higher.
			break
		}
		sample = appendScores(sample, particles[:cut], weight)
		weight *= float64(n-cut) / float64(n)
		particles = c.spread(ctx, particles[cut:], n, threshold)
		advance(1)
	}
	advance(tailLevels - level)
	return appendScores(sample, particles, weight)
}

func appendScores(sample []roc.Weighted, particles []particle, weight float64) []roc.Weighted {
	for _, p := range particles {
		sample = append(sample, roc.Weighted{Score: p.score, Weight: weight})
	}
	return sample
}

// spread grows seeds into n particles above threshold, by a Markov chain from each.
func (c *climb) spread(ctx context.Context, seeds []particle, n int, threshold float64) []particle {
	particles := append(make([]particle, 0, n), seeds...)
	// Not every chain can be as long as the first, and which are must not depend on their scores.
	c.random.Shuffle(len(seeds), func(i, j int) { particles[i], particles[j] = particles[j], particles[i] })
	accepted := 0
	for i := 0; len(particles) < n && ctx.Err() == nil; i++ {
		p := particles[i]
		for range moves {
			if next := c.evaluate(c.move(p.trial)); next.score > threshold {
				p, accepted = next, accepted+1
			}
		}
		particles = append(particles, p)
	}
	c.step = min(c.step*math.Exp(2*(float64(accepted)/float64(moves*(n-len(seeds)))-wantedAccepts)), 1)
	return particles
}

// move mixes fresh noise into a trial, which leaves it standard normal. The true pose stays.
func (c *climb) move(t trial) trial {
	keep := math.Sqrt(1 - c.step*c.step)
	mix := func(from []float64) []float64 {
		to := make([]float64, len(from))
		for i, v := range from {
			to[i] = keep*v + c.step*c.random.NormFloat64()
		}
		return to
	}
	t.white, t.signatures[0] = mix(t.white), mix(t.signatures[0])
	return t
}

func (c *climb) evaluate(t trial) particle {
	c.simulator.tint(c.bench.noise, t.white)
	c.simulator.prepare(c.bench)
	return particle{t, c.simulator.statistic(c.bench, c.simulator.truth(c.bench, 0, t))}
}
