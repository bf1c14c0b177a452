package sweep

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clutterlab/compute/parallel"
	"clutterlab/compute/roc"
	"clutterlab/model/figure"
	"clutterlab/model/files"
	"clutterlab/model/report"
	"clutterlab/model/scenario"
	"clutterlab/model/study"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// known is a target against white clutter alone, with no search: the formula is exact, and β = γ = norm/σ.
var known = must(scenario.Plain().With("h0.template=none", "h1.template=builtin:tank", "chip.size=16"))

func norm(t *testing.T) float64 {
	a := must(study.New(files.Disk, study.Local).Analyse(t.Context(), known))
	sum := 0.0
	for _, v := range a.Targets[1].Template.Data {
		sum += v * v
	}
	return math.Sqrt(sum)
}

func planOf(trials int, axes ...string) Plan {
	p := Plan{Scenario: known, PFC: 0.1, Trials: trials}
	for i, text := range axes {
		p.Axes[i] = must(ParseAxis(text))
	}
	return p
}

func prepare(t *testing.T, p Plan) *Sweep {
	return must(Prepare(t.Context(), study.New(files.Disk, study.Local), p))
}

func rowsOf(t *testing.T, s *Sweep, from, to int) (rows []Row) {
	t.Helper()
	if err := s.Run(t.Context(), from, to, func(r Row) error { rows = append(rows, r); return nil }); err != nil {
		t.Fatal(err)
	}
	return rows
}

func text(p Plan, rows []Row) (all string) {
	for _, row := range rows {
		all += p.Line(row)
	}
	return all
}

func TestValues(t *testing.T) {
	for text, want := range map[string][]float64{
		"threshold=0.1:0.5:5":             {0.1, 0.2, 0.3, 0.4, 0.5},
		"threshold=-0.1:0.2:4":            {-0.1, 0, 0.1, 0.2},
		"Threshold = 3 : -3 : 3":          {3, 0, -3},
		"threshold=2:2:1":                 {2},
		"clutter.true.sigma=0.1:10:3:log": {0.1, 1, 10},
		"signature.components=0:10:4":     {0, 3, 7, 10},
		"pose.rotations=1:6:5:log":        {1, 2, 3, 4, 6},
		"chip.size=16:25:3":               {16, 21, 25},
	} {
		if got := must(ParseAxis(text)).Values(); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", text, got, want)
		}
	}
}

func TestWholeValuesAreDistinctAndInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		from, to := 1+random.IntN(60), 1+random.IntN(60)
		if from == to {
			continue
		}
		a := Axis{scenario.Must("pose.rotations"), float64(from), float64(to), 2 + random.IntN(max(from-to, to-from)), figure.Scale(random.IntN(2))}
		values := a.Values()
		for i := 1; i < a.N; i++ {
			if step := (values[i] - values[i-1]) * math.Copysign(1, a.To-a.From); step < 1 || step != math.Trunc(step) {
				t.Fatalf("%v gives %v", a, values)
			}
		}
	}
}

func TestRowsAgreeWithTheClosedForm(t *testing.T) {
	p, size := planOf(4000, "clutter.true.sigma=2:6:3", "threshold=-1:1:2"), norm(t)
	rows := rowsOf(t, prepare(t, p), 0, p.Len())
	for i, row := range rows {
		sigma, mu := float64(2+2*(i/2)), float64(2*(i%2)-1)
		beta := size / sigma
		want := [Beta]float64{
			PCC: roc.Q(roc.InverseQ(0.1) - beta), AUC: roc.Q(-beta / math.Sqrt2),
			Hits: roc.Q((mu - beta*beta) / (2 * beta)), Alarms: roc.Q((mu + beta*beta) / (2 * beta)),
		}
		if row.Point != [2]float64{sigma, mu} || math.Abs(row.Beta[0]-beta) > 1e-9 {
			t.Errorf("row %d is at %v with β %v, want %v, %v and %v", i, row.Point, row.Beta[0], sigma, mu, beta)
		}
		for m, rate := range row.Simulated.Rates {
			if math.Abs(row.Formula[m]-want[m]) > 1e-9 || math.Abs(rate.P-want[m]) > rate.Hi-rate.Lo {
				t.Errorf("row %d, %s: formula %v, simulated %v, want %v", i, MeasureNames[m], row.Formula[m], rate, want[m])
			}
		}
	}
	// The reader refuses rows that differ in length from the header.
	if table := must(csv.NewReader(strings.NewReader(p.Header() + text(p, rows))).ReadAll()); len(table) != 7 {
		t.Errorf("%d lines, want 7", len(table))
	}
}

func TestShardsAndCoresGiveTheSameBytes(t *testing.T) {
	p := planOf(300, "clutter.true.sigma=1:3:3", "pose.shift=0:2:3")
	whole := text(p, rowsOf(t, prepare(t, p), 0, p.Len()))
	for _, n := range []int{2, 4, 11} {
		joined := ""
		for i := range n {
			from, to := p.Shard(i+1, n)
			joined += text(p, rowsOf(t, prepare(t, p), from, to))
		}
		if joined != whole {
			t.Errorf("%d shards give\n%s, want\n%s", n, joined, whole)
		}
	}
	defer func(workers int) { parallel.Workers = workers }(parallel.Workers)
	parallel.Workers = 1
	if alone := text(p, rowsOf(t, prepare(t, p), 0, p.Len())); alone != whole {
		t.Errorf("one core gives\n%s, want\n%s", alone, whole)
	}
	if p.Seed++; text(p, rowsOf(t, prepare(t, p), 0, p.Len())) == whole {
		t.Error("another seed gives the same rows")
	}
}

func TestCancellingKeepsWholeRows(t *testing.T) {
	p := planOf(200, "clutter.true.sigma=1:3:1000")
	file := File{Plan: p, Path: filepath.Join(t.TempDir(), "rows.csv")}
	ctx, stop := context.WithCancel(t.Context())
	var taken []Row
	err := prepare(t, p).Run(ctx, 0, p.Len(), func(row Row) error {
		if taken = append(taken, row); len(taken) == 5 {
			stop()
		}
		return file.Add(row)
	})
	got := string(must(os.ReadFile(file.Path))) // Before it is closed, as after a kill.
	if !errors.Is(err, context.Canceled) || len(taken) < 5 || len(taken) == p.Len() || got != p.Header()+text(p, taken) {
		t.Errorf("error %v after %d rows, with the file\n%s", err, len(taken), got)
	}
	if err := file.Close(false); err != nil {
		t.Error(err)
	}
}

func TestAFailedWriteEndsTheSweep(t *testing.T) {
	full, calls := errors.New("disk full"), 0
	err := prepare(t, planOf(0, "threshold=0:1:100")).Run(t.Context(), 0, 100, func(Row) error { calls++; return full })
	if !errors.Is(err, full) || calls != 1 {
		t.Errorf("error %v after %d rows", err, calls)
	}
}

func TestASweepAsideEvictsNothing(t *testing.T) {
	limits := study.Local
	limits.Cache = 1 << 20
	lab := study.New(files.Disk, limits)
	before, aside := must(lab.Analyse(t.Context(), known)), lab.Aside()
	if must(aside.Analyse(t.Context(), known)) != before {
		t.Error("the lab aside did not take along what was finished")
	}
	rowsOf(t, must(Prepare(t.Context(), aside, planOf(0, "clutter.true.sigma=2:3:500"))), 0, 500)
	if must(lab.Analyse(t.Context(), known)) != before {
		t.Error("the sweep pushed an analysis out of the shared cache")
	}
}

func TestTooFewTrialsGiveNoRate(t *testing.T) {
	p := planOf(9, "clutter.true.sigma=1:3:2")
	row := rowsOf(t, prepare(t, p), 0, 1)[0]
	if line := p.Line(row); !strings.Contains(line, ",9,,,,") {
		t.Errorf("nine trials cannot place a P_FC of 0.1, but the row is %s", line)
	}
}

func solve(t *testing.T, p Plan, m Measure, wanted float64, source Source) []Solution {
	s, sheet := prepare(t, p), NewSheet(p, m)
	sheet.Wanted = wanted
	sheet.Put(rowsOf(t, s, 0, p.Len())...)
	return must(s.Solve(t.Context(), sheet, source))
}

func TestSolvingAgreesWithTheClosedForm(t *testing.T) {
	sigma := norm(t) / (roc.InverseQ(0.1) - roc.InverseQ(0.9))
	for _, axis := range []string{"clutter.true.sigma=0.01:50:2", "clutter.true.sigma=50:0.01:4:log"} {
		for j, got := range solve(t, planOf(0, axis, "h1.contrast=1:2:2"), PCC, 0.9, Formula) {
			if want := sigma * float64(j+1); !got.Found() || !got.Below || math.Abs(got.Point[0]/want-1) > 1e-6 {
				t.Errorf("%s gives %+v, want %v", axis, got, want)
			}
		}
	}
	beta := norm(t)
	got := solve(t, planOf(0, "threshold=-100:100:3"), Alarms, 0.01, Formula)[0]
	if want := 2*beta*roc.InverseQ(0.01) - beta*beta; got.Below || math.Abs(got.Point[0]-want) > 1e-5 {
		t.Errorf("the threshold is %+v, want %v", got, want)
	}
}

func TestSolvedIntervalsCoverTheTruth(t *testing.T) {
	const seeds = 30
	sigma, covered := norm(t)/(roc.InverseQ(0.1)-roc.InverseQ(0.8)), 0
	p := planOf(500, "clutter.true.sigma=0.5:4:8")
	for p.Seed = range seeds {
		got := solve(t, p, PCC, 0.8, Real)[0]
		if width := got.Interval[1] - got.Interval[0]; !got.Found() || width <= 0 || width > sigma/2 {
			t.Fatalf("seed %d gives %+v, want near %v", p.Seed, got, sigma)
		}
		if got.Interval[0] <= sigma && sigma <= got.Interval[1] {
			covered++
		}
	}
	if covered < 26 {
		t.Errorf("%d of %d intervals hold the truth", covered, seeds)
	}
}

func TestSearchOutcomes(t *testing.T) {
	for _, c := range []struct {
		axis      string
		f         func(float64) float64
		outcome   Outcome
		x, value  float64
		crossings int
	}{
		{"pose.shift=0:100:3", func(x float64) float64 { return x / 35 }, Reached, 18, 18.0 / 35, 1},
		{"pose.shift=0:100:3", func(x float64) float64 { return 1 - x/35 }, Reached, 17, 18.0 / 35, 1},
		{"threshold=0:3:4", math.Sin, Reached, math.Pi / 6, 0.5, 2},
		{"threshold=0:3:4", func(x float64) float64 { return x / 10 }, Never, math.NaN(), 0.3, 0},
		{"threshold=0:3:4", func(x float64) float64 { return 1 - x/10 }, Always, math.NaN(), 0.7, 0},
	} {
		s := search{axis: must(ParseAxis(c.axis)), wanted: 0.5, measure: func(x float64) (sample, error) {
			return sample{x, roc.Rate{P: c.f(x), Lo: c.f(x), Hi: c.f(x)}}, nil
		}}
		for _, x := range s.axis.Values() {
			s.known = append(s.known, must(s.measure(x)))
		}
		got := must(s.solve())
		if got.Outcome != c.outcome || math.Abs(got.Point[0]-c.x) > 1e-6 || math.Abs(got.Value-c.value) > 1e-6 || got.Crossings != c.crossings {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestTheMapHasEachValueInItsPlace(t *testing.T) {
	p, size := planOf(0, "clutter.true.sigma=1:3:3", "h1.contrast=1:5:5"), norm(t)
	sheet := NewSheet(p, Beta)
	sheet.Put(rowsOf(t, prepare(t, p), 0, p.Len())...)
	heat := sheet.Figure().Heat
	for j, contrast := range heat.Y {
		for i, sigma := range heat.X {
			if got, want := heat.Values.At(j, i), size*contrast/sigma; !(math.Abs(got-want) < 1e-9) {
				t.Errorf("β at σ %v and contrast %v is %v, want %v", sigma, contrast, got, want)
			}
		}
	}
}

func TestTheVerdictAllowsForChance(t *testing.T) {
	for want, measured := range map[report.TrustLevel]roc.Rate{
		report.Holds:    {P: 0.79, Lo: 0.77, Hi: 0.81},
		report.Rough:    {P: 0.73, Lo: 0.71, Hi: 0.75},
		report.Misleads: {P: 0.5, Lo: 0.48, Hi: 0.52},
		report.Untested: {P: 0.8, Lo: 0.5, Hi: 0.95},
	} {
		sheet := NewSheet(planOf(100, "threshold=0:1:2"), PCC)
		sheet.Put(Row{Formula: [Beta]float64{PCC: 0.8}, Simulated: &Counted{Rates: [Beta]roc.Rate{PCC: measured}}})
		if lines, got := sheet.Verdict(); got != want {
			t.Errorf("0.8 against %v gives %q, want grade %d", measured, lines, want)
		}
	}
}
