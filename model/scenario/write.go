package scenario

import (
	"fmt"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/pelletier/go-toml/v2"

	"clutterlab/model/files"
	"clutterlab/model/number"
)

// TOML returns s as a file in folder would hold it: with the values that differ from Plain, and paths relative
// to folder. If folder is empty, paths stay as they are.
func (s Scenario) TOML(folder string) string {
	plain := Plain()
	plain.Assumed.Model = White
	var out strings.Builder
	fmt.Fprintf(&out, "version = %d\n", Version)
	table := ""
	for _, setting := range Settings {
		dot := strings.LastIndex(setting.Key, ".")
		section, name := setting.Key[:max(dot, 0)], setting.Key[dot+1:]
		if section == "clutter.assumed" && !s.Mismatched() || name != "model" && setting.Text(s) == setting.Text(plain) {
			continue
		}
		if section != table {
			table = section
			fmt.Fprintf(&out, "\n[%s]\n", table)
		}
		out.WriteString(setting.line(s, name, folder))
	}
	return out.String()
}

func (t *Setting) line(s Scenario, name, folder string) string {
	text := t.Text(s)
	if t.IsPath && IsFile(text) && folder != "" {
		text = relative(text, folder)
	}
	_, word := t.field(&s).(*string)
	if _, err := number.Parse(text); !word && (err == nil || strings.HasPrefix(text, "[")) {
		return name + " = " + text + "\n"
	}
	line, _ := toml.Marshal(map[string]string{name: text}) // Any string can be written.
	return string(line)
}

// relative returns path as it is reached from folder, or in full if it cannot be, as on another drive.
func relative(path, folder string) string {
	whole, _ := filepath.Abs(path) // These fail only without a current folder, and Rel then does too.
	from, _ := filepath.Abs(folder)
	if short, err := filepath.Rel(from, whole); err == nil && (!filepath.IsAbs(path) || filepath.IsLocal(short)) {
		whole = short
	}
	if !IsFile(strings.ToLower(whole)) {
		whole = "./" + whole
	}
	return filepath.ToSlash(whole)
}

// Save writes s to a file, all or nothing.
func (s Scenario) Save(path string) error {
	return files.Write(path, []byte(s.TOML(filepath.Dir(path))))
}

// Arguments returns the shell words that give s to a command, starting from base, which is the scenario at path.
func (s Scenario) Arguments(path string, base Scenario) string {
	var words []string
	if path != DefaultName {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words = append(words, path)
	}
	for _, assignment := range s.Since(base) {
		words = append(words, "--set", assignment)
	}
	return shellescape.QuoteCommand(words)
}
