package tcrnet_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"clutterlab/compute/grid"
	"clutterlab/compute/tcrnet"
)

// A small TCRNet learns to find a warm square in noise.
func Example() {
	random := rand.New(rand.NewPCG(1, 2))
	scene := func(x, y float64) (grid.Grid, tcrnet.Truth) {
		box := grid.Box{Left: x - 3, Top: y - 3, Right: x + 3, Bottom: y + 3}
		return grid.FromFunc(100, 140, func(row, column int) float64 {
			if box.Contains(float64(column)+0.5, float64(row)+0.5) {
				return 4 + random.NormFloat64()
			}
			return random.NormFloat64()
		}), tcrnet.Truth{Targets: []grid.Box{box}}
	}
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}

	recipe, err := tcrnet.NewRecipe(tcrnet.Paper)
	check(err)
	recipe.TargetFilters, recipe.ClutterFilters, recipe.FilterHeight, recipe.FilterWidth = 6, 2, 10, 10
	recipe.Steps, recipe.Batch, recipe.Rate = 60, 4, 0.01
	const metres = 1000
	preprocessing := recipe.Preprocessing(metres, nil)
	examples := make([]tcrnet.Example, 10)
	for i := range examples {
		frame, truth := scene(40, 50)
		examples[i], err = preprocessing.Example(frame, metres, truth)
		check(err)
	}
	ctx := context.Background()
	training, err := tcrnet.NewTraining(ctx, examples, preprocessing, tcrnet.Provenance{Recipe: recipe})
	check(err)
	for training.Steps() < recipe.Steps {
		_, err := training.Step(ctx)
		check(err)
	}

	frame, truth := scene(100, 30)
	response, err := training.Model().Respond(ctx, frame, metres)
	check(err)
	curve := tcrnet.NewCurve([]tcrnet.Matched{truth.Match(response.Peaks(), tcrnet.HitRadius)})
	fmt.Println("Pd with no false alarm:", curve.At(0).Pd)
	// Output: Pd with no false alarm: 1
}
