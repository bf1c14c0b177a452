package command

import (
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/anmitsu/go-shlex"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

func TestTheReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/reference.md"
	want := reference(newParser(&root{}).Model)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r", "") != want {
		t.Errorf("%s is out of date (%v): run go generate ./tui/command", path, err)
	}
}

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = strings.ReplaceAll(string(text), "\r", "")
	}
	return texts
}

var (
	fenced = regexp.MustCompile("(?ms)^```(\\w+)(?: (\\S+))?\n(.*?)^```")
	link   = regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
)

// TestTheCommandsInTheDocs runs each page's sh blocks in an empty folder, after writing the files of its blocks that
// have a name. A line that opens the workbench gets as far as wanting a terminal. Console blocks need outside data
// or minutes of work, and are only parsed.
func TestTheCommandsInTheDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			for _, block := range fenced.FindAllStringSubmatch(text, -1) {
				language, name, body := block[1], block[2], block[3]
				if name != "" {
					if err := os.WriteFile(filepath.Join(folder, name), []byte(body), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				for line := range strings.Lines(strings.ReplaceAll(body, "\\\n", "")) {
					switch line = strings.TrimPrefix(line, "$ "); {
					case !strings.HasPrefix(line, "clutterlab"):
					case language == "sh":
						runDocLine(t, folder, line)
					case language == "console":
						parseLine(t, line)
					}
				}
			}
		})
	}
}

func runDocLine(t *testing.T, folder, line string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var complaint bytes.Buffer
	shell := exec.CommandContext(ctx, "sh", "-c", line)
	shell.Dir, shell.Stderr = folder, &complaint
	err := shell.Run()
	failsOnPurpose := strings.Contains(line, "# fails") && shell.ProcessState.ExitCode() == 1
	if err != nil && !failsOnPurpose && !strings.Contains(complaint.String(), "needs a terminal") {
		t.Errorf("%s%v: %s", line, err, &complaint)
	}
}

func parseLine(t *testing.T, line string) {
	t.Helper()
	words, err := shlex.Split(regexp.MustCompile(` +[#>|&].*`).ReplaceAllString(line, ""), true)
	if err == nil {
		_, err = newParser(&root{}).Parse(words[1:])
	}
	if err != nil {
		t.Errorf("%s%v", line, err)
	}
}

func TestTheExamplesInTheHelpParse(t *testing.T) {
	app := newParser(&root{}).Model
	texts := []string{app.Help}
	for _, command := range app.Leaves(true) {
		texts = append(texts, command.Detail)
	}
	for line := range strings.Lines(strings.ReplaceAll(strings.Join(texts, "\n"), "\\\n", "")) {
		if strings.HasPrefix(line, "  clutterlab") {
			parseLine(t, line[2:])
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), found[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
