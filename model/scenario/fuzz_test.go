package scenario

import (
	"io/fs"
	"strings"
	"testing"

	"clutterlab/assets"
)

// Any text is either refused under the file's name, or gives a scenario that can be saved and read again.
func FuzzParse(f *testing.F) {
	names, _ := fs.Glob(assets.Scenarios, "scenarios/*.toml")
	for _, name := range names {
		text, _ := fs.ReadFile(assets.Scenarios, name)
		f.Add(string(text))
	}
	f.Add("h1 = {template = 'a b.png[1,2,3,4]', background = 7e3}\n[pose]\ntrue = [10.5, -1, 2]\n[chip]\nsize = '40x80'")
	f.Add("threshold = -1_0\n[clutter.assumed]\nmodel = 'file'\npath = 'a\\b.npy'\nsigma = 'auto'\n[[h0]]\nclass = \"\\u00e9\"")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text, "f.toml", ".")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f.toml:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		again, err := Parse(s.TOML("."), "saved.toml", ".")
		if err != nil {
			t.Fatalf("what was saved is refused: %v\n%s", err, s.TOML("."))
		}
		for _, setting := range Settings {
			// A path may be saved in another spelling.
			if was, is := setting.Text(s), setting.Text(again); was != is && (!setting.IsPath || !IsFile(was) || !IsFile(is)) {
				t.Fatalf("%s was %q, and reads back as %q", setting.Key, was, is)
			}
		}
	})
}
