package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"clutterlab/assets"
	"clutterlab/model/files"
)

// Version is that of the file format. A file that states none is of version 1.
const Version = 1

// DefaultName is the built-in scenario that applies when no file is given.
const DefaultName = BuiltinPrefix + "default"

const maxFileSize = 1 << 20

// Builtins returns the names of the built-in scenarios, each with its prefix.
func Builtins() []string {
	names, _ := fs.Glob(assets.Scenarios, "scenarios/*.toml") // The pattern is well formed.
	for i, name := range names {
		names[i] = BuiltinPrefix + strings.TrimSuffix(filepath.Base(name), ".toml")
	}
	return names
}

// Load reads a scenario file, or "builtin:NAME". Paths in it become relative to the current folder.
func Load(fsys fs.FS, path string) (Scenario, error) {
	file, folder := path, filepath.Dir(path)
	if name, builtin := Builtin(path); builtin {
		if !slices.Contains(Builtins(), path) {
			return Scenario{}, fmt.Errorf("%s: no such scenario; there are %s", path, strings.Join(Builtins(), ", "))
		}
		fsys, file = assets.Scenarios, "scenarios/"+name+".toml"
	}
	text, err := files.ReadText(fsys, file)
	if err != nil {
		return Scenario{}, err
	}
	return Parse(text, path, folder)
}

// Open returns the scenario of a command line: a file, or the default if path is empty, with assignments on top.
func Open(fsys fs.FS, path string, assignments []string) (Scenario, error) {
	if path == "" {
		path = DefaultName
	}
	s, err := Load(fsys, path)
	if err != nil {
		return s, err
	}
	if s, err = s.With(assignments...); err != nil {
		return s, fmt.Errorf("--set: %w", err)
	}
	if err := s.Check(); err != nil && path != DefaultName {
		return s, files.Named(path, err)
	}
	return s, s.Check()
}

// Parse reads the text of a scenario file. Errors start with its name and the line, and its paths are joined to folder.
func Parse(text, name, folder string) (Scenario, error) {
	entries, err := readEntries(text, name)
	if err != nil {
		return Scenario{}, err
	}
	// A newer file is refused for its version, not for a key that this version lacks.
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.key == "version" }); i >= 0 {
		if entries[i].text != strconv.Itoa(Version) {
			return Scenario{}, fmt.Errorf("%s:%d: scenario format version %.20s is not one that this clutterlab reads "+
				"(up to %d); a newer clutterlab may open it", name, entries[i].line, entries[i].text, Version)
		}
		entries = slices.Delete(entries, i, i+1)
	}
	s := Plain()
	if slices.ContainsFunc(entries, func(e entry) bool { return strings.HasPrefix(e.key, "clutter.assumed") }) {
		s.Assumed.Model = White
	}
	lines := map[string]int{}
	for _, e := range entries {
		if earlier := lines[e.key]; earlier > 0 {
			return s, fmt.Errorf("%s:%d: %s is already set on line %d", name, e.line, e.key, earlier)
		}
		lines[e.key] = e.line
		if err := e.store(&s, folder); err != nil {
			return s, fmt.Errorf("%s:%d: %w", name, e.line, err)
		}
	}
	for _, e := range entries {
		table := e.key[:max(strings.LastIndex(e.key, "."), 0)]
		if strings.HasPrefix(table, "clutter.") && !e.heading && lines[table+".model"] == 0 && !Must(e.key).Applies(s) {
			return s, fmt.Errorf("%s:%d: %s has no effect on white clutter, which is the default; set %s.model too", name, e.line, e.key, table)
		}
	}
	return s.apply(nil)
}

// entry is a value, or the heading of a table, under its full key in lower case.
type entry struct {
	key, text string
	line      int
	heading   bool
}

func (e entry) store(s *Scenario, folder string) error {
	if e.heading {
		return nil
	}
	setting, err := Find(e.key)
	if err != nil {
		return err
	}
	text := setting.tidy(e.text)
	if setting.IsPath && IsFile(text) {
		if strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf(`%s holds an escape such as \t; write the path with / or in 'single quotes'`, e.key)
		}
		if text = filepath.FromSlash(strings.ReplaceAll(text, `\`, "/")); !filepath.IsAbs(text) {
			text = filepath.Join(folder, text)
		}
	}
	return setting.store(s, text)
}

// IsFile reports whether the value of a path setting names a file or folder.
func IsFile(path string) bool {
	_, builtin := Builtin(path)
	return !builtin && path != "" && path != None
}

// readEntries walks the TOML syntax itself, since a decoded document has lost its line numbers.
func readEntries(text, name string) ([]entry, error) {
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: too large for a scenario, at over 1 MiB", name)
	}
	if err := toml.Unmarshal([]byte(text), new(map[string]any)); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			at := strings.Trim(strings.Split(text, "\n")[line-1], " \t\r")
			return nil, fmt.Errorf("%s:%d: not valid TOML at %.60q: %s", name, line, at, syntaxCause(at, err))
		}
		return nil, files.Named(name, err)
	}
	var (
		parser  unstable.Parser
		entries []entry
		table   string
		visit   func(node *unstable.Node, key string)
	)
	visit = func(node *unstable.Node, key string) {
		line := 0
		for part := node.Key(); part.Next(); {
			key += "." + strings.ToLower(string(part.Node().Data))
			line = parser.Shape(part.Node().Raw).Start.Line
		}
		switch {
		case node.Kind != unstable.KeyValue:
			table = key
			entries = append(entries, entry{key: key[1:], line: line, heading: true})
		case node.Value().Kind == unstable.InlineTable:
			for inner := node.Value().Children(); inner.Next() && len(entries) < maxEntries; {
				visit(inner.Node(), key)
			}
		default:
			entries = append(entries, entry{key: key[1:], text: valueText(node.Value()), line: line})
		}
	}
	for parser.Reset([]byte(text)); parser.NextExpression() && len(entries) < maxEntries; {
		if parser.Expression().Kind != unstable.KeyValue {
			table = ""
		}
		visit(parser.Expression(), table)
	}
	if len(entries) >= maxEntries {
		return nil, fmt.Errorf("%s: has more keys than any scenario", name)
	}
	return entries, nil
}

const maxEntries = 1000

// syntaxCause names the faults that cannot be seen in an editor, and leaves the rest to the parser.
func syntaxCause(line string, err error) string {
	switch {
	case strings.Contains(line, "\r"):
		return "its lines end in CR alone; save it with LF or CRLF"
	case strings.Contains(line, "\u00a0"):
		return "it holds a no-break space, as pasted text may; type a plain space there"
	case strings.ContainsAny(line, "“”‘’"):
		return `it holds curly quotes, as a word processor makes; type straight ones, "`
	case strings.Contains(line, `\`):
		return `a \ in "double quotes" starts an escape; write the path with / or in 'single quotes'`
	}
	return strings.TrimPrefix(err.Error(), "toml: ")
}

func valueText(value *unstable.Node) string {
	switch value.Kind {
	case unstable.Array:
		var items []string
		for item := value.Children(); item.Next(); {
			items = append(items, valueText(item.Node()))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case unstable.Integer, unstable.Float:
		return strings.ReplaceAll(string(value.Data), "_", "")
	default:
		return string(value.Data)
	}
}
