package recovery

import (
	"os"
	"path/filepath"
	"time"

	"clutterlab/compute/tcrnet"
	"clutterlab/model/files"
	"clutterlab/model/weights"
)

// KeepModel saves a model whose training began at a time, and returns its path. Models are never dropped.
func (f Folder) KeepModel(m *tcrnet.Model, began time.Time) (string, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return "", files.Named(string(f), err)
	}
	path := filepath.Join(string(f), began.UTC().Format("20060102-150405.000")+".safetensors")
	return path, weights.Save(path, m)
}
