package weights

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
)

// version1 was written in format 1, and is never made again: a change that breaks it breaks users' models.
const version1 = "testdata/version1.safetensors"

func load(t *testing.T, name string) *tcrnet.Model {
	t.Helper()
	m, err := Load(files.Disk, name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestVersion1StillOpens(t *testing.T) {
	m := load(t, version1)
	if m.ReferenceRange != 2500 || m.Output != tcrnet.Raw || len(m.Eigenvalues) != 4 || m.Recipe.Name != tcrnet.QCF {
		t.Errorf("got %+v", m.Description)
	}
	const want = -26.534583 // By NumPy, from the file's bytes.
	chip := grid.FromFunc(4, 6, func(y, x int) float64 { return float64((x*x + 3*y) % 7) })
	if got, err := m.ScoreChips(t.Context(), []grid.Grid{chip}); err != nil || math.Abs(got[0]/want-1) > 1e-4 {
		t.Errorf("it scores %v, want %v: %v", got, want, err)
	}
}

func TestRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m")
	state := []nn.Array{{Name: "state", Shape: []int{1, 2}, Data: []float32{1, -2}}}
	want := Checkpoint{tcrnet.Checkpoint{Model: load(t, Synthetic), Steps: 7, State: state}, "digest"}
	if err := SaveCheckpoint(path, want); err != nil {
		t.Fatal(err)
	}
	if got, err := LoadCheckpoint(files.Disk, path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the checkpoint changed, with error %v", err)
	}
	if !reflect.DeepEqual(load(t, path), want.Model) {
		t.Error("the checkpoint does not open as a model")
	}
}

func TestBuiltins(t *testing.T) {
	for _, name := range Builtins() {
		if m := load(t, name); !strings.HasPrefix(m.Command, "clutterlab tcr train ") {
			t.Errorf("%s was made by %q", name, m.Command)
		}
	}
}

func TestBadFilesAreNamedWithTheCause(t *testing.T) {
	good, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	changed := func(change func(*tcrnet.Model)) []byte {
		m := load(t, version1)
		change(m)
		data, err := encode(Checkpoint{Checkpoint: tcrnet.Checkpoint{Model: m}})
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	replaced := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	for want, data := range map[string][]byte{
		"not a safetensors file":                 []byte("image,x,y,score\n"),
		"cut short":                              good[:len(good)-4],
		"not a model made by":                    replaced(versionKey, strings.ToUpper(versionKey)),
		"format 7, and this clutterlab reads up": replaced(versionKey+`":"1"`, versionKey+`":"7"`),
		"checksum":                               replaced(`range\":2500`, `range\":3500`),
		"not all finite":                         changed(func(m *tcrnet.Model) { m.Net.Arrays()[0].Data[0] = float32(math.NaN()) }),
		`output "loud"`:                          changed(func(m *tcrnet.Model) { m.Output = "loud" }),
		"reference range or a zoom":              changed(func(m *tcrnet.Model) { m.ReferenceRange = 0 }),
	} {
		_, err := Load(fstest.MapFS{"m": {Data: data}}, "m")
		if err == nil || !strings.HasPrefix(err.Error(), "m: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for name, want := range map[string]string{"builtin:cars": ThermalCars, "testdata": "is a folder", "absent": "absent: "} {
		if _, err := Load(files.Disk, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestNoChangedByteChangesTheModelUnnoticed(t *testing.T) {
	good, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	want, random := load(t, version1), rand.New(rand.NewPCG(1, 2))
	for i := range good {
		data := slices.Clone(good)
		data[i] ^= 1 << random.IntN(8)
		if c, err := decode(data); err == nil && !reflect.DeepEqual(c.Model, want) {
			t.Errorf("byte %d", i)
		}
	}
}
