package files

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadText(t *testing.T) {
	for _, stored := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		if got, err := ReadText(fstest.MapFS{"a": {Data: []byte(stored)}}, "a"); err != nil || got != "aé" {
			t.Errorf("%q gives %q, %v", stored, got, err)
		}
	}
	if _, err := Text(strings.NewReader("a"), MaxText+1); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("a file past the limit gives %v", err)
	}
}
