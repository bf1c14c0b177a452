// Clutterlab is a terminal workbench for target recognition in clutter.
package main

import (
	"os"

	"clutterlab/tui/command"
)

func main() {
	os.Exit(command.Main())
}
