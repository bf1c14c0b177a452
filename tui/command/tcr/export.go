package tcr

import (
	"fmt"
	"path/filepath"
	"strings"

	"clutterlab/model/files"
	"clutterlab/model/onnx"
	"clutterlab/model/weights"
	"clutterlab/tui/console"
)

type exportCommand struct {
	Model string `arg:"" help:"A model file, builtin:synthetic or builtin:thermal-cars."`
	Out   string `required:"" placeholder:"FILE.onnx" help:"The ONNX model to write."`
}

func (exportCommand) Help() string {
	return "The model computes what tcr run does. Its input and output are float32, [N,1,H,W], of any size.\n\n" +
		examples("export builtin:thermal-cars --out cars.onnx")
}

func (e *exportCommand) Run(c *console.Console) error {
	model, err := weights.Load(c.Files, e.Model)
	if err != nil {
		return err
	}
	if err := checkOut(e.Out, ".onnx"); err != nil {
		return err
	}
	if err := files.Write(e.Out, onnx.Encode(model.Net, model.Credit)); err != nil {
		return err
	}
	c.Printf("Wrote %s to %s.\n", counted(len(model.Net.Layers()), "layer"), files.Printable(e.Out))
	return nil
}

// checkOut says why --out cannot take a file with the extension, if it cannot.
func checkOut(path, extension string) error {
	if !strings.EqualFold(filepath.Ext(path), extension) {
		return fmt.Errorf("--out must end in %s, got %s", extension, path)
	}
	return files.CheckWritable(path)
}
