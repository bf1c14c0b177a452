package tcr

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"clutterlab/compute/grid"
	"clutterlab/compute/nn"
	"clutterlab/compute/parallel"
	"clutterlab/model/files"
	"clutterlab/model/imagefile"
	"clutterlab/model/weights"
	"clutterlab/tui/console"
)

type runCommand struct {
	Model string `arg:"" help:"A model file, builtin:synthetic or builtin:thermal-cars."`
	In    string `arg:"" name:"in.npy" help:"A stack [N,H,W], or any other images of one size."`
	Out   string `required:"" placeholder:"OUT.npy" help:"The stack of responses to write, in float32."`
}

func (runCommand) Help() string {
	return "Pixels go in as stored, with no scaling, normalising or padding, and the last layer's values come out. " +
		"To find targets in frames, use tcr detect.\n\n" + examples("run builtin:synthetic chips.npy --out responses.npy")
}

func (r *runCommand) Run(c *console.Console) error {
	model, err := weights.Load(c.Files, r.Model)
	if err != nil {
		return err
	}
	go model.Runner() // It is made once, while the images are read.
	if err := checkOut(r.Out, ".npy"); err != nil {
		return err
	}
	in, _ := fs.Stat(c.Files, imagefile.File(c.Files, r.In)) // A file that is missing is the same as no other.
	if out, _ := os.Stat(r.Out); os.SameFile(in, out) {
		return fmt.Errorf("%s: is also the input: give --out another name", r.Out)
	}
	images, err := imagefile.ReadContext(c.Context, c.Files, r.In)
	if err != nil {
		return err
	}
	for _, image := range images {
		if first := images[0]; image.H != first.H || image.W != first.W {
			return fmt.Errorf("%s: is %d×%d but %s is %d×%d: run images of one size at a time",
				image.Name, image.H, image.W, first.Name, first.H, first.W)
		}
	}
	progress, grids := c.Progress(), imagefile.Grids(images)
	err = respondInPlace(c.Context, model.Runner(), grids, func(done int) { progress.Report("Running", done, len(grids), "") })
	progress.Clear()
	if err != nil {
		return files.Named(r.In, err)
	}
	if err := imagefile.WriteNPY(r.Out, grids); err != nil {
		return err
	}
	c.Printf("Wrote %s to %s, of shape [%d,%d,%d].\n",
		counted(len(grids), "response"), files.Printable(r.Out), len(grids), grids[0].H, grids[0].W)
	return nil
}

// respondInPlace turns each image into its response, in the image's own memory: a response is never the larger.
func respondInPlace(ctx context.Context, runner *nn.Runner, images []grid.Grid, report func(done int)) error {
	const batchPixels = 1 << 15
	batches := slices.Collect(slices.Chunk(images, max(batchPixels/len(images[0].Data), 1)))
	var done atomic.Int64
	return parallel.For(ctx, len(batches), func(_, b int) error {
		out, err := runner.Run(ctx, nn.StackOf(batches[b]...))
		if err != nil {
			return err
		}
		for i, image := range batches[b] {
			for k, v := range out.Image(i) {
				if !(math.Abs(float64(v)) <= math.MaxFloat32) {
					return errors.New("the response overflows float32: scale the pixels down")
				}
				image.Data[k] = float64(v)
			}
			batches[b][i] = grid.Grid{H: out.H, W: out.W, Data: image.Data[:out.H*out.W]}
		}
		report(int(done.Add(int64(out.N))))
		return nil
	})
}
