package glrt

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"clutterlab/compute/roc"
)

// The settings of subset simulation.
const (
	tailLevels    = 13  // a fifth survives each, which leaves 8e-10
	surviving     = 0.2 // share of a level's particles that seed the next
	fewestRuns    = 16  // enough for their spread to give an interval
	fewestInRun   = 100
	runBytes      = 32 << 20 // of particles, unless that is fewer than fewestInRun
	wantedAccepts = 0.4      // share of moves, which the step is tuned to
)

// Tail estimates P_FC down to 1e-9 by subset simulation (Au and Beck, 2001). Trials under H₀ are the particles of
// a level. The fifth with the highest Λ seed the next, by random moves that keep both the clutter's distribution
// and Λ above the level. Each level has so many trials, and at least 1,600, shared among independent runs.
// The whole costs about ten times as many plain trials. Unless progress is nil, Tail calls it after each level
// of each run, one call at a time. The clutter must be Gaussian.
func (s *Simulator) Tail(ctx context.Context, trials int, progress func(done, total int)) (*roc.Tail, error) {
	if s.clutter.Real != nil {
		return nil, errors.New("the far tail needs Gaussian clutter: real patches cannot show rates below one in their number")
	}
	particles := max(min(trials/fewestRuns, runBytes/(16*len(s.colour))), fewestInRun)
	runs := make([][]roc.Weighted, max(trials/particles, fewestRuns))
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
		c := climb{stage: s.stage, bench: b, random: s.random(^uint64(i)), step: 0.6}
		runs[i] = c.run(ctx, particles, advance)
	})
	if err != nil {
		return nil, err
	}
	return roc.NewTail(runs), nil
}

// climb is one run of subset simulation.
type climb struct {
	stage  *stage
	bench  *bench
	random *rand.Rand
	step   float64     // share of fresh noise in a move, by amplitude
	spare  [][]float64 // noise that no particle holds
}

// particle is a trial and its Λ. Particles between which a move was refused share their noise.
type particle struct {
	trial
	score float64
}

// run returns the scores of every level, weighted by the probability that each stands for.
func (c *climb) run(ctx context.Context, n int, advance func(levels int)) (sample []roc.Weighted) {
	particles := make([]particle, n)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		particles[i] = c.evaluate(c.stage.draw(c.random, c.newNoise()))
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
		c.release(particles[:cut])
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
		next := c.evaluate(c.move(particles[i].trial))
		if next.score > threshold {
			accepted++
		} else {
			c.spare, next = append(c.spare, next.white), particles[i]
		}
		particles = append(particles, next)
	}
	c.step = min(c.step*math.Exp(2*(float64(accepted)/float64(n-len(seeds))-wantedAccepts)), 1)
	return particles
}

// move mixes fresh noise into a trial, which leaves it standard normal. The true pose stays.
func (c *climb) move(t trial) trial {
	keep := math.Sqrt(1 - c.step*c.step)
	mix := func(to, from []float64) []float64 {
		for i, v := range from {
			to[i] = keep*v + c.step*c.random.NormFloat64()
		}
		return to
	}
	t.white, t.signatures[0] = mix(c.newNoise(), t.white), mix(slices.Clone(t.signatures[0]), t.signatures[0])
	return t
}

func (c *climb) evaluate(t trial) particle {
	c.stage.tint(c.bench.noise, t.white)
	c.stage.prepare(c.bench)
	return particle{t, c.stage.statistic(c.bench, 0, t)}
}

func (c *climb) newNoise() (noise []float64) {
	if len(c.spare) == 0 {
		return c.bench.space.newField()
	}
	noise, c.spare = c.spare[len(c.spare)-1], c.spare[:len(c.spare)-1]
	return noise
}

// release frees the noise of particles that did not survive. Those that share it have one score, so none survived.
func (c *climb) release(particles []particle) {
	freed := map[*float64]bool{}
	for _, p := range particles {
		if !freed[&p.white[0]] {
			freed[&p.white[0]], c.spare = true, append(c.spare, p.white)
		}
	}
}
