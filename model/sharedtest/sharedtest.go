// Package sharedtest finds the outside data that some tests use, in the folder "shared" beside the checkout.
package sharedtest

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or folder under ../shared. If it is absent the test skips, or fails when
// CLUTTERLAB_REQUIRE_SHARED is set, as it is in CI.
func Path(t testing.TB, name string) string {
	t.Helper()
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for !exists(filepath.Join(root, "go.mod")) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	path := filepath.Join(root, "..", "shared", name)
	if !exists(path) {
		if os.Getenv("CLUTTERLAB_REQUIRE_SHARED") != "" {
			t.Fatalf("../shared/%s is missing", name)
		}
		t.Skipf("needs ../shared/%s, outside data that is not part of the repository", name)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
