package scene

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

var small = View{Height: 32, Width: 32}

func TestTemplatesStayInsideUnderAnyTurnAndShift(t *testing.T) {
	for _, v := range Vehicles() {
		template := v.Template(small)
		for i, value := range template.Data {
			if radius := math.Hypot(float64(i/32)-15.5, float64(i%32)-15.5); radius > 16-2 && value != 0 {
				t.Errorf("%s has %g at %.1f pixels from the centre", v.Name, value, radius)
			}
		}
	}
}

func TestTemplatesHaveTheSameWarmthAtEverySize(t *testing.T) {
	for _, v := range Vehicles() {
		want := stat.Mean(v.Template(View{Height: 256, Width: 256}).Data, nil)
		for _, view := range []View{{Height: 8, Width: 8}, small, {Height: 21, Width: 64}, {Height: 80, Width: 40}} {
			side := float64(min(view.Height, view.Width))
			if got := floats.Sum(v.Template(view).Data) / (side * side); math.Abs(got/want-1) > 0.08 {
				t.Errorf("%s, %+v: got %.4f, want %.4f", v.Name, view, got, want)
			}
		}
	}
}

func TestTruckAndTankerAreTheNearestPair(t *testing.T) {
	least, pair := math.Inf(1), ""
	for i, a := range Vehicles() {
		for _, b := range Vehicles()[i+1:] {
			if d := floats.Distance(a.Template(small).Data, b.Template(small).Data, 2); d < least {
				least, pair = d, a.Name+" and "+b.Name
			}
		}
	}
	if pair != "truck and tanker" {
		t.Errorf("the nearest are %s", pair)
	}
}

func TestSignaturesVaryAboutTheTemplateIn32Ways(t *testing.T) {
	const n = 64
	for _, v := range Vehicles() {
		template, offsets, mean := v.Template(small).Data, mat.NewDense(n, 32*32, nil), make([]float64, 32*32)
		for i, signature := range v.Signatures(small, n, 1) {
			floats.AddScaled(mean, 1.0/n, floats.SubTo(offsets.RawRowView(i), signature.Data, template))
		}
		if got := floats.Norm(mean, 2) / floats.Norm(template, 2); got > 0.08 {
			t.Errorf("%s: the mean signature is off the template by %.3f of it", v.Name, got)
		}
		var svd mat.SVD
		svd.Factorize(offsets, mat.SVDNone)
		values := svd.Values(nil)
		if ratio := values[31] / values[0]; ratio < 1e-3 || ratio > 0.1 {
			t.Errorf("%s: component 32 is %g of the first", v.Name, ratio)
		}
	}
}

func TestASignatureDoesNotDependOnHowManyThereAre(t *testing.T) {
	if !slices.Equal(tank().Signatures(small, 3, 7)[2].Data, tank().Signatures(small, 9, 7)[2].Data) {
		t.Error("signature 2 changed")
	}
}

func TestFind(t *testing.T) {
	if v, err := Find("Tank"); err != nil || v.Name != "tank" {
		t.Errorf("got %v, %v", v, err)
	}
	if _, err := Find("bus"); err == nil || !strings.Contains(err.Error(), "truck, tanker") {
		t.Errorf("got %v, want the names", err)
	}
}

func BenchmarkSignatures(b *testing.B) {
	for v := tank(); b.Loop(); {
		v.Signatures(small, 64, 1)
	}
}
