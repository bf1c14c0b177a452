package glrt_test

import (
	"context"
	"fmt"

	"clutterlab/compute/clutter"
	"clutterlab/compute/glrt"
	"clutterlab/compute/grid"
	"clutterlab/compute/roc"
)

// A search over shifts gives clutter many chances to look like the target. The formula counts only one.
func Example() {
	ctx := context.Background()
	white, _ := clutter.Model{Kind: clutter.White, Sigma: 1}.Spectrum(16, 16)
	spot := grid.New(16, 16)
	spot.Set(8, 8, 4)
	detector, _ := glrt.NewDetector(ctx, glrt.Design{
		Targets:   [2]glrt.Target{{Template: grid.New(16, 16)}, {Template: spot}},
		Rotations: 1, Shift: 2, Shape: white,
	})
	matched := glrt.Clutter{True: white, Level: 1}

	separation, _ := detector.Separate(ctx, glrt.Truth{})
	prediction, _ := separation.Predict(matched)
	fmt.Printf("β₀ = %.1f, and P_FC = %.3f by the formula\n", prediction.Beta[0], prediction.Formula.PFC(0))

	simulator, _ := detector.Simulator(glrt.Truth{}, matched, 1)
	scores, _ := simulator.Run(ctx, 0, 10_000)
	fmt.Printf("P_FC = %.1f by simulation\n", roc.NewEmpirical(scores[0], scores[1]).PFC(0).P)
	// Output:
	// β₀ = 4.0, and P_FC = 0.023 by the formula
	// P_FC = 0.4 by simulation
}
